"""Which features a rule set has, where they lie, and their values."""

from typing import Any

import numpy as np

from games.grid.bits import packed
from games.grid.features import patterns
from games.grid.layout import BLACK, SPACES, WHITE, WORDS
from games.grid.rules import GridRules

# The measures. `games.grid.features.measures` says what each counts.
PIECES, MOVES, WINNING, PARITY, ATTACKED, HANGING, MOBILE = range(7)
FRONTIER, OPENINGS, STABLE, CORNERS, EXPOSED, SAFE_MOVES = range(7, 13)
WAY, SURE_WAY, KEY_SPACES = range(13, 16)
FRONT, SAFE_FRONT, SAFE_STEP, RUNNER = range(16, 20)
LACKING_ONE, LACKING_TWO, LACKING_THREE, MEASURES = range(20, 24)

OWN, THEIRS, AHEAD, BEHIND, COLUMNS = range(5)  # a measure's thermometers
THERMOMETER = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 19, 24, 32)  # a count lights each mark that it reaches
MARKS = len(THERMOMETER)
STAGES = 4
FIRST_MEASURE = 3  # after one feature for each outcome
STAGE_MARKS = MEASURES * COLUMNS * MARKS
FIRST_PATTERN = FIRST_MEASURE + STAGES * STAGE_MARKS
MAX_PATTERNS = 8_191  # in a stage; a prime, since more patterns than this share features
POSITIONS = 1 << 13
MAX_WINDOWS = 8 * SPACES

# The learning rate is fixed, so a feature's value sets how fast its weight moves. Patterns are many, and mostly tell
# one match from another; at full value they would drown the rest.
OUTCOME_VALUE, POSITION_VALUE = 2.0, 0.5
DECISIVE, STRONG, FAIR, FAINT = 1, 1 / 4, 1 / 8, 1 / 16
PATTERN_VALUES = {patterns.SPACE: 1 / 16, patterns.BLOCK: 1 / 32, patterns.RUN: 1 / 32}  # on up to 64 spaces

_SCALARS = (
    "count",  # of features
    "measure_count",
    "measure_stride",  # from one stage's marks to the next's; 0 if all stages share them
    "stages",
    "patterns",  # in a stage
    "windows",
    "first_position",
    "remembers_all",  # whether every position has a feature
    "corner_count",
    "no_way",  # stands for the length of a way that is cut off
)
FEATURES = np.dtype(
    [
        *((name, np.int64) for name in _SCALARS),
        ("measures", np.int64, MEASURES),  # those that this game has
        ("mark_values", np.float64, (MEASURES, COLUMNS)),
        ("stage", np.int8, SPACES + 1),  # by the number of pieces
        ("rows_left", np.int8, (2, SPACES)),  # [colour, space]
        ("ahead", np.int64, (2, SPACES, WORDS)),  # [colour, space]: the widening cone between it and the far row
        ("walls", np.int64, (4, WORDS)),  # [direction // 2]: the spaces with no neighbour along it or against it
        ("corners", np.int64, WORDS),  # the spaces on which no piece can be flipped
        ("corner_list", np.int16, SPACES),
        ("crossing_start", np.int32, SPACES + 1),  # [space]: where its rows of `crossings` begin
        ("crossings", np.int16, (4 * MAX_WINDOWS, 3)),  # a window through a space; its digit's weight by colour
        ("window_kinds", np.int8, MAX_WINDOWS),
        ("window_values", np.float64, MAX_WINDOWS),
        ("readings", np.int32, (2, MAX_WINDOWS, 2)),  # [colour, window]: its first pattern; its place in `numberings`
        ("numberings", np.int16, 1 << 15),
    ],
    align=True,
)


def measure_values(rules: GridRules) -> dict[int, tuple[float, float]]:
    """The measures that follow from a game's parts, with the value of a side's marks and that of a lead's."""
    flips = rules.capture == "flip"
    covers = rules.capture == "cover"
    placing = rules.action == "place"
    groups: tuple[tuple[object, dict[int, tuple[float, float]]], ...] = (
        (flips or covers, {PIECES: (0, FAIR if flips else STRONG)}),
        (not placing, {MOVES: (0, FAINT)}),
        (rules.must_capture or rules.goal == "last-move", {MOVES: (FAIR, FAIR)}),
        (rules.goal in ("most", "last-move"), {PARITY: (STRONG, 0)}),
        (rules.goal not in ("most", "last-move"), {WINNING: (DECISIVE, 0)}),
        (covers, {ATTACKED: (FAIR, 0), HANGING: (STRONG, 0)}),
        (not placing and rules.goal == "last-move", {MOBILE: (FAIR, STRONG)}),
        (flips, {FRONTIER: (0, FAIR), OPENINGS: (0, FAIR), STABLE: (FAIR, FAIR), CORNERS: (STRONG, 0)}),
        (flips, {EXPOSED: (STRONG, 0), SAFE_MOVES: (FAIR, FAIR)}),
        (rules.goal == "connect", {WAY: (FAIR, STRONG), SURE_WAY: (FAIR, STRONG), KEY_SPACES: (FAIR, 0)}),
        (rules.goal == "reach", {FRONT: (FAIR, FAIR), SAFE_STEP: (STRONG, 0), RUNNER: (FAIR, FAIR)}),
        (rules.goal == "reach" and covers, {SAFE_FRONT: (STRONG, 0)}),
        (rules.line, {LACKING_ONE: (STRONG, 0), LACKING_TWO: (FAIR, FAIR), LACKING_THREE: (0, FAINT)}),
    )
    return {measure: values for applies, group in groups if applies for measure, values in group.items()}


