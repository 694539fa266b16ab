"""The tables that the kernels of a line game read, built once for each rule set."""

import itertools
import math
from collections.abc import Iterable, Iterator
from typing import Annotated, NamedTuple

import numpy as np

from common.compiled import Reals, Wholes, Wholes2D
from common.seeds import derive
from games.geometry.spaces import Grid
from games.line import layout
from games.line.rules import LineRules

# Feature sizes, compiled into kernels.
THERMOMETER = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 19, 24, 32, 48, 72)  # a count lights each mark that it reaches
THREAT_COUNTERS = 3  # a side's winning spaces: playable now; higher up a stack, on its own rows; on the other rows
MAX_PATTERNS = 32_749  # a prime: more patterns than this share features
POSITIONS = 1 << 14
PRESSURE, LOWEST, BALANCE, GAPS, PIECE_SPACES = 0, 53, 197, 845, 1133  # where each group of `games.line.stacks` begins
ROW_MARKS = 8  # features for each measure of the longest rows

# The learning rate is fixed, so a feature's value sets how fast its weight moves. Lone pieces, windows far from a line
# and the hundreds of patterns of a large board mostly tell one match from another; at full value they drown the rest.
THREAT_VALUE, COUNT_VALUE, LONE_VALUE, FAINT_VALUE = 1 / 2, 1 / 4, 1 / 16, 1 / 64

# A board that fits one number is also kept as bitboards. A space's row of `Tables.masks` holds the next space above
# it that is not locked, or -1; the bits of those from it upwards; the bits of each window through it; and for each
# step from it, the move, the bits that matter to it, and which of those must be taken. On a larger board, only ABOVE.
BITS, MASKS_AT_ONCE = 64, 4
ABOVE, STACK, WINDOW_MASKS = range(3)
STEP_MOVE, STEP_MATTERS, STEP_TAKEN, STEP_COLUMNS = range(4)


class Tables(NamedTuple):
    """A rule set for the kernels. Its layout is stated field by field; `s` is a space and `w` a window."""

    players: int
    spaces: int
    floor: int  # the number of stacks; on squares every space is a stack of one
    colours: int
    colour_count: int
    line: int  # 0 without a line rule
    line_wins: bool
    line_directions: int  # how many pairs of `neighbours` a line may follow
    movement: int
    pieces_a_turn: int
    stalemate: int
    neighbours: Wholes2D  # [s, 2d] and [s, 2d + 1]: one step along direction d and against it; -1 off the board
    leaps: Wholes2D  # [s, i]: a knight's leap away; -1 off the board
    races_to_a_line: bool
    masks: Wholes2D  # [s]: see above
    step_masks: int  # the column where the steps begin; 0 on a board that is too large for bitboards
    strides: Wholes2D  # [d]: how far a step along direction d shifts a bit up, and the bits that can take that step

    sides: int  # the colours that features tell apart: one a seat if they are assigned, else one
    windows: Wholes2D  # [w, i]: the spaces of each run that could become a line
    crossing_start: Wholes  # [s]: where that space's rows of `crossings` begin
    crossings: Wholes2D  # a row for each window through a space: w, the space's bit in it, its bit read backwards
    pattern_start: Wholes  # [w]: the first pattern of the windows that are symmetric to w
    keys: Annotated[np.ndarray, np.int64, 3]  # [s, occupant, symmetry]: Zobrist keys; the last occupant is a lock
    space_classes: Wholes  # [s]: the first of the spaces that are symmetric to it
    incremental: bool  # whether a placement's features are written as changes to the turn's
    book_pieces: int  # positions with more pieces are too many to remember one by one

    counter_values: Reals  # for each side: open windows by fill, then the THREAT_COUNTERS
    pattern_value: float
    row_features: int  # where each later group of features begins
    pattern_features: int
    position_features: int
    stack_features: int  # 0 in a game without them
    feature_count: int


