"""What an AI sees of the position that a move leads to: both boards as they would be if the round ended now.

Nothing here looks ahead or holds a learned value. All values are positive, for Naive Bayes. They are small where a
feature is rare or says little, since a feature's size sets how fast its weight moves.
"""

from typing import NamedTuple

import numpy as np

from common.compiled import Wholes, inlined, kernel
from games.azul import wall
from games.azul.engine import FLOOR, LINES, MARKER, SCORE, WALL, on_table, position_key, size, take
from games.azul.layout import MAX_TURNS, SIDE
from games.features import Row
from games.kernel import MOVER, copy_into

_COUNTS = SIDE + 1

# For each side, the mover's first.
GAIN, PENALTY, LINE_TILES, MISSING, PRIZES, TOGETHER, STARTS = range(7)
LINE = STARTS + 1  # [row, tiles] of each pattern line
COLUMN = LINE + SIDE * _COUNTS  # [tiles]: how many columns have that many
COLOUR = COLUMN + _COUNTS  # likewise
ROW = COLOUR + _COUNTS  # likewise
SIDE_SIZE = ROW + _COUNTS

AHEAD = 2 * SIDE_SIZE  # [behind or ahead]: by how much
STAGE_AHEAD = AHEAD + 2  # [stage, or SIDE in what is sure to be the last round; behind or ahead]
LEFT = STAGE_AHEAD + 2 * _COUNTS  # [tiles still to take]
FEATURES = LEFT + MAX_TURNS + 1
MAX_ROW = 2 * (LINE + 4 * SIDE) + 3

POINT, TILE, FLAG, MOST_POINTS = 1 / 32, 1 / 32, 1 / 16, 40


class Workspace(NamedTuple):
    after: Wholes  # room for the state that a move leads to


@inlined
def _put(row: Row, n: int, index: int, value: float) -> int:
    row.indices[n] = index
    row.values[n] = value
    return n + 1 if value > 0 else n


@kernel
def _side(state: np.ndarray, seat: int, base: int, row: Row, n: int) -> tuple[int, int, int, int]:
    """Write one side's features. Returns the row's length, and the side's score, complete rows and bonuses."""
    lines, floor = state[LINES + seat], state[FLOOR + seat]
    tiles, left, gain = wall.tiled(state[WALL + seat], lines)
    waiting = missing = prizes = together = 0
    for i in range(SIDE):
        count = wall.line_tiles(left, i)
        in_column = wall.ones(wall.column_bits(tiles, i))
        if count:
            waiting = waiting + count
            missing = missing + i + 1 - count
            prizes += wall.points(tiles, i, wall.column_of(i, wall.line_colour(left, i)))
        together += in_column * in_column
        n = _put(row, n, base + LINE + i * _COUNTS + wall.line_tiles(lines, i), FLAG)
        n = _put(row, n, base + COLUMN + in_column, FLAG)
        n = _put(row, n, base + COLOUR + wall.ones(wall.colour_bits(tiles, i)), FLAG)
        n = _put(row, n, base + ROW + wall.ones(wall.row_bits(tiles, i)), FLAG)
    starts = FLAG if state[MARKER] == seat else 0.0
    amounts = gain * POINT, wall.penalty(floor) * POINT, waiting * TILE, missing * TILE, prizes * POINT
    for i, amount in enumerate((*amounts, together * POINT / 4, starts)):
        n = _put(row, n, base + GAIN + i, amount)
    rows, columns, colours = wall.completed(tiles)
    return n, wall.scored(state[SCORE + seat], gain, floor), rows, wall.bonus(rows, columns, colours)


@kernel
def _describe(state: np.ndarray, after: np.ndarray, move: int, row: Row) -> int:
    copy_into(after, state)
    take(after, move)
    n = lead = rows = bonuses = 0
    for side in range(2):
        n, score, complete, bonus = _side(after, state[MOVER] ^ side, side * SIDE_SIZE, row, n)
        lead = lead + score * (1 - 2 * side)
        rows = rows + complete
        bonuses = bonuses + bonus * (1 - 2 * side)
    stage = SIDE if rows else wall.stage(state[WALL], state[WALL + 1])
    lead += bonuses if rows else 0
    ahead = int(lead > 0)
    amount = min(abs(lead), MOST_POINTS) * POINT
    n = _put(row, n, AHEAD + ahead, amount)
    n = _put(row, n, STAGE_AHEAD + 2 * stage + ahead, amount)
    return _put(row, n, LEFT + min(size(on_table(after)), MAX_TURNS), FLAG)


def move_features(workspace: Workspace, state: np.ndarray, move: int, row: Row) -> tuple[int, bool, int]:
    work = workspace.after
    count = _describe(state, work, move, row)
    key = position_key(work)
    for seat in range(2):
        key = (key ^ work[WALL + seat] ^ (work[SCORE + seat] << 32)) * 0x2545F4914F6CDD1D
    return count, False, (key >> 2) & ((1 << 62) - 1)
