"""The windows whose contents are features, and which of them are alike under a game's symmetries."""

import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from games.grid.layout import BLACK, DIRECTIONS, WHITE
from games.grid.rules import GridRules

SPACE, BLOCK, RUN = range(3)
_SIDE_RUN = 6
Window = tuple[int, ...]
Orders = tuple[tuple[int, ...], ...]


class Symmetry(NamedTuple):
    spaces: list[int]  # where each goes
    swaps_colours: int


class Reading(NamedTuple):
    """How one colour reads a window. Its code has a digit in base 3 for each space: empty, its own, the other's."""

    spaces: Window  # from the lowest digit
    like: tuple[int, Window]  # the colour and the window that stand for all that are symmetric to it
    orders: Orders  # the orders of its digits that mean the same


def windows(rules: GridRules) -> dict[Window, int]:
    """Each window's kind. Runs are longer where rows decide things, and longest along the sides, where flips last."""
    grid = rules.grid
    along_rows = rules.capture == "flip" or rules.goal == "line"
    corners = [((1, 0), (0, 1)), ((1, 0), (-1, 1)), ((0, 1), (-1, 1))][: 3 if grid.hexes else 1]
    blocks = [
        [grid.space_at((x + i * a[0] + j * b[0], y + i * a[1] + j * b[1], 0)) for i in (0, 1) for j in (0, 1)]
        for a, b in corners
        for x, y, _ in grid.points
    ]
    runs = grid.windows(4 if along_rows else 3, diagonals=along_rows or grid.hexes)
    if rules.capture == "flip":
        outermost = [(axis, place) for axis in (0, 1) for place in (0, grid.sides[axis] - 1)]
        long_runs = grid.windows(_SIDE_RUN, diagonals=False)
        runs += [
            run for run in long_runs for axis, place in outermost if {grid.points[s][axis] for s in run} == {place}
        ]
    found: dict[Window, int] = {(space,): SPACE for space in sorted(rules.open_spaces)}
    for kind, shapes in ((BLOCK, blocks), (RUN, runs)):
        for shape in shapes:
            if -1 not in shape and (spaces := rules.open_spaces.intersection(shape)):
                found.setdefault(tuple(sorted(spaces)), kind)
    return found


def symmetries(rules: GridRules) -> Iterator[Symmetry]:
    """Each turn or flip of the board that leaves the rules as they are, if need be with the colours exchanged."""
    grid = rules.grid
    points = np.array(rules.grid.points)[:, :2]
    for axes, signs in itertools.product(([0, 1], [1, 0]), itertools.product((1, -1), repeat=2)):
        if grid.sides[axes[0]] != grid.sides[0]:
            continue
        spaces = (
            (points[:, axes] * signs + (np.array(grid.sides[:2]) - 1) * (np.array(signs) < 0)) @ (1, grid.sides[0])
        ).tolist()
        directions = [DIRECTIONS.index(tuple(each)) for each in (np.array(DIRECTIONS)[:, axes] * signs).tolist()]
        moved = [_parts(rules, colour, spaces, directions) for colour in (BLACK, WHITE)]
        unmoved = [_parts(rules, colour, [*range(grid.spaces)], [*range(8)]) for colour in (BLACK, WHITE)]
        yield from (Symmetry(spaces, swaps) for swaps in (0, 1) if moved == unmoved[:: 1 - 2 * swaps])


def _parts(rules: GridRules, colour: int, spaces: list[int], directions: list[int]) -> tuple[object, ...]:
    """All of a colour's rules that depend on where things lie, once spaces and directions have been moved."""
    ways = rules.directions, rules.ways(rules.steps, colour), rules.ways(rules.capture_steps, colour)
    edges = {frozenset(spaces[space] for space in edge) for edge in rules.edges(colour).values()}
    return [{directions[d] for d in each} for each in ways], edges, {spaces[space] for space in rules.locked}


def reading(window: Window, colour: int, symmetries: list[Symmetry]) -> Reading:
    images = [(colour ^ swaps, tuple(sorted(spaces[space] for space in window))) for spaces, swaps in symmetries]
    like = min(images)
    turned = [
        tuple(sorted(window, key=symmetry.spaces.__getitem__))
        for symmetry, image in zip(symmetries, images, strict=True)
        if image == like
    ]
    return Reading(turned[0], like, tuple(sorted({tuple(map(turned[0].index, each)) for each in turned})))


@functools.cache
def numbering(orders: Orders) -> np.ndarray:
    """A number for each code of a window, from 0 without gaps. Codes that mean the same have the same number."""
    powers = 3 ** np.arange(len(orders[0]))
    digits = np.arange(3 * powers[-1])[:, None] // powers % 3
    return np.unique(np.min([digits[:, order] @ powers for order in orders], axis=0), return_inverse=True)[1]
