"""How `picture` hands over its shapes: each is a record of whole numbers."""

from games.authored.language import limits

MEASURES = {
    "circle": ["x", "y", "radius"],
    "square": ["x", "y", "size"],
    "rectangle": ["x", "y", "width", "height"],
    "line": ["x1", "y1", "x2", "y2", "width"],
    "text": ["x", "y", "size"],
}
USUAL = {"line": {"width": 4}, "text": {"size": 40}}
COLOURS = ("wood", "dark", "light", "ink", "gold", "faint", "clear")
FARTHEST = 100_000

_PARTS = 1 + 2 * limits.PARTS  # a count, and then a tag and bits for each
KIND, NUMBERS = 0, 1
COLOUR = NUMBERS + 5
TEXT = COLOUR + _PARTS
MOVE = TEXT + _PARTS
RECORD = MOVE + _PARTS