def build(rules: LineRules) -> Tables:
    grid = rules.grid
    length = rules.line or max(2, min(3, max(grid.sides)))
    sides = rules.players if rules.colours == "assigned" else 1
    symmetries = _symmetries(grid, rules.locked)
    windows, orbits, reversible = _oriented(grid.windows(length, rules.diagonals), symmetries)
    crossings = sorted(
        (space, w, 1 << i, 1 << (length - 1 - i if reversible[w] else i))
        for w, window in enumerate(windows)
        for i, space in enumerate(window)
    )
    fill_values = [
        FAINT_VALUE if length - fill > 2 else LONE_VALUE if fill == 1 else COUNT_VALUE for fill in range(1, length)
    ]
    counter_values = (fill_values + [THREAT_VALUE] * THREAT_COUNTERS) * sides
    row_features = 1 + 2 * len(counter_values) * len(THERMOMETER)
    pattern_features = row_features + (sides + 2) * ROW_MARKS
    patterns = ((max(orbits, default=0) + 1) * sides) << length
    position_features = pattern_features + min(patterns, MAX_PATTERNS)
    stack_features = 0
    feature_count = position_features + POSITIONS
    if rules.races_on_stacks:
        stack_features = feature_count
        feature_count += PIECE_SPACES + 4 * grid.spaces
    # On stacks, where a shape lies decides who gets to finish it, so patterns count for more.
    full_value, few_windows = (256, 70) if rules.races_on_stacks else (48, 20)
    steps = [(d, times) for d in grid.directions(diagonals=True) for times in (1, -1)]
    leaps = [(d, 1) for d in itertools.product(range(-2, 3), repeat=3) if sorted(map(abs, d)) == [0, 1, 2]]
    occupants = range(len(layout.COLOUR_NAMES) + 1)
    keys = np.array([[derive(0, "key", s, occupant) >> 1 for occupant in occupants] for s in range(grid.spaces)])
    neighbours, leaped = _reached(grid, steps), _reached(grid, leaps if rules.movement == "linear-or-knight" else [])
    masks, step_masks = _masks(rules, neighbours.tolist(), leaped.tolist())
    return Tables(
        players=rules.players,
        spaces=grid.spaces,
        floor=grid.floor if grid.stacks else grid.spaces,
        colours=layout.COLOURS.index(rules.colours),
        colour_count=len(rules.reserve),
        line=rules.line or 0,
        line_wins=rules.line_outcome == "wins",
        line_directions=len(grid.directions(rules.diagonals)),
        movement=layout.MOVEMENTS.index(rules.movement),
        pieces_a_turn=rules.pieces_a_turn,
        stalemate=layout.STALEMATES.index(rules.stalemate),
        neighbours=neighbours,
        leaps=leaped,
        races_to_a_line=rules.races_to_a_line,
        masks=masks,
        step_masks=step_masks,
        strides=_strides(neighbours[:, : 2 * len(grid.directions(rules.diagonals)) if step_masks else 0]),
        sides=sides,
        windows=np.array(windows, np.int64).reshape(-1, length),
        crossing_start=np.searchsorted([space for space, *_ in crossings], np.arange(grid.spaces + 1)),
        crossings=np.array([crossing[1:] for crossing in crossings], np.int64).reshape(-1, 3),
        pattern_start=(np.array(orbits, np.int64) * sides) << length,
        keys=np.ascontiguousarray(keys[np.array(symmetries)].transpose(1, 2, 0), np.int64),
        space_classes=np.array(symmetries, np.int64).min(axis=0),
        incremental=not rules.counts_rows,
        book_pieces=_book_pieces(rules, len(symmetries)),
        counter_values=np.array(counter_values),
        pattern_value=max(1, round(full_value * min(1, few_windows / max(len(windows), 1)))) / 1024,
        row_features=row_features,
        pattern_features=pattern_features,
        position_features=position_features,
        stack_features=stack_features,
        feature_count=feature_count,
    )


def _reached(grid: Grid, steps: list[tuple[tuple[int, ...], int]]) -> np.ndarray:
    return np.array([[grid.shifted(space, *step) for step in steps] for space in range(grid.spaces)], np.int64)


def _bits(spaces: Iterable[int]) -> int:
    """As the signed number that has these bits."""
    return sum(-(1 << space) if space == BITS - 1 else 1 << space for space in set(spaces))


