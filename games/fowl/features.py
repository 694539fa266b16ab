"""What an AI sees of the position after its decision, before the card is turned.

A position at rest is described by the race and by the deck. With a card about to be turned, the description is that of
a chicken and that of a wolf, blended by their odds. Drawing and holding therefore share their weights, and all that an
AI learns of a lead in one teaches it about the other. Nothing here says which move is better.

The values are small because the classifiers learn at a fixed rate, and one match says little about one move.
"""

import numpy as np

from common.compiled import inlined, kernel
from games.features import Row
from games.fowl.engine import Tables, chicken_chance, situation
from games.fowl.layout import DRAW

STEPS = 4  # the race is a grid with this many steps from no points to the goal, for each player
(
    MY_POINTS,
    MY_NEED,
    THEIR_POINTS,
    THEIR_NEED,
    WON,
    DECK,  # the share of chickens, squared: the next turn is the opponent's
    NEXT_CARD,  # what a further card adds to my total on average, if that is anything, squared
    RACE,
) = range(8)
FEATURE_COUNT = RACE + (STEPS + 1) ** 2
MAX_ROW = 2 * (RACE + 4)
POINTS_VALUE, RACE_VALUE, DECK_VALUE = 0.25, 0.1, 0.1


@inlined
def _put(row: Row, n: int, index: int, value: float) -> int:
    row.indices[n] = index
    row.values[n] = value
    return n + (value > 0)


@kernel
def _describe(tables: Tables, mine: int, theirs: int, k: int, w: int, c: int, share: float, row: Row, n: int) -> int:
    """`k` is 0 once the turn has passed. A turn total counts as points, since it can be held."""
    x = (mine + k) / tables.goal
    y = theirs / tables.goal
    p = chicken_chance(tables, w, c)
    if x >= 1:
        return _put(row, n, WON, share * 2 * POINTS_VALUE)
    gain = max(p * (k + 1) - k, 0.0) if k else 0.0
    for index, value in enumerate((x, 1 - x, y, 1 - y)):
        n = _put(row, n, MY_POINTS + index, share * POINTS_VALUE * value)
    n = _put(row, n, DECK, share * DECK_VALUE * p * p)
    n = _put(row, n, NEXT_CARD, share * DECK_VALUE * gain * gain)
    across, down = int(x * STEPS), int(y * STEPS)
    for a in range(across, across + 2):
        for b in range(down, down + 2):
            nearness = (1 - abs(x * STEPS - a)) * (1 - abs(y * STEPS - b))
            n = _put(row, n, RACE + a * (STEPS + 1) + b, share * RACE_VALUE * nearness)
    return n


def move_features(tables: Tables, state: np.ndarray, move: int, row: Row) -> tuple[int, bool, int]:
    i, j, k, w, c = situation(state)
    if move == DRAW:
        p = chicken_chance(tables, w, c)
        last = w + 1 == tables.wolves
        n = _describe(tables, i, j, 0, 0 if last else w + 1, 0 if last else c, 1 - p, row, 0)
        if p:
            n = _describe(tables, i, j, k + 1, w, c + 1, p, row, n)
    else:
        i = i + k
        k = 0
        n = _describe(tables, i, j, k, w, c, 1.0, row, 0)
    return n, False, _hash(i, j, k, w, c, move)


@inlined
def _hash(i: int, j: int, k: int, w: int, c: int, move: int) -> int:
    key = np.uint64((((((((((i << 10) | j) << 10) | k) << 10) | w) << 10) | c) << 1) | move) * np.uint64(
        0x9E3779B97F4A7C15
    )
    return int(np.int64((key ^ (key >> np.uint64(32))) >> np.uint64(2)))
