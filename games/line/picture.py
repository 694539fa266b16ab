"""A line game's picture: its board, with pieces placed as a match might place them."""

import functools
import math
import random
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from games.geometry import looks, svg
from games.geometry.looks import Look
from games.geometry.picture import Layout

if TYPE_CHECKING:
    from games.line.rules import LineRules

_MOST_PIECES, _CANDIDATES, _ATTEMPTS = 48, 14, 10
_LOSING = "#ee9d93"


class Sample(NamedTuple):
    pieces: dict[int, int]  # colours by space
    line: list[int]  # the spaces of the line that ended it, if one did


def look_of(rules: "LineRules") -> Look:
    # Colours keep their names where moves or the starting position use them, and where there are more than two.
    may_rename = len(rules.reserve) <= 2 and rules.colours != "chosen" and not rules.placed
    if rules.grid.stacks:
        return looks.BRIGHT_FRAME if may_rename else looks.FRAME
    if rules.movement != "none":
        return looks.WOOD
    if min(rules.grid.sides[:2]) >= looks.STONES_FROM:
        return looks.STONES
    return looks.PAPER if may_rename else looks.WOOD


@functools.lru_cache(maxsize=64)
def draw(rules: "LineRules") -> str:
    pieces, line = sample(rules)
    return draw_pieces(rules, pieces, line, with_arrow=rules.movement != "none" and not line)


def draw_pieces(rules: "LineRules", pieces: dict[int, int], line: list[int], with_arrow: bool = False) -> str:
    layout = Layout(rules.grid, look_of(rules))
    lit = [layout.tile(space, svg.GOLD if rules.line_outcome == "wins" else _LOSING) for space in line]
    shapes = [*layout.board(), *lit, *layout.contents(pieces, rules.locked)]
    if with_arrow:
        shapes += _arrow(rules, layout, pieces)
    return svg.document(*layout.size, shapes)


def sample(rules: "LineRules") -> Sample:
    """The position to draw: the fullest of a few, with a line if possible, unless pieces go on to move."""
    chance = random.Random(repr(rules))
    wants_line = bool(rules.line and rules.movement == "none")
    attempts = (_place_pieces(rules, chance) for _ in range(_ATTEMPTS))
    return max(attempts, key=lambda each: (bool(each.line) == wants_line, len(each.pieces)))


def _place_pieces(rules: "LineRules", chance: random.Random) -> Sample:
    """Place pieces in turn near the middle of the board, each player tending to lengthen their own rows."""
    grid = rules.grid
    pieces = dict(rules.placed)
    reserve = list(rules.reserve)
    middle = [(side - 1) / 2 for side in grid.sides]
    directions = grid.directions(rules.diagonals)
    outwards = sorted(range(grid.spaces), key=lambda space: math.dist(grid.points[space], middle))

    def longest_row(space: int, colour: int) -> list[int]:
        def run(direction: tuple[int, ...], sign: int) -> Iterator[int]:
            other = space
            while pieces.get(other := grid.shifted(other, direction, sign)) == colour:
                yield other

        return max(([space, *run(each, 1), *run(each, -1)] for each in directions), key=len, default=[space])

    for number in range(_MOST_PIECES):
        colour = number // rules.pieces_a_turn % len(reserve)
        free = _free(rules, outwards, pieces)
        if not (free and reserve[colour]):
            break
        near = chance.sample(free[: 3 * _CANDIDATES], min(len(free), _CANDIDATES))
        row = max((longest_row(space, colour) for space in near), key=lambda row: len(row) + 2.5 * chance.random())
        pieces[row[0]] = colour
        reserve[colour] = reserve[colour] - 1
        if rules.line and len(row) >= rules.line:
            return Sample(pieces, row)
    return Sample(pieces, [])


def _free(rules: "LineRules", spaces: list[int], pieces: dict[int, int]) -> list[int]:
    """Those of the spaces on which a piece can come to rest."""
    filled = {*pieces, *rules.locked}
    floor = rules.grid.floor
    empty = [space for space in spaces if space not in filled]
    if not rules.grid.stacks:
        return empty
    return [space for space in empty if filled.issuperset(range(space % floor, space, floor))]


def _arrow(rules: "LineRules", layout: Layout, pieces: dict[int, int]) -> list[str]:
    """An arrow from a piece to a free space beside it, if there is one."""
    grid = rules.grid
    sides = [(1, 0, 0), (-1, 0, 0), *([] if grid.stacks else [(0, 1, 0), (0, -1, 0)])]
    for space in _free(rules, list(range(grid.spaces)), pieces):
        for source in (grid.shifted(space, direction) for direction in sides):
            if source in pieces and not (grid.stacks and source + grid.floor in pieces):
                return [layout.arrow(source, space)]
    return []
