"""What each seat of a game is worth, on the scale of μ."""

import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist, fmean

from games.outcomes import DRAW, LOSE, WIN
from tournaments.arithmetic.ratings import BETA

Record = Sequence[Sequence[float]]  # one player's matches against one field, counted by seat and outcome
_PROBIT = NormalDist().inv_cdf


def advantages(records: Iterable[Record]) -> list[float]:
    """Each seat's advantage, with a mean of 0. A player's skill is the same in every seat, so it cancels out.

    A record counts for as much as it was contested: one who always wins says nothing of the seats.
    """
    weighted = [(_weight(record), _leads(record)) for record in records]
    total = sum(weight for weight, _ in weighted) or 1
    by_seat = zip(*([weight * (lead - fmean(leads)) for lead in leads] for weight, leads in weighted), strict=True)
    return [sum(each) / total * BETA / math.sqrt(2) for each in by_seat]


def _leads(record: Record) -> list[float]:
    """By seat, the lead in performance that gives these wins and losses, whatever the draw margin."""
    smoothed = [[(count + 0.5) / (sum(counts) + 1.5) for count in counts] for counts in record]
    return [(_PROBIT(shares[WIN]) - _PROBIT(shares[LOSE])) / 2 for shares in smoothed]


def _weight(record: Record) -> float:
    totals = [sum(counts) for counts in zip(*record, strict=True)]
    return min(totals[WIN], totals[LOSE]) + totals[DRAW] / 2 if all(map(sum, record)) else 0
