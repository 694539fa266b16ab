"""The parts of a board game's picture. A space is one unit wide."""

import math
from collections.abc import Iterable, Mapping

from games.geometry import looks, svg
from games.geometry.looks import Look
from games.geometry.spaces import Grid
from games.geometry.svg import shape

_GAP = 0.6  # between layers
_ROW = math.sqrt(3) / 2  # from one row of hexes to the next
_RIM = 0.25  # around hexes, for their tips and their edges
_HEX = "M0 -.577L.5 -.289V.289L0 .577L-.5 .289V-.289Z"
_PIECES = (  # by colour, around the middle of a space
    shape("circle", r=0.36, fill=svg.INK),
    shape("circle", r=0.345, fill=svg.WHITE, stroke="#55524c", stroke_width=0.035),
    shape("rect", x=-0.27, y=-0.27, width=0.54, height=0.54, rx=0.07, fill=svg.RED, transform="rotate(45)"),
    shape("path", d="M0 -.35L.36 .3H-.36Z", fill=svg.BLUE),
)
_PEN = {"fill": "none", "stroke_width": 0.11, "stroke_linecap": "round"}
_MARKS = (
    shape("path", d="M-.25 -.25L.25 .25M.25 -.25L-.25 .25", stroke=svg.RED, **_PEN),
    shape("circle", r=0.27, stroke=svg.BLUE, **_PEN),
)
_DISCS = (shape("circle", r=0.4, fill="#e03a3a"), shape("circle", r=0.4, fill="#f9cb2e"))
_HOLE = shape("circle", r=0.4, fill="#dfe8f6")
_SURFACES = {  # by style: the colours of the board and of its lines
    "wood": (svg.WOOD, svg.SEAM),
    "chequered": ("#f0dcb8", "#b88b62"),
    "stones": ("#e3b96b", "#6b4f1f"),
    "felt": ("#2a8652", "#14532f"),
    "paper": ("#fffdf7", "#b5b0a6"),
    "frame": ("#1f5fd0", "#1f5fd0"),
}
_LOCK = shape("path", d="M-.5 0L0 -.5M-.5 .5L.5 -.5M0 .5L.5 0", stroke="#8f8168", stroke_width=0.1)


class Layout:
    """Where things lie in the picture. Layers are side by side, and stacks are seen from the front, a row at a time."""

    def __init__(self, grid: Grid, look: Look) -> None:
        self.grid = grid
        self.look = look
        (self.width, depth, height) = grid.sides
        self.rows, self.layers = (height, depth) if grid.stacks else (depth, height)
        self.abreast = min(math.ceil(math.sqrt(self.layers * self.rows / self.width)), self.layers)

    @property
    def size(self) -> tuple[float, float]:
        if self.grid.hexes:
            return self.width + (self.rows - 1) / 2 + 2 * _RIM, (self.rows - 1) * _ROW + 1 + 2 * _RIM
        down = math.ceil(self.layers / self.abreast)
        return self.abreast * (self.width + _GAP) - _GAP, down * (self.rows + _GAP) - _GAP

    def middle(self, space: int) -> tuple[float, float]:
        x, y, z = self.grid.points[space]
        if self.grid.hexes:
            return _RIM + 0.5 + x + y / 2, _RIM + 0.5 + y * _ROW
        layer, row = (y, self.rows - 1 - z) if self.grid.stacks else (z, y)
        left, top = self._corner(layer)
        return left + x + 0.5, top + row + 0.5

    def tile(self, space: int, fill: str, **attributes: object) -> str:
        outline = _HEX if self.grid.hexes else "M-.5 -.5H.5V.5H-.5Z"
        return svg.moved(*self.middle(space), [shape("path", d=outline, fill=fill, **attributes)])

    def board(self) -> list[str]:
        """The empty board."""
        surface, line = _SURFACES[self.look.style.split()[0]]
        stroke = {"stroke": line, "stroke_width": 0.02 + max(self.size) / 300}
        spaces = range(self.grid.spaces)
        if self.grid.hexes:
            return [shape("g", "".join(self.tile(space, surface) for space in spaces), **stroke)]
        outline = shape("rect", width=self.width, height=self.rows, rx=0.08, fill=surface, **stroke)
        panel = [outline, shape("path", d=self._lines(), **stroke)]
        shapes = [svg.moved(*self._corner(layer), panel) for layer in range(self.layers)]
        if self.grid.stacks:
            shapes += [svg.moved(*self.middle(space), [_HOLE]) for space in spaces]
        if self.look == looks.CHEQUERED:
            shapes += [self.tile(space, line) for space in spaces if sum(self.grid.points[space]) % 2]
        return shapes

    def contents(self, pieces: Mapping[int, int], locked: Iterable[int]) -> list[str]:
        drawn = _MARKS if self.look == looks.PAPER else _DISCS if self.look == looks.BRIGHT_FRAME else _PIECES
        marks = [*((space, _LOCK) for space in locked), *((space, drawn[colour]) for space, colour in pieces.items())]
        return [svg.moved(*self.middle(space), [mark]) for space, mark in marks]

    def arrow(self, source: int, destination: int) -> str:
        (x0, y0) = self.middle(source)
        (x1, y1) = self.middle(destination)
        stroke = {"stroke": svg.BLUE, "stroke_width": 0.09, "stroke_linecap": "round"}
        arrow = shape("path", d="M.5 0H0M.18 -.18L0 0L.18 .18", fill="none", **stroke)
        return svg.moved(x1, y1, [arrow], math.degrees(math.atan2(y0 - y1, x0 - x1)))

    def _lines(self) -> str:
        """One layer's lines, as a path. They run between the spaces, or under stones through their middles."""
        if self.look == looks.STONES:
            down = [f"M{x + 0.5} .5V{self.rows - 0.5}" for x in range(self.width)]
            across = [f"M.5 {y + 0.5}H{self.width - 0.5}" for y in range(self.rows)]
        else:
            down = [f"M{x} 0V{self.rows}" for x in range(1, self.width)]
            across = [f"M0 {y}H{self.width}" for y in range(1, self.rows)]
        return "".join(down + across)

    def _corner(self, layer: int) -> tuple[float, float]:
        return layer % self.abreast * (self.width + _GAP), layer // self.abreast * (self.rows + _GAP)
