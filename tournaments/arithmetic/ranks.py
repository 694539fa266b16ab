"""Ranks, and how sure they are."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

Interval = Sequence[float]  # its low end and its high end


def ranks(merits: Sequence[float]) -> list[int]:
    """The highest merit has rank 1. Equal merits share a rank, and the next ranks are passed over."""
    ordered = sorted(merits)
    return [1 + len(ordered) - bisect_right(ordered, merit) for merit in merits]


def possible_ranks(intervals: Sequence[Interval]) -> list[tuple[int, int]]:
    """Each one's best and worst rank, if two whose intervals overlap could be in either order."""
    lows = sorted(low for low, _ in intervals)
    highs = sorted(high for _, high in intervals)
    found = []
    for low, high in intervals:
        surely_above = len(lows) - bisect_right(lows, high)
        surely_below = bisect_left(highs, low)
        found.append((1 + surely_above, len(intervals) - surely_below))
    return found
