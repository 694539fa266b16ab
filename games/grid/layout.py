"""The numbers that grid games are written in. They are compiled into kernels."""

from games.geometry.spaces import MAX_SIDE

COLOUR_NAMES = ("black", "white")
BLACK, WHITE = range(2)
SPACES = MAX_SIDE * MAX_SIDE
WORDS = 7  # of 64 bits, in a set of that many spaces

# Columns and rows. Direction `d ^ 1` is the opposite of `d`, and hexes have the first six.
DIRECTIONS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, -1), (-1, 1), (1, 1), (-1, -1))
WAYS = {"forward": {2}, "forward-diagonal": {5, 6}, "orthogonal": {0, 1, 2, 3}, "diagonal": {4, 5, 6, 7}}  # black's

# The values of a record's fields. The engine knows each by its place in the list.
BOARDS = ("squares", "hexes")
ACTIONS = ("place", "step")
CAPTURES = ("none", "cover", "flip")
NO_CAPTURE, COVER, FLIP = range(3)
GOALS = ("connect", "reach", "most", "last-move", "line")
CONNECT, REACH, MOST, LAST_MOVE, LINE = range(5)
