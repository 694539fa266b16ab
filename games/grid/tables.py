"""The tables that the kernels of a grid game read, built once for each rule set.

They are NumPy records of a fixed layout, which kernels hand to one another as a single pointer.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from common.compiled import inlined
from games.geometry.moves import MAX_SPACES, STEP
from games.geometry.spaces import MAX_SIDE
from games.grid import layout
from games.grid.bits import Pointer, at, packed, window
from games.grid.layout import BLACK, DIRECTIONS, SPACES, WHITE, WORDS
from games.grid.rules import GridRules

Record = Any
LOW, HIGH, SHIFT, MASK = range(4)  # a row of `looks`: a `window` on a set, and the spaces that have such a neighbour
_SCALARS = (
    *("stepping", "capture", "must_capture", "goal", "line", "stuck_loses", "step_limit"),
    "words",  # in each set of spaces on this board
    "directions",
    "longest_run",  # of pieces that can be flipped
    "ways",  # the directions in which a piece can move; placing counts as one way
    "move_scale",  # a move is its destination times this, plus its `move_base`
)
RULES = np.dtype(
    [
        *((name, np.int64) for name in _SCALARS),
        ("spaces", np.int64, WORDS),  # those that are not locked
        ("edges", np.int64, (2, 2, WORDS)),  # [colour]: its two sides, or its far row twice
        ("way_directions", np.int64, 8),  # black's; white's are their opposites
        ("onto_empty", np.int64, 8),  # [way]: all bits set if it is one of the steps
        ("onto_piece", np.int64, 8),  # [way]: all bits set if it covers
        ("move_base", np.int64, (2, 8)),  # [colour, way]
        ("looks", np.int64, (MAX_SIDE + 1, WORDS, 8, 4)),  # [distance, word, direction]
        ("neighbours", np.int16, (SPACES, 8)),  # -1 off the board, or locked
        ("touching", np.int64, (WORDS, SPACES)),  # [word, space]: its neighbours as a set
    ],
    align=True,
)


class Tables(NamedTuple):
    rules: Annotated[np.ndarray, RULES, 1]  # one record


def build(rules: GridRules) -> np.ndarray:
    built = np.zeros(1, RULES)
    (columns, rows, _) = rules.grid.sides
    record = built[0]
    words = -(-rules.grid.spaces // 64)
    ways = rules.ways((*rules.steps, *rules.capture_steps), BLACK)
    stepping = rules.action == "step"
    scalars = {
        "stepping": stepping,
        "capture": layout.CAPTURES.index(rules.capture),
        "must_capture": rules.must_capture,
        "goal": layout.GOALS.index(rules.goal),
        "line": rules.line or 0,
        "stuck_loses": rules.stuck_loses,
        "step_limit": rules.step_limit,
        "words": words,
        "directions": len(rules.directions),
        "longest_run": max(columns, rows) - 2,
        "ways": len(ways) or 1,
        "move_scale": 1 + MAX_SPACES if stepping else 1,
    }
    for name in _SCALARS:
        record[name] = scalars[name]
    record["spaces"] = packed(rules.open_spaces)
    offsets = [x + y * columns for x, y in DIRECTIONS]
    for colour in (BLACK, WHITE):
        record["edges"][colour] = [*map(packed, rules.edges(colour).values())] or 0
        record["move_base"][colour, : len(ways)] = [(STEP - offsets[d ^ colour]) * MAX_SPACES for d in ways]
    record["way_directions"][: len(ways)] = ways
    for field, names in (("onto_empty", rules.steps), ("onto_piece", rules.capture_steps)):
        record[field][: len(ways)] = [-(d in rules.ways(names, BLACK)) for d in ways]
    for space in rules.open_spaces:
        record["neighbours"][space, rules.directions] = beside = [rules.beside(space, d) for d in rules.directions]
        record["touching"][:, space] = packed(each for each in beside if each >= 0)
    for d in rules.directions:
        reached = {space: space for space in rules.open_spaces}
        onwards = record["neighbours"][:, d].tolist()
        for distance in range(max(columns, rows)):
            low, shift = divmod(64 * np.arange(words) + distance * offsets[d], 64)
            record["looks"][distance, :words, d] = np.c_[low % words, (low + 1) % words, shift, packed(reached)[:words]]
            reached = {space: onwards[end] for space, end in reached.items() if onwards[end] >= 0}
    return built


@inlined
def every_word(rules: Record) -> range:
    """The mask tells the compiler that loops over these are too short to vectorise, which would only slow them."""
    return range(rules.words & 7)


@inlined
def every_direction(rules: Record) -> range:
    return range(rules.directions & 15)


@inlined
def look_at(rules: Record, word: int, direction: int, distance: int) -> Pointer:
    return at(rules.looks, ((distance * WORDS + word) * 8 + direction) * 4)


@inlined
def look(rules: Record, spaces: Pointer, word: int, direction: int, distance: int) -> int:
    """The spaces in one word from which one of `spaces` lies so far along a direction, with no lock between."""
    how = look_at(rules, word, direction, distance)
    return window(spaces[how[HIGH]], spaces[how[LOW]], how[SHIFT]) & how[MASK]


@inlined
def edge(rules: Record, colour: int, which: int) -> Pointer:
    return at(rules.edges, (2 * colour + which) * WORDS)
