"""The numbers that line games are written in. They are compiled into kernels."""

from games.geometry.moves import MAX_SPACES as MAX_SPACES
from games.geometry.moves import PASS as PASS
from games.geometry.moves import STEP as STEP

COLOUR_NAMES = ("black", "white", "red", "blue")  # the source of a move that places a piece is its colour
MAX_STEPS = 200  # a match is a stalemate once placed pieces have moved this often

# A space holds a colour, from 0, or one of these.
EMPTY, LOCKED = -1, -2

# The values of a record's fields. The engine knows each by its place in the list.
BOARDS = ("squares", "stacks")
COLOURS = ("assigned", "shared", "chosen")
ASSIGNED, SHARED, CHOSEN = range(3)
LINE_OUTCOMES = ("wins", "loses")
MOVEMENTS = ("none", "adjacent", "linear-or-knight")
FIXED, ADJACENT, LINEAR_OR_KNIGHT = range(3)
STALEMATES = ("draws", "all-win", "all-lose", "longest-row-wins", "shortest-row-loses")
DRAWS, ALL_WIN, ALL_LOSE, LONGEST_WINS, SHORTEST_LOSES = range(5)
