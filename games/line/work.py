"""The working arrays that the feature kernels share."""

from typing import NamedTuple

import numpy as np

from common.compiled import inlined, unsigned
from games.kernel import Row
from games.line.layout import LOCKED
from games.line.tables import Tables
from games.outcomes import MAX_PLAYERS

OWNER, FILL, BITS, BITS_BACKWARDS = range(4)  # the columns of `Work.windows`
BLOCKED = LOCKED  # a window's owner, if it is neither a colour nor EMPTY
PIECES, THREATS, LINES, PAIRS = range(4)  # `Work.totals`
WINDOW, SIDE, GAP, OTHER_GAP = range(4)  # the columns of `Work.pairs`
STACK, LEVEL, WANTED = range(3)  # of `Work.places`


class Work(NamedTuple):
    """A survey of one board, which the features of each placement on it start from."""

    board: np.ndarray
    windows: np.ndarray
    counts: np.ndarray  # the surveyed counters
    next_counts: np.ndarray  # the same after a move
    threat_sides: np.ndarray  # by space: a bit for each side that it would win for
    threats: np.ndarray  # space * MAX_PLAYERS + side
    keys: np.ndarray  # the board's hash under each symmetry
    rows: np.ndarray
    totals: np.ndarray
    tops: np.ndarray  # by stack: its lowest free space, or one beyond the board
    pairs: np.ndarray  # [surveyed or after a move]: the open windows that lack two pieces, in order
    places: np.ndarray  # by space; WANTED has a bit for each side with such a window that lacks it


def workspace(tables: Tables) -> Work:
    def zeros(*shape: int) -> np.ndarray:
        return np.zeros(shape, np.int64)

    return Work(
        board=zeros(tables.spaces),
        windows=zeros(len(tables.windows), 4),
        counts=zeros(len(tables.counter_values)),
        next_counts=zeros(len(tables.counter_values)),
        threat_sides=zeros(tables.spaces),
        threats=zeros(tables.spaces * MAX_PLAYERS),
        keys=zeros(tables.keys.shape[2]),
        rows=zeros(MAX_PLAYERS),
        totals=zeros(4),
        tops=zeros(tables.floor),
        pairs=zeros(2, len(tables.windows), 4),
        places=np.column_stack([*np.divmod(np.arange(tables.spaces), tables.floor)[::-1], zeros(tables.spaces)]),
    )


@inlined
def put(row: Row, n: int, index: int, value: float) -> int:
    row.indices[unsigned(n)], row.values[unsigned(n)] = index, value
    return n + 1
