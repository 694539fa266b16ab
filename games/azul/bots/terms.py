"""Where each term of the evaluation has its weight. These numbers are compiled in."""

from games.azul.layout import SIDE

_COUNTS, _PATTERNS = SIDE + 1, 1 << SIDE

# What a board promises for later rounds, once its full lines are on the wall. There is a set for each stage.
STARTS = 0  # the player starts the next round
BEGUN = STARTS + 1  # [lines that are begun]
LINE = BEGUN + _COUNTS  # [row, tiles] of a begun line
LINE_PRIZE = LINE + SIDE * SIDE  # [row, tiles], for each 4 points that its tile would score
LINE_COLUMN = LINE_PRIZE + SIDE * SIDE  # [row, tiles, tiles in its column]
LINE_COLOUR = LINE_COLUMN + SIDE**3  # [row, tiles, tiles of its colour]
ROW_COUNT = LINE_COLOUR + SIDE**3  # [row, tiles]
COLUMN_COUNT = ROW_COUNT + SIDE * _COUNTS  # [tiles, tiles once the begun lines are done]
COLOUR_COUNT = COLUMN_COUNT + _COUNTS**2  # likewise
ROW = COLOUR_COUNT + _COUNTS**2  # [row, pattern]
COLUMN = ROW + SIDE * _PATTERNS  # [distance from the edge, pattern]
COLOUR = COLUMN + 3 * _PATTERNS  # [pattern]
STAGE_SIZE = COLOUR + _PATTERNS

# What the tiles on the table promise for this round. There is a set for the mover and one for the other player, in
# each of four periods: stages 0 and 1, stages 2 and 3, stage 4, and a round that is sure to be the last.
PERIODS = SIDE * STAGE_SIZE
OPEN_LINE = 0  # [row, tiles, supply]: of its colour if the line is begun, and otherwise of all tiles
OPEN_PRIZE = OPEN_LINE + SIDE * _COUNTS * 4  # likewise, for each 4 points that its tile would score
GLUT = OPEN_PRIZE + SIDE * _COUNTS * 4  # [a colour's tiles on the table, the most that one line takes, supply of all]
TEMPO = GLUT + 8 * _COUNTS * 4  # [factories left, colours in the centre], in the mover's set
SIDE_SIZE = TEMPO + _COUNTS**2

WEIGHTS = PERIODS + 4 * 2 * SIDE_SIZE
