"""Azul's numbers. Moves and deals are stored in this form, and all of it is compiled in.

A heap is a number of tiles of each colour, packed `HEAP_BITS` a colour, so that heaps add and subtract as integers.
A move is `source << 6 | colour << 3 | line`. A deal, the chance event that fills one factory, is `DEAL | heap`.
A wall has the bit `SIDE * row + column` for each tile. Pattern lines have a byte each: `colour << 3 | tiles`, or 0.
"""

LETTERS = "BYRKW"
COLOUR_NAMES = ("blue", "yellow", "red", "black", "white")
SIDE = 5  # of the wall; also the number of colours and of pattern lines
TILES_OF_A_COLOUR = 20
FACTORIES, FACTORY_SIZE = 5, 4
CENTRE = FACTORIES  # the last source
FLOOR_LINE = SIDE  # the last line
FLOOR_COSTS = (1, 1, 2, 2, 2, 3, 3)
FLOOR_SIZE = len(FLOOR_COSTS)
ROW_BONUS, COLUMN_BONUS, COLOUR_BONUS = 2, 7, 10
MAX_ROUNDS = 40

HEAP_BITS = 6
DEAL = 1 << (HEAP_BITS * SIDE)
MOVE_BITS = 9
MAX_LEGAL = FACTORIES * FACTORY_SIZE * (SIDE + 1)
MAX_TURNS = FACTORIES * FACTORY_SIZE  # in a round, since each takes a tile

MAX_NODES = 20_000_000  # for any one search, so that a person never waits long for a reply
ROLLOUTS = ("random", "naive-opponent", "naive")
