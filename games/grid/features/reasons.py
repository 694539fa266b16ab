"""A move's features in a player's words."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from games.features import Features, empty_row, visit_move
from games.geometry import moves
from games.grid import engine
from games.grid.bits import unpacked
from games.grid.features import patterns, rows
from games.grid.features import tables as t
from games.grid.layout import COLOUR_NAMES
from games.grid.rules import GridRules
from games.interface import Reason

_OUTCOMES = ("loses the match", "draws the match", "wins the match")
# For each measure: what it counts, in the singular, and what is said of so many.
_WORDS = {
    t.PIECES: ("piece", "{}"),
    t.MOVES: ("move", "{}"),
    t.WINNING: ("space", "{} to win on"),
    t.ATTACKED: ("piece", "{} under attack"),
    t.HANGING: ("piece", "{} with more attackers than defenders"),
    t.MOBILE: ("piece", "{} that can move"),
    t.FRONTIER: ("piece", "{} beside an empty space"),
    t.OPENINGS: ("empty space", "{} beside opposing pieces"),
    t.STABLE: ("piece", "{} that cannot be flipped"),
    t.CORNERS: ("corner", "{} to take"),
    t.EXPOSED: ("piece", "{} beside an empty corner"),
    t.SAFE_MOVES: ("move", "{} away from the empty corners"),
    t.WAY: ("piece", "{} short of a chain"),
    t.SURE_WAY: ("piece", "{} short of a chain if each best link is blocked"),
    t.KEY_SPACES: ("space", "{} on its surest way across"),
    t.FRONT: ("row", "{} to go"),
    t.SAFE_FRONT: ("row", "{} to go for a piece that is safe"),
    t.SAFE_STEP: ("row", "{} to go after a safe step"),
    t.RUNNER: ("obstacle", "{} for its freest piece, counting rows and defenders"),
    t.LACKING_ONE: ("row", "{} one piece short of a line"),
    t.LACKING_TWO: ("row", "{} two pieces short of a line"),
    t.LACKING_THREE: ("row", "{} three pieces short of a line"),
}
_PARITIES = ("leaves an odd number of empty spaces", "leaves an odd number of replies")
_MARKED_BY = {t.WAY: t.KEY_SPACES, t.SURE_WAY: t.KEY_SPACES}
_UNMARKED = (t.PIECES, t.PARITY)


def reasons(
    rules: GridRules, workspace: rows.Workspace, state: np.ndarray, move: int, features: Mapping[int, float]
) -> Iterator[Reason]:
    work, record = workspace.work, workspace.features[0]
    visit_move(Features.of(workspace), state, move, empty_row(t.max_row(record)))
    thermometers: dict[tuple[int, int], list[int]] = {}
    for feature in features:
        if feature < t.FIRST_MEASURE:
            yield Reason(_OUTCOMES[feature], [feature])
        elif feature < t.FIRST_PATTERN:
            place = (feature - t.FIRST_MEASURE) % t.STAGE_MARKS // t.MARKS
            thermometers.setdefault(divmod(place, t.COLUMNS), []).append(feature)
        elif feature >= record["first_position"]:
            yield Reason("leads to this very position", [feature])
    for (measure, column), marks in thermometers.items():
        side = int(column == t.THEIRS)
        marked = work[0]["spaces"][_MARKED_BY.get(measure, measure)]
        spaces = [] if measure in _UNMARKED else unpacked(marked[side].tolist())
        if words := _measured(work[0], measure, column):
            yield Reason(words, marks, [*map(rules.grid.name, spaces)])
    if move < moves.PASS:
        yield from _shapes(rules, record, state, work[0], move, features)


def _measured(work: Any, measure: int, column: int) -> str:
    """Empty for a count of nothing: the absence of something is no reason for a move."""
    if measure == t.PARITY:
        return _PARITIES[column]
    (own, theirs) = work["counts"][measure].tolist()
    (noun, words) = _WORDS[measure]
    count = (own, theirs, own - theirs, theirs - own)[column]
    if not count:
        return ""
    who, other = (COLOUR_NAMES[work["colour"] ^ (column == t.THEIRS) ^ side] for side in (0, 1))
    so_many = f"{count} {('', '', 'more ', 'fewer ')[column]}{noun}{'s' if count != 1 else ''}"
    return f"leaves {who} {words.format(so_many)}" + (f" than {other}" if column >= t.AHEAD else "")


def _shapes(
    rules: GridRules, record: Any, state: np.ndarray, work: Any, move: int, features: Mapping[int, float]
) -> Iterator[Reason]:
    """The patterns of the windows that the move changes, by their kind."""
    before, after = engine.pieces_in(state), engine.pieces_in(work["state"][: len(state)])
    colour = int(work["colour"])
    space = move % moves.MAX_SPACES
    starts = record["crossing_start"]
    changed = sorted(each for each in before.keys() | after.keys() if before.get(each) != after.get(each))
    codes = np.zeros(record["windows"], np.int64)
    for each, own in after.items():
        crossings = record["crossings"][starts[each] : starts[each + 1]]
        codes[crossings[:, 0]] += crossings[:, 1 + colour] * (1 if own == colour else 2)
    # All of a move's patterns are of one stage, so a number within the stage tells them apart.
    unclaimed = {
        (feature - t.FIRST_PATTERN) % record["patterns"]: feature
        for feature in features
        if t.FIRST_PATTERN <= feature < record["first_position"]
    }
    name = rules.grid.name(space)
    captured = [each for each in changed if each != space and each in after]
    groups = (
        (patterns.SPACE, [space], f"puts a piece {_whereabouts(rules, space)}"),
        (patterns.SPACE, captured, f"flips {len(captured)} piece{'s' if len(captured) != 1 else ''}"),
        (patterns.BLOCK, changed, f"changes the shape around {name}"),
        (patterns.RUN, changed, f"changes the rows through {name}"),
    )
    for kind, spaces, words in groups:
        windows = {w for each in spaces for w in record["crossings"][starts[each] : starts[each + 1], 0].tolist()}
        readings = [(*record["readings"][colour, w], codes[w]) for w in windows if record["window_kinds"][w] == kind]
        numbers = {(first + record["numberings"][place + code]) % t.MAX_PATTERNS for first, place, code in readings}
        if claimed := [unclaimed.pop(number) for number in sorted(numbers) if number in unclaimed]:
            yield Reason(words, claimed, [*map(rules.grid.name, spaces)])


def _whereabouts(rules: GridRules, space: int) -> str:
    inwards = sorted(
        min(place, side - 1 - place)
        for place, side in zip(rules.grid.points[space][:2], rules.grid.sides, strict=False)
    )
    if inwards[1] <= 1:
        return "in a corner" if inwards[1] == 0 else "beside a corner"
    return ("on an edge", "one space in from an edge", "towards the middle")[min(inwards[0], 2)]
