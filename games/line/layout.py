"""The numbers that line games are written in. They are compiled into kernels."""

COLOUR_NAMES = ("black", "white", "red", "blue")
MAX_SPACES = 512
MAX_STEPS = 200  # a match is a stalemate once placed pieces have moved this often

# A space holds a colour, from 0, or one of these.
EMPTY, LOCKED = -1, -2

# A move is `source * MAX_SPACES + destination`. A source below STEP is the colour of a new piece; from STEP on it
# is the space that a placed piece leaves. Matches are stored in this form.
STEP = len(COLOUR_NAMES)
PASS = (STEP + MAX_SPACES) * MAX_SPACES

# The values of a record's fields. The engine knows each by its place in the list.
BOARDS = ("squares", "stacks")
COLOURS = ("assigned", "shared", "chosen")
ASSIGNED, SHARED, CHOSEN = range(3)
LINE_OUTCOMES = ("wins", "loses")
MOVEMENTS = ("none", "adjacent", "linear-or-knight")
FIXED, ADJACENT, LINEAR_OR_KNIGHT = range(3)
STALEMATES = ("draws", "all-win", "all-lose", "longest-row-wins", "shortest-row-loses")
DRAWS, ALL_WIN, ALL_LOSE, LONGEST_WINS, SHORTEST_LOSES = range(5)
