"""Writing a position's features, and what each move changes in them."""

from typing import Annotated, NamedTuple

import numpy as np

from common.compiled import inlined, kernel
from games.features import Row
from games.geometry.moves import SWAP
from games.grid.bits import Pointer, at, has, lowest, rest
from games.grid.engine import BOARD, FIRST_MOVE, OPENING, SETS, STEPS, colour_to_move, destinations, held, play
from games.grid.features import tables as t
from games.grid.features.measures import WORK, measure
from games.grid.tables import RULES, Record, every_word
from games.kernel import MOVER, OUTCOMES, OVER

TOP_MARK = t.THERMOMETER[-1]
MARKS_LIT = np.searchsorted(t.THERMOMETER, np.arange(TOP_MARK + 1), side="right")
_TURN, _MOVE, _NONE = (i * t.MEASURES * t.COLUMNS for i in range(3))  # the rows of `lit`


class Workspace(NamedTuple):
    """Each field is an array of one record. After `move_features`, `work` has the position and its measures."""

    rules: Annotated[np.ndarray, RULES, 1]
    features: Annotated[np.ndarray, t.FEATURES, 1]
    work: Annotated[np.ndarray, WORK, 1]


@inlined
def _put(indices: Pointer, values: Pointer, n: int, index: int, value: float) -> int:
    indices[n] = index
    values[n] = value
    return n + 1


@kernel
def _thermometers(
    features: Record, work: Record, before: Pointer, after: Pointer, indices: Pointer, values: Pointer, n: int
) -> int:
    """Write the marks that light up or go out, and note in `after` how many are now lit."""
    first = t.FIRST_MEASURE + work.stage * features.measure_stride
    for i in range(features.measure_count):
        which = at(features.measures, 0)[i]
        own, theirs = at(work.counts, 2 * which)[0], at(work.counts, 2 * which)[1]
        for column in range(t.COLUMNS):
            place = which * t.COLUMNS + column
            if column == t.OWN:
                count = own
            elif column == t.THEIRS:
                count = theirs
            elif column == t.AHEAD:
                count = own - theirs
            else:
                count = theirs - own
            value = at(features.mark_values, 0)[place]
            was = before[place]
            now = MARKS_LIT[min(max(count, 0), TOP_MARK)] if value else 0
            mark = min(was, now)
            after[place] = now
            while mark < max(was, now):
                n = _put(indices, values, n, first + place * t.MARKS + mark, value if now > was else -value)
                mark += 1
    return n


@inlined
def _pattern(features: Record, work: Record, window: int, code: int) -> int:
    reading = at(features.readings, 2 * (work.colour * t.MAX_WINDOWS + window))
    number = reading[0] + at(features.numberings, reading[1])[code]
    if number >= t.MAX_PATTERNS:
        number -= t.MAX_PATTERNS
    return t.FIRST_PATTERN + work.stage * features.patterns + number


@kernel
def _patterns(
    rules: Record, features: Record, work: Record, before: Pointer, codes: Pointer, indices: Pointer, values: Pointer
) -> int:
    """Write the patterns that change from a state, whose windows have these codes, to `work.state`.

    An empty window has no pattern. Afterwards `work.new_codes` has the code of each window that changed.
    """
    after = at(work.state, 0)
    colour = work.colour
    count = 0
    n = 0
    changes, changed = at(work.changes, 0), at(work.changed, 0)
    own, theirs = held(rules, after, colour), held(rules, after, 1 - colour)
    was_own, was_theirs = held(rules, before, colour), held(rules, before, 1 - colour)
    for word in every_word(rules):
        spaces = (own[word] ^ was_own[word]) | (theirs[word] ^ was_theirs[word])
        while spaces:
            space = 64 * word + lowest(spaces)
            spaces = rest(spaces)
            digit = has(own, space) - has(was_own, space) + 2 * (has(theirs, space) - has(was_theirs, space))
            i, end = at(features.crossing_start, space)[0], at(features.crossing_start, space)[1]
            while i < end:
                crossing = at(features.crossings, 3 * i)
                i += 1
                changed[count] = window = crossing[0]
                count += changes[window] == 0
                changes[window] += digit * crossing[1 + colour]
    for i in range(count):
        window = changed[i]
        was = codes[window]
        value = at(features.window_values, 0)[window]
        at(work.new_codes, 0)[window] = now = was + changes[window]
        changes[window] = 0
        n = _put(indices, values, n, _pattern(features, work, window, was), -value) - (was == 0)
        n = _put(indices, values, n, _pattern(features, work, window, now), value) - (now == 0)
    return n