def build(rules: GridRules) -> np.ndarray:
    built = np.zeros(1, FEATURES)
    record = built[0]
    values = measure_values(rules)
    record["measure_count"] = len(values)
    record["measures"][: len(values)] = [*values]
    for measure, (of_side, of_lead) in values.items():
        record["mark_values"][measure] = of_side, of_side, of_lead, of_lead
    _add_stages(rules, record)
    _add_geometry(rules, record)
    _add_patterns(rules, record)
    record["first_position"] = FIRST_PATTERN + record["stages"] * record["patterns"]
    record["remembers_all"] = len(rules.open_spaces) <= 16
    record["count"] = record["first_position"] + (POSITIONS if rules.swap or record["remembers_all"] else 0)
    return built


def max_row(record: Any) -> int:
    """A move may take away each window's pattern and add another."""
    return int(2 * record["windows"] + COLUMNS * MARKS * record["measure_count"] + 3)


def _add_stages(rules: GridRules, record: Any) -> None:
    """A match goes on as the board fills or empties. Where pieces are counted at the end, all depends on how soon."""
    stages = STAGES if rules.goal == "most" else 2
    last = len(rules.open_spaces) if rules.action == "place" else len(rules.placed) // 3
    progress = np.abs(np.arange(SPACES + 1) - len(rules.placed)) / abs(last - len(rules.placed))
    record["stage"] = np.minimum(progress * stages, stages - 1)
    record["stages"] = stages
    record["measure_stride"] = STAGE_MARKS if rules.goal == "most" else 0


def _add_geometry(rules: GridRules, record: Any) -> None:
    spaces = sorted(rules.open_spaces)
    walls = [{s for s in spaces if min(rules.beside(s, d), rules.beside(s, d + 1)) < 0} for d in rules.directions[::2]]
    corners = sorted(set.intersection(*walls))
    record["walls"][: len(walls)] = [*map(packed, walls)]
    record["corners"] = packed(corners)
    record["corner_count"] = len(corners)
    record["corner_list"][: len(corners)] = corners
    record["no_way"] = max(rules.grid.sides) + 4
    for colour in (BLACK, WHITE) if rules.goal == "reach" else ():
        forwards = rules.ways(("forward", "forward-diagonal"), colour)
        for space in sorted(spaces, key=lambda space: rules.rows_left(space, colour)):
            record["rows_left"][colour, space] = rules.rows_left(space, colour)
            for onward in {rules.beside(space, d) for d in forwards} - {-1}:
                record["ahead"][colour, space] |= record["ahead"][colour, onward] | packed([onward])


def _add_patterns(rules: GridRules, record: Any) -> None:
    windows = patterns.windows(rules)
    symmetries = [*patterns.symmetries(rules)]
    firsts: dict[object, int] = {}
    places: dict[patterns.Orders, int] = {}
    crossings = []
    count = 0
    used = 0
    for number, window in enumerate(windows):
        readings = [patterns.reading(window, colour, symmetries) for colour in (BLACK, WHITE)]
        crossings += [(space, number, *(3 ** each.spaces.index(space) for each in readings)) for space in window]
        for colour, (_, like, orders) in enumerate(readings):
            numbering = patterns.numbering(orders)
            if orders not in places:
                record["numberings"][used : used + len(numbering)] = numbering
                places[orders] = used
                used = used + len(numbering)
            if like not in firsts:
                firsts[like] = count
                count = count + int(numbering.max()) + 1
            record["readings"][colour, number] = firsts[like] % MAX_PATTERNS, places[orders]
    crossings.sort()
    record["crossing_start"] = np.searchsorted([space for space, *_ in crossings], np.arange(SPACES + 1))
    record["crossings"][: len(crossings)] = [crossing[1:] for crossing in crossings]
    record["windows"] = len(windows)
    record["patterns"] = min(count, MAX_PATTERNS)
    scale = min(1, 64 / len(rules.open_spaces)) ** 0.5
    record["window_kinds"][: len(windows)] = [*windows.values()]
    record["window_values"][: len(windows)] = [round(1024 * scale * PATTERN_VALUES[k]) / 1024 for k in windows.values()]
