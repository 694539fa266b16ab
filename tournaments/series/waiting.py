"""The stored progress of every series: the matches that it has lined up, and has not finished."""

from collections.abc import Iterable
from typing import Any

# As JSON, in the order of play: each match's number, and its `MatchSetup.progress`, or None if it has not begun.
Waiting = list[list[Any]]


def line_up(numbers: Iterable[int]) -> Waiting:
    return [[number, None] for number in numbers]


def under_way(waiting: Waiting) -> Waiting:
    return [[number, progress] for number, progress in waiting if progress is not None]
