"""A line game's picture: its board, with pieces placed as a match might place them."""

import functools
import math
import random
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from games import svg
from games.geometry.spaces import Grid
from games.svg import shape

if TYPE_CHECKING:
    from games.line.rules import LineRules

_GAP = 0.6  # between layers, in spaces
_MOST_PIECES, _CANDIDATES, _ATTEMPTS = 48, 14, 10
_LOSING = "#ee9d93"
_PIECES = (  # by colour, around the middle of a space
    shape("circle", r=0.36, fill=svg.INK),
    shape("circle", r=0.345, fill=svg.WHITE, stroke="#55524c", stroke_width=0.035),
    shape("rect", x=-0.27, y=-0.27, width=0.54, height=0.54, rx=0.07, fill=svg.RED, transform="rotate(45)"),
    shape("path", d="M0 -.35L.36 .3H-.36Z", fill=svg.BLUE),
)
_LOCK = shape("path", d="M-.5 0L0 -.5M-.5 .5L.5 -.5M0 .5L.5 0", stroke="#8f8168", stroke_width=0.1)


class Sample(NamedTuple):
    pieces: dict[int, int]  # colours by space
    line: list[int]  # the spaces of the line that ended it, if one did


@functools.lru_cache(maxsize=64)
def draw(rules: "LineRules") -> str:
    pieces, line = sample(rules)
    return draw_pieces(rules, pieces, line, with_arrow=rules.movement != "none" and not line)


def draw_pieces(rules: "LineRules", pieces: dict[int, int], line: list[int], with_arrow: bool = False) -> str:
    layout = _Layout(rules.grid)
    lit = shape("rect", x=-0.5, y=-0.5, width=1, height=1, fill=svg.GOLD if rules.line_outcome == "wins" else _LOSING)
    marks = [*((space, lit) for space in line), *((space, _LOCK) for space in rules.locked)]
    marks += [(space, _PIECES[colour]) for space, colour in pieces.items()]
    shapes = [svg.moved(*layout.corner(layer), layout.panel()) for layer in range(layout.layers)]
    shapes += [svg.moved(*layout.middle(space), [mark]) for space, mark in marks]
    if with_arrow:
        shapes += _arrow(rules, layout, pieces)
    return svg.document(*layout.size, shapes)


def sample(rules: "LineRules") -> Sample:
    """The position to draw: the fullest of a few, with a line if possible, unless pieces go on to move."""
    chance, wants_line = random.Random(repr(rules)), bool(rules.line and rules.movement == "none")
    attempts = (_place_pieces(rules, chance) for _ in range(_ATTEMPTS))
    return max(attempts, key=lambda each: (bool(each.line) == wants_line, len(each.pieces)))


def _place_pieces(rules: "LineRules", chance: random.Random) -> Sample:
    """Place pieces in turn near the middle of the board, each player tending to lengthen their own rows."""
    grid, pieces, reserve = rules.grid, dict(rules.placed), list(rules.reserve)
    middle, directions = [(side - 1) / 2 for side in grid.sides], grid.directions(rules.diagonals)
    outwards = sorted(range(grid.spaces), key=lambda space: math.dist(grid.points[space], middle))

    def longest_row(space: int, colour: int) -> list[int]:
        def run(direction: tuple[int, ...], sign: int) -> Iterator[int]:
            other = space
            while pieces.get(other := grid.shifted(other, direction, sign)) == colour:
                yield other

        return max(([space, *run(each, 1), *run(each, -1)] for each in directions), key=len, default=[space])

    for number in range(_MOST_PIECES):
        colour, free = number // rules.pieces_a_turn % len(reserve), _free(rules, outwards, pieces)
        if not (free and reserve[colour]):
            break
        near = chance.sample(free[: 3 * _CANDIDATES], min(len(free), _CANDIDATES))
        row = max((longest_row(space, colour) for space in near), key=lambda row: len(row) + 2.5 * chance.random())
        pieces[row[0]], reserve[colour] = colour, reserve[colour] - 1
        if rules.line and len(row) >= rules.line:
            return Sample(pieces, row)
    return Sample(pieces, [])


def _free(rules: "LineRules", spaces: list[int], pieces: dict[int, int]) -> list[int]:
    """Those of the spaces on which a piece can come to rest."""
    filled, floor = {*pieces, *rules.locked}, rules.grid.floor
    empty = [space for space in spaces if space not in filled]
    if not rules.grid.stacks:
        return empty
    return [space for space in empty if filled.issuperset(range(space % floor, space, floor))]


def _arrow(rules: "LineRules", layout: "_Layout", pieces: dict[int, int]) -> list[str]:
    """An arrow from a piece to a free space beside it, if there is one."""
    grid = rules.grid
    sides = {0: (1, 0, 0), 180: (-1, 0, 0)} | ({} if grid.stacks else {90: (0, 1, 0), 270: (0, -1, 0)})
    for space in _free(rules, list(range(grid.spaces)), pieces):
        for degrees, direction in sides.items():
            source = grid.shifted(space, direction)
            if source in pieces and not (grid.stacks and source + grid.floor in pieces):
                stroke = {"stroke": svg.BLUE, "stroke_width": 0.09, "stroke_linecap": "round"}
                arrow = shape("path", d="M.5 0H0M.18 -.18L0 0L.18 .18", fill="none", **stroke)
                return [svg.moved(*layout.middle(space), [arrow], degrees)]
    return []


class _Layout:
    """Where things lie in the picture. Layers are side by side, and stacks are seen from the front, a row at a time."""

    def __init__(self, grid: Grid) -> None:
        self.grid, (self.width, depth, height) = grid, grid.sides
        self.rows, self.layers = (height, depth) if grid.stacks else (depth, height)
        self.abreast = min(math.ceil(math.sqrt(self.layers * self.rows / self.width)), self.layers)

    @property
    def size(self) -> tuple[float, float]:
        down = math.ceil(self.layers / self.abreast)
        return self.abreast * (self.width + _GAP) - _GAP, down * (self.rows + _GAP) - _GAP

    def corner(self, layer: int) -> tuple[float, float]:
        return layer % self.abreast * (self.width + _GAP), layer // self.abreast * (self.rows + _GAP)

    def middle(self, space: int) -> tuple[float, float]:
        x, y, z = self.grid.points[space]
        layer, row = (y, self.rows - 1 - z) if self.grid.stacks else (z, y)
        left, top = self.corner(layer)
        return left + x + 0.5, top + row + 0.5

    def panel(self) -> list[str]:
        """One empty layer. Stacks have no lines across, and stand on a base."""
        seams = [f"M{x} 0V{self.rows}" for x in range(1, self.width)]
        seams += [] if self.grid.stacks else [f"M0 {y}H{self.width}" for y in range(1, self.rows)]
        stroke = {"stroke": svg.SEAM, "stroke_width": 0.02 + max(self.size) / 300}
        base = shape("path", d=f"M0 {self.rows}H{self.width}", stroke="#8f8168", stroke_width=0.16)
        outline = shape("rect", width=self.width, height=self.rows, fill=svg.WOOD, **stroke)
        return [outline, shape("path", d="".join(seams), **stroke), *[base] * self.grid.stacks]