def _masks(rules: LineRules, neighbours: list[list[int]], leaps: list[list[int]]) -> tuple[np.ndarray, int]:
    """`Tables.masks` and `step_masks`. Rows are padded to one length, which spares a mispredicted branch a move."""
    grid = rules.grid
    locked = set(rules.locked)
    spaces = range(grid.spaces)
    floor = grid.floor if grid.stacks else grid.spaces
    stacks = [[each for each in spaces[space % floor :: floor] if each not in locked] for space in spaces]
    above = [next((each for each in stacks[space] if each > space), -1) for space in spaces]
    if grid.spaces > BITS:
        return np.array(above, np.int64)[:, None].copy(), 0
    windows = (
        [each for each in grid.windows(rules.line, rules.diagonals) if locked.isdisjoint(each)] if rules.line else []
    )
    through = [[_bits(window) for window in windows if space in window] for space in spaces]
    steps = [[*_steps_from(rules, space, stacks, neighbours, leaps)] for space in spaces]
    window_count = math.ceil(max(map(len, through)) / MASKS_AT_ONCE) * MASKS_AT_ONCE
    step_count = max(map(len, steps))
    rows = [
        [
            above[space],
            _bits(each for each in stacks[space] if each >= space),
            *through[space] + [-1] * (window_count - len(through[space])),
            *itertools.chain(*steps[space] + [(0, 0, 1)] * (step_count - len(steps[space]))),
        ]
        for space in spaces
    ]
    return np.array(rows, np.int64), WINDOW_MASKS + window_count


def _steps_from(
    rules: LineRules, source: int, stacks: list[list[int]], neighbours: list[list[int]], leaps: list[list[int]]
) -> Iterator[tuple[int, int, int]]:
    """Every step that a piece might make, in the order in which the engine lists them."""
    paths: list[list[int]] = []
    for way, space in enumerate(neighbours[source] if rules.movement != "none" else ()):
        path: list[int] = []
        while space >= 0 and not (path and rules.movement == "adjacent"):
            paths.append(path := [*path, space])
            space = neighbours[space][way]
    covering = [each for each in stacks[source] if each > source]
    for path in paths + [[space] for space in leaps[source] if space >= 0]:
        if set(rules.locked).isdisjoint(path) and path[-1] not in stacks[source]:
            support = [each for each in stacks[path[-1]] if each < path[-1]][-1:]
            yield (
                (layout.STEP + source) * layout.MAX_SPACES + path[-1],
                _bits(path + covering + support),
                _bits(support),
            )


def _strides(neighbours: np.ndarray) -> np.ndarray:
    found = []
    for way in neighbours.T.tolist():
        if rising := [space for space, other in enumerate(way) if other > space]:
            found.append((way[rising[0]] - rising[0], _bits(rising)))
    return np.array(found, np.int64).reshape(-1, 2)


def _symmetries(grid: Grid, locked: tuple[int, ...]) -> list[tuple[int, ...]]:
    """Each turn or flip that leaves the board as it is, as the space that each space goes to."""
    points, sides = np.array(grid.points), np.array(grid.sides)
    found = set()
    for axes, flips in itertools.product(itertools.permutations(range(3)), itertools.product((0, 1), repeat=3)):
        if tuple(sides[list(axes)]) != grid.sides or (grid.stacks and (axes[2] != 2 or flips[2])):
            continue
        moved = np.where(flips, sides - 1 - points[:, axes], points[:, axes])
        image = tuple((moved @ (1, sides[0], grid.floor)).tolist())
        if sorted(image[space] for space in locked) == list(locked):
            found.add(image)
    return sorted(found)


def _oriented(
    windows: list[tuple[int, ...]], symmetries: list[tuple[int, ...]]
) -> tuple[list[tuple[int, ...]], list[int], list[bool]]:
    """The windows, turned so that symmetric ones read alike; the class of each; whether it is its own mirror image."""
    turned = []
    orbits = []
    reversible = []
    classes: dict[tuple[int, ...], int] = {}
    for window in windows:
        images = [tuple(image[space] for space in window) for image in symmetries]
        forwards, backwards = min(images), min(image[::-1] for image in images)
        turned.append(window if forwards <= backwards else window[::-1])
        orbits.append(classes.setdefault(min(forwards, backwards), len(classes)))
        reversible.append(forwards == backwards)
    return turned, orbits, reversible


def _book_pieces(rules: LineRules, symmetries: int) -> int:
    """The most pieces on the board for which the positions so far roughly fit the position features."""
    free = rules.grid.spaces - len(rules.locked)
    colours = len(rules.reserve)
    positions = 0.0
    for pieces in range(1, min(free - len(rules.placed), sum(rules.reserve)) + 1):
        shapes = math.comb(free, pieces)
        if rules.grid.stacks:
            shapes = min(shapes, math.comb(rules.grid.floor + pieces - 1, pieces))
        colourings = colours**pieces
        if rules.colours == "assigned":
            shares = [(pieces + colour) // colours for colour in range(colours)]
            colourings = math.factorial(pieces) // math.prod(map(math.factorial, shares))
        positions += shapes * colourings / symmetries
        if positions > 2 * POSITIONS:
            return len(rules.placed) + pieces - 1
    return rules.grid.spaces
