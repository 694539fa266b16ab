"""A grid game's picture: its board and its goals, with the starting pieces or those of a match that black has won."""

import functools
import random

from games.geometry import looks, svg
from games.geometry.looks import Look
from games.geometry.picture import Layout
from games.grid.layout import BLACK, WHITE
from games.grid.rules import GridRules

_OUTWARDS = {"n": (0, -1), "s": (0, 1), "w": (-1, 0), "e": (1, 0)}
_MOST_PIECES = 48


def look_of(rules: GridRules) -> Look:
    if rules.grid.hexes:
        return looks.WOOD
    if rules.capture == "flip":
        return looks.FELT
    if rules.action == "step":
        return looks.CHEQUERED
    return looks.STONES if min(rules.grid.sides[:2]) >= looks.STONES_FROM else looks.WOOD


@functools.lru_cache(maxsize=64)
def draw(rules: GridRules) -> str:
    return draw_pieces(rules, dict(rules.placed) or _sample(rules), with_arrows=True)


def draw_pieces(rules: GridRules, pieces: dict[int, int], with_arrows: bool = False) -> str:
    layout = Layout(rules.grid, look_of(rules))
    lit = [layout.tile(space, svg.GOLD) for space in sorted(rules.won(pieces)[1])]
    shapes = [*_edges(rules, layout), *layout.board(), *lit, *layout.contents(pieces, rules.locked)]
    return svg.document(*layout.size, shapes + (_arrows(rules, layout, pieces) if with_arrows else []))


def _edges(rules: GridRules, layout: Layout) -> list[str]:
    """Each goal is a band: its spaces, in its colour, showing from under the board."""
    reach = 0.17 if rules.grid.hexes else max(layout.size) / 55
    bands = []
    for colour, fill in ((WHITE, svg.WHITE), (BLACK, svg.INK)):
        for side, edge in rules.edges(colour).items():
            tiles = [layout.tile(space, fill, stroke=svg.SEAM, stroke_width=0.03) for space in edge]
            bands.append(svg.moved(reach * _OUTWARDS[side][0], reach * _OUTWARDS[side][1], tiles))
    return bands


def _sample(rules: GridRules) -> dict[int, int]:
    """Black heads for the bottom from the middle of the top, and white answers close by."""
    chance = random.Random(repr(rules))
    (columns, rows, _) = rules.grid.sides
    length = min(rules.line or rows, rows)
    space = (rows - length) // 2 * columns + min(columns * (2 + rules.grid.hexes) // 4, columns - 1)
    pieces = {}
    forwards = rules.ways(["forward"] if rules.line else ["forward", "forward-diagonal"], BLACK)
    for _ in range(length):
        if space in rules.open_spaces:
            pieces[space] = BLACK
        space = chance.choice([each for d in forwards if (each := rules.beside(space, d)) >= 0] or [space])
    near = {rules.beside(own, d, distance) for own in pieces for d in rules.directions for distance in (1, 2)}
    free = sorted(near - {-1, *pieces})
    answers = chance.sample(free, min(max(len(pieces) - 1, 0), len(free), _MOST_PIECES))
    return pieces | dict.fromkeys(answers, WHITE)


def _arrows(rules: GridRules, layout: Layout, pieces: dict[int, int]) -> list[str]:
    """The steps of black's freest piece."""

    def steps(space: int) -> list[int]:
        reached = (rules.beside(space, direction) for direction in rules.ways(rules.steps, BLACK))
        return [each for each in reached if each >= 0 and each not in pieces]

    own = [space for space, colour in pieces.items() if colour == BLACK]
    columns = rules.grid.sides[0]
    best = sorted(own, key=lambda space: (-len(steps(space)), abs(space % columns - columns // 2)))[:1]
    return [layout.arrow(space, each) for space in best for each in steps(space)]
