"""One player's wall and pattern lines, and what they score. Everything here works on packed integers (see `layout`)."""

from common.compiled import inlined, kernel
from games.azul.layout import COLOUR_BONUS, COLUMN_BONUS, FLOOR_COSTS, FLOOR_SIZE, ROW_BONUS, SIDE

FULL = (1 << SIDE) - 1
_COLUMN = sum(1 << (SIDE * row) for row in range(SIDE))
_COLUMN_TO_ROW = sum(1 << ((SIDE - 1) * row) for row in range(SIDE))  # a product with this lines a column's bits up
_PENALTIES = sum(sum(FLOOR_COSTS[:tiles]) << (4 * tiles) for tiles in range(FLOOR_SIZE + 1))


@inlined
def column_of(row: int, colour: int) -> int:
    column = row + colour
    return column - SIDE if column >= SIDE else column


@inlined
def spot(row: int, colour: int) -> int:
    """The wall's bit for a colour in a row."""
    return 1 << (SIDE * row + column_of(row, colour))


@inlined
def row_bits(wall: int, row: int) -> int:
    return (wall >> (SIDE * row)) & FULL


@inlined
def column_bits(wall: int, column: int) -> int:
    """A bit for each row that has a tile in this column."""
    return ((((wall >> column) & _COLUMN) * _COLUMN_TO_ROW) >> (SIDE - 1) ** 2) & FULL


@inlined
def colour_bits(wall: int, colour: int) -> int:
    """A bit for each row that has this colour."""
    bits = 0
    for row in range(SIDE):
        bits |= ((wall >> (SIDE * row + column_of(row, colour))) & 1) << row
    return bits


@inlined
def ones(bits: int) -> int:
    return (bits & 1) + ((bits >> 1) & 1) + ((bits >> 2) & 1) + ((bits >> 3) & 1) + ((bits >> 4) & 1)


@inlined
def line_tiles(lines: int, row: int) -> int:
    return (lines >> (8 * row)) & 7


@inlined
def line_colour(lines: int, row: int) -> int:
    return (lines >> (8 * row + 3)) & 7


@inlined
def with_line(lines: int, row: int, colour: int, tiles: int) -> int:
    return (lines & ~(255 << (8 * row))) | (((colour << 3) | tiles) << (8 * row))


@inlined
def space(wall: int, lines: int, row: int, colour: int) -> int:
    """How many tiles of a colour a pattern line can take."""
    tiles = line_tiles(lines, row)
    barred = ((wall & spot(row, colour)) != 0) | ((tiles > 0) & (line_colour(lines, row) != colour))
    return 0 if barred else row + 1 - tiles


@inlined
def run(bits: int, at: int) -> int:
    """The length of the unbroken run that a tile at this place is part of."""
    low = high = at
    while low > 0 and (bits >> (low - 1)) & 1:
        low -= 1
    while (bits >> (high + 1)) & 1:
        high += 1
    return high - low + 1


@inlined
def runs(wall: int, row: int, column: int) -> tuple[int, int]:
    """Across and down."""
    return run(row_bits(wall, row), column), run(column_bits(wall, column), row)


@kernel
def points(wall: int, row: int, column: int) -> int:
    """What a tile scores as it goes on the wall."""
    across, down = runs(wall, row, column)
    return across + down if across > 1 and down > 1 else max(across, down)


@kernel
def tiled(wall: int, lines: int) -> tuple[int, int, int]:
    """The wall and the lines once each full line has sent its tile over, from the top; and the points for that."""
    gain = 0
    for row in range(SIDE):
        if line_tiles(lines, row) > row:
            colour = line_colour(lines, row)
            gain += points(wall, row, column_of(row, colour))
            wall |= spot(row, colour)
            lines &= ~(255 << (8 * row))
    return wall, lines, gain


@inlined
def penalty(floor: int) -> int:
    return (_PENALTIES >> (4 * floor)) & 15


@inlined
def scored(score: int, gain: int, floor: int) -> int:
    return max(score + gain - penalty(floor), 0)


@kernel
def completed(wall: int) -> tuple[int, int, int]:
    """How many rows, columns and colours are complete."""
    rows = columns = colours = 0
    for i in range(SIDE):
        rows += row_bits(wall, i) == FULL
        columns += column_bits(wall, i) == FULL
        colours += colour_bits(wall, i) == FULL
    return rows, columns, colours


@inlined
def bonus(rows: int, columns: int, colours: int) -> int:
    return ROW_BONUS * rows + COLUMN_BONUS * columns + COLOUR_BONUS * colours


@inlined
def lead(margin: int, rows: int, other_rows: int) -> int:
    """1, 0 or -1 as a player wins, draws or loses: on points, and failing that on complete rows."""
    ahead = margin if margin else rows - other_rows
    return int(ahead > 0) - int(ahead < 0)


@kernel
def stage(wall: int, other: int) -> int:
    """How far the game has come: the tiles in the fullest row of either wall, at most 4."""
    most = 0
    for row in range(SIDE):
        most = max(most, ones(row_bits(wall, row)), ones(row_bits(other, row)))
    return min(most, SIDE - 1)