@inlined
def _take(rules: Record, work: Record, state: Pointer) -> None:
    for i in range((BOARD + 2 * rules.words) & 31):
        at(work.state, 0)[i] = state[i]
    work.colour = colour_to_move(state)


@kernel
def _measure_move(rules: Record, features: Record, work: Record, state: Pointer, move: int) -> None:
    _take(rules, work, state)
    work.colour ^= move == SWAP
    measure(rules, features, work, play(rules, at(work.state, 0), move, at(work.sets, SETS)))


@kernel
def _turn(rules: Record, features: Record, work: Record, state: Pointer, indices: Pointer, values: Pointer) -> int:
    _take(rules, work, state)
    measure(rules, features, work, destinations(rules, state, 1 - work.colour, at(work.sets, SETS)))
    work.stage = features.stage[at(work.counts, 2 * t.PIECES)[0] + at(work.counts, 2 * t.PIECES)[1]]
    if rules.step_limit:
        work.stage = max(work.stage, state[STEPS] * features.stages // (rules.step_limit + 1))
    codes, new_codes = at(work.codes, 0), at(work.new_codes, 0)
    for window in range(features.windows):
        new_codes[window] = 0
    n = _patterns(rules, features, work, at(work.no_pieces, 0), at(work.no_codes, 0), indices, values)
    for window in range(features.windows):
        codes[window] = new_codes[window]
    return _thermometers(features, work, at(work.lit, _NONE), at(work.lit, _TURN), indices, values, n)


@kernel
def _key(rules: Record, work: Record) -> int:
    key = np.uint64(work.colour + 2 * at(work.state, 0)[OPENING] + 1)
    for i in range((2 * rules.words) & 15):
        key = (key ^ (key >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(at(work.state, BOARD)[i])
        key = (key ^ (key >> np.uint64(32))) * np.uint64(0xBF58476D1CE4E5B9)
    return np.int64((key ^ (key >> np.uint64(31))) >> np.uint64(2))  # type: ignore[return-value]


@kernel
def _move(
    rules: Record, features: Record, work: Record, state: Pointer, move: int, indices: Pointer, values: Pointer
) -> tuple[int, bool, int]:
    _measure_move(rules, features, work, state, move)
    # A swap is seen from the other colour. A first move that can be swapped is not the better for being strong.
    after = at(work.state, 0)
    key = _key(rules, work)
    swappable = state[OPENING] == FIRST_MOVE
    n = 0
    adds = move != SWAP and not swappable
    if not swappable:
        before, codes = (state, at(work.codes, 0)) if adds else (at(work.no_pieces, 0), at(work.no_codes, 0))
        n = _patterns(rules, features, work, before, codes, indices, values)
        n = _thermometers(
            features, work, at(work.lit, _TURN if adds else _NONE), at(work.lit, _MOVE), indices, values, n
        )
    if after[MOVER] == OVER:
        n = _put(indices, values, n, after[OUTCOMES + state[MOVER]], t.OUTCOME_VALUE)
    if swappable or features.remembers_all:
        n = _put(indices, values, n, features.first_position + key % t.POSITIONS, t.POSITION_VALUE)
    return n, adds, key


def turn_features(workspace: Workspace, state: np.ndarray, row: Row) -> int:
    rules = workspace.rules[0]
    features = workspace.features[0]
    work = workspace.work[0]
    return _turn(rules, features, work, at(state, 0), at(row.indices, 0), at(row.values, 0))


def move_features(workspace: Workspace, state: np.ndarray, move: int, row: Row) -> tuple[int, bool, int]:
    rules = workspace.rules[0]
    features = workspace.features[0]
    work = workspace.work[0]
    return _move(rules, features, work, at(state, 0), move, at(row.indices, 0), at(row.values, 0))
