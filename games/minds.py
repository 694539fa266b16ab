"""A built-in bot as the kernels see it (see common.compiled), and the room that it thinks in."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

RESULT, DRAW_CHANCE = range(2)  # the columns of `Desk.values`


class Mind(NamedTuple):
    """All arrays are flat float64, and are only read: threads share them."""

    kind: int = 0  # for a family to tell its bots apart
    options: np.ndarray = np.zeros(0)
    knowledge: np.ndarray = np.zeros(0)
    wholes: int = 0  # how much of `Desk.whole` it needs
    reals: int = 0


class Desk(NamedTuple):
    """Scratch arrays. They hold rubbish at the start of each move, which must not affect the choice."""

    whole: np.ndarray  # int64
    real: np.ndarray  # float64
    values: np.ndarray  # [move]: the mover's expected result, from -1 to 1, and the chance of a draw
    advising: bool  # whether the values are wanted; if not, a bot need only choose
    cut_short: np.ndarray  # one bool: a search sets it if it ran out of its budget of work


def desk_for(minds: Sequence[Mind], max_legal: int, advising: bool = False) -> Desk:
    wholes, reals = max(mind.wholes for mind in minds), max(mind.reals for mind in minds)
    return Desk(np.empty(wholes, np.int64), np.empty(reals), np.zeros((max_legal, 2)), advising, np.zeros(1, bool))
