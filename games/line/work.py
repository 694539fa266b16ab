"""The working arrays that the feature kernels share."""

from typing import Annotated, NamedTuple

import numpy as np

from common.compiled import Wholes, Wholes2D, inlined, unsigned
from games.features import Row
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

    board: Wholes
    windows: Wholes2D
    counts: Wholes  # the surveyed counters
    next_counts: Wholes  # the same after a move
    threat_sides: Wholes  # by space: a bit for each side that it would win for
    threats: Wholes  # space * MAX_PLAYERS + side
    keys: Wholes  # the board's hash under each symmetry
    rows: Wholes
    totals: Wholes
    tops: Wholes  # by stack: its lowest free space, or one beyond the board
    # [surveyed or after a move]: the open windows that lack two pieces, in order
    pairs: Annotated[np.ndarray, np.int64, 3]
    places: Wholes2D  # by space; WANTED has a bit for each side with such a window that lacks it


class Workspace(NamedTuple):
    tables: Tables
    work: Work


def fresh(tables: Tables) -> Work:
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
    row.indices[unsigned(n)] = index
    row.values[unsigned(n)] = value
    return n + 1
