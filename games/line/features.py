"""What an AI sees of a line game's position, from the side of the player who has just moved.

A window is a run of spaces as long as a line. It is open while it holds one colour and no lock. In order:

- a line has been made, after which nothing else on the board matters;
- for each side, thermometer-coded: open windows by fill, and winning spaces. All of these come a second time while
  the mover has another piece to play. Up to here, features mean the same on any board;
- where rows decide a stalemate: each side's longest row, and the mover's lead over the best and the worst of the rest;
- each open window's pattern, shared among symmetric windows;
- a hash of the position, the same for symmetric positions, while there are few enough pieces for it to recur;
- where two players race to a line on stacks: see `games.line.stacks`.

Values are multiples of 1/1024, so that a feature that is added and taken away again cancels exactly.
"""

import numpy as np

from common.compiled import inlined, kernel, unsigned
from games.features import Row
from games.kernel import MOVER, clear, copy_into
from games.line.engine import BOARD, LEFT, longest_rows, playable
from games.line.layout import ASSIGNED, EMPTY, LOCKED, LONGEST_WINS, MAX_SPACES, PASS, STEP
from games.line.stacks import after_drop, race_features, survey_stacks
from games.line.tables import COUNT_VALUE, MAX_PATTERNS, POSITIONS, ROW_MARKS, THERMOMETER, THREAT_COUNTERS, Tables
from games.line.work import (
    BITS,
    BITS_BACKWARDS,
    BLOCKED,
    FILL,
    LEVEL,
    LINES,
    OWNER,
    PAIRS,
    PIECES,
    THREATS,
    Work,
    Workspace,
    put,
)
from games.outcomes import MAX_PLAYERS

LINE_MADE = 0
LINE_VALUE, POSITION_VALUE = 2.0, 0.5
MARKS, LINE_MARKS = len(THERMOMETER), 8
TOP_MARK = THERMOMETER[-1]
MARKS_LIT = np.searchsorted(THERMOMETER, np.arange(TOP_MARK + 1), side="right")
AGAIN_KEY = 0x1F3A5C7E9B2D4F61  # sets apart a position in which the mover goes on


@inlined
def _relative(tables: Tables, colour: int, seat: int) -> int:
    """A colour as the mover sees it: 0 is their own, 1 the next player's."""
    if tables.colours != ASSIGNED:
        return colour
    return colour - seat if colour >= seat else colour - seat + tables.players


@inlined
def _side(tables: Tables, colour: int, seat: int) -> int:
    return _relative(tables, colour, seat) if tables.colours == ASSIGNED else 0


@inlined
def _first_counter(tables: Tables, side: int) -> int:
    return side * (tables.windows.shape[1] - 1 + THREAT_COUNTERS)


@inlined
def _pattern(tables: Tables, window: int, side: int, bits: int, bits_backwards: int) -> int:
    pattern = tables.pattern_start[window] + (side << tables.windows.shape[1]) + min(bits, bits_backwards)
    return tables.pattern_features + (pattern if pattern < MAX_PATTERNS else pattern % MAX_PATTERNS)


@inlined
def _note_threat(tables: Tables, work: Work, window: int, side: int, threats: int) -> int:
    """List the last empty space of a window as a winning space, unless it is listed already."""
    for i in range(tables.windows.shape[1]):
        space = tables.windows[window, i]
        if work.board[space] == EMPTY and not (work.threat_sides[space] >> side) & 1:
            work.threat_sides[space] |= 1 << side
            work.threats[threats] = space * MAX_PLAYERS + side
            return threats + 1
    return threats


@inlined
def _count_threats(tables: Tables, work: Work, seat: int, threats: int, counts: np.ndarray) -> None:
    fills = tables.windows.shape[1] - 1
    for side in range(tables.sides):
        for kind in range(THREAT_COUNTERS):
            counts[_first_counter(tables, side) + fills + kind] = 0
    for i in range(threats):
        space, side = work.threats[i] // MAX_PLAYERS, work.threats[i] % MAX_PLAYERS
        if work.board[space] == EMPTY:
            # As stacks fill up, every other row tends to fall to the same player.
            kind = (
                0 if playable(tables.floor, work.board, space) else 1 + ((work.places[space, LEVEL] + seat + side) & 1)
            )
            counts[_first_counter(tables, side) + fills + kind] += 1


@inlined
def _thermometers(tables: Tables, before: np.ndarray, after: np.ndarray, again: bool, row: Row, n: int) -> int:
    """Write the marks that light up or go out as the counters change."""
    for counter in range(len(after)):
        if before[counter] != after[counter]:
            was, now = MARKS_LIT[min(before[counter], TOP_MARK)], MARKS_LIT[min(after[counter], TOP_MARK)]
            value = tables.counter_values[counter] * (1 if now > was else -1)
            for mark in range(min(was, now), max(was, now)):
                n = put(row, n, 1 + counter * MARKS + mark, value)
                if again:
                    n = put(row, n, 1 + (len(after) + counter) * MARKS + mark, value)
    return n


@kernel
def _survey_spaces(tables: Tables, work: Work, seat: int) -> None:
    windows = work.windows
    for w in range(len(windows)):
        windows[w, OWNER] = EMPTY
        windows[w, FILL] = 0
        windows[w, BITS] = 0
        windows[w, BITS_BACKWARDS] = 0
    clear(work.keys)
    clear(work.totals)
    for space in range(tables.spaces):
        work.threat_sides[space] = 0
        colour = work.board[space]
        if colour == EMPTY:
            continue
        work.totals[PIECES] += colour != LOCKED
        occupant = -1 if colour == LOCKED else _relative(tables, colour, seat)
        for symmetry in range(len(work.keys)):
            work.keys[symmetry] ^= tables.keys[space, occupant, symmetry]
        for i in range(tables.crossing_start[space], tables.crossing_start[space + 1]):
            w = tables.crossings[i, 0]
            windows[w, OWNER] = colour if (windows[w, OWNER] == EMPTY) | (windows[w, OWNER] == colour) else BLOCKED
            windows[w, FILL] += 1
            windows[w, BITS] |= tables.crossings[i, 1]
            windows[w, BITS_BACKWARDS] |= tables.crossings[i, 2]


@kernel
def _survey(tables: Tables, state: np.ndarray, work: Work, row: Row) -> int:
    """Survey `work.board`, and write its counts and patterns."""
    seat = state[MOVER]
    length = tables.windows.shape[1]
    n = 0
    _survey_spaces(tables, work, seat)
    clear(work.counts)
    clear(work.next_counts)
    for w in range(len(work.windows)):
        if work.windows[w, OWNER] < 0:
            continue
        side = _side(tables, work.windows[w, OWNER], seat)
        fill = work.windows[w, FILL]
        pattern = _pattern(tables, w, side, work.windows[w, BITS], work.windows[w, BITS_BACKWARDS])
        n = put(row, n, pattern, tables.pattern_value)
        if fill < length:
            work.counts[_first_counter(tables, side) + fill - 1] += 1
        elif side == 0:
            work.totals[LINES] += 1
        if fill == length - 1:
            work.totals[THREATS] = _note_threat(tables, work, w, side, work.totals[THREATS])
    _count_threats(tables, work, seat, work.totals[THREATS], work.counts)
    if tables.stack_features:
        n = survey_stacks(tables, work, seat, row, n)
    return _thermometers(tables, work.next_counts, work.counts, state[LEFT] > 1, row, n)


@inlined
def _placement(tables: Tables, state: np.ndarray, work: Work, colour: int, space: int, row: Row) -> tuple[int, bool]:
    """Write what a new piece changes in the surveyed board. Also says whether it makes a line."""
    seat = state[MOVER]
    length = tables.windows.shape[1]
    counts = work.next_counts
    n = 0
    threats = work.totals[THREATS]
    line_made = work.totals[LINES] > 0
    copy_into(counts, work.counts)
    work.board[space] = colour
    for i in range(unsigned(tables.crossing_start[space]), unsigned(tables.crossing_start[space + 1])):
        w = unsigned(tables.crossings[i, 0])
        owner, fill = work.windows[w, OWNER], work.windows[w, FILL]
        if owner == BLOCKED:
            continue
        bits, backwards = work.windows[w, BITS], work.windows[w, BITS_BACKWARDS]
        if owner != EMPTY:
            side = _side(tables, owner, seat)
            counts[_first_counter(tables, side) + fill - 1] -= 1
            n = put(row, n, _pattern(tables, w, side, bits, backwards), -tables.pattern_value)
        if owner == EMPTY or owner == colour:  # noqa: SIM109
            pattern = _pattern(tables, w, 0, bits | tables.crossings[i, 1], backwards | tables.crossings[i, 2])
            n = put(row, n, pattern, tables.pattern_value)
            counts[fill] += 1
            line_made |= fill + 1 == length
            if fill + 2 == length:
                threats = _note_threat(tables, work, w, 0, threats)
    _count_threats(tables, work, seat, threats, counts)
    if tables.stack_features and not line_made:
        n = after_drop(tables, work, seat, space, row, n)
    for i in range(work.totals[THREATS], threats):
        work.threat_sides[work.threats[i] // MAX_PLAYERS] &= ~1
    work.board[space] = EMPTY
    return _thermometers(tables, work.counts, counts, state[LEFT] > 1, row, n), line_made


@kernel
def _rows(tables: Tables, work: Work, seat: int, row: Row, n: int) -> int:
    longest_rows(tables, work.board, work.rows)
    best = 0
    worst = MAX_SPACES
    for colour in range(tables.players):
        if colour != seat:
            best = max(best, work.rows[colour])
            worst = min(worst, work.rows[colour])
    for measure in range(tables.players + 2):
        if measure < tables.players:
            marks = work.rows[(seat + measure) % tables.players]
        else:
            marks = work.rows[seat] - (best if measure == tables.players else worst) + ROW_MARKS // 2
        for mark in range(min(marks, ROW_MARKS)):
            n = put(row, n, tables.row_features + measure * ROW_MARKS + mark, COUNT_VALUE)
    return n


@kernel
def _line(tables: Tables, row: Row) -> int:
    """A winning line of one's own also counts as many threats at once.

    Otherwise a learner that stops at a margin of 1 comes to score a double threat above the win itself, and dithers.
    """
    n = put(row, 0, LINE_MADE, LINE_VALUE)
    if tables.colours == ASSIGNED and tables.line_wins:
        for counter in range(tables.line - 2, tables.line):  # windows that lack one piece; playable winning spaces
            for mark in range(LINE_MARKS):
                n = put(row, n, 1 + counter * MARKS + mark, tables.counter_values[counter])
    return n


def turn_features(workspace: Workspace, state: np.ndarray, row: Row) -> int:
    tables, work = workspace.tables, workspace.work
    if not tables.incremental:
        return 0
    copy_into(work.board, state[BOARD : BOARD + tables.spaces])
    return _survey(tables, state, work, row)


def move_features(workspace: Workspace, state: np.ndarray, move: int, row: Row) -> tuple[int, bool, int]:
    tables, work = workspace.tables, workspace.work
    seat = state[MOVER]
    source = move // MAX_SPACES
    space = move % MAX_SPACES
    # A turn has placements only, or none, so a fresh survey never spoils the one that a placement needs.
    adds = source < STEP and tables.incremental
    if adds:
        n, line_made = _placement(tables, state, work, source, space, row)
    else:
        copy_into(work.board, state[BOARD : BOARD + tables.spaces])
        if source < STEP:
            work.board[space] = source
        elif move != PASS:
            work.board[space] = work.board[source - STEP]
            work.board[source - STEP] = EMPTY
        n = _survey(tables, state, work, row)
        line_made = work.totals[LINES] > 0
        if tables.stalemate >= LONGEST_WINS:
            n = _rows(tables, work, seat, row, n)
        if tables.stack_features:
            n = race_features(tables, work, work.pairs[0, : work.totals[PAIRS]], seat, row, n)
    key = 1 << 62
    occupant = _relative(tables, source, seat) if adds else 0
    for symmetry in range(len(work.keys)):
        key = min(key, work.keys[symmetry] ^ (tables.keys[space, occupant, symmetry] if adds else 0))
    if state[LEFT] > 1:
        key ^= AGAIN_KEY
    if line_made and tables.line:
        return _line(tables, row), False, key
    if work.totals[PIECES] + adds <= tables.book_pieces:
        n = put(row, n, tables.position_features + key % POSITIONS, POSITION_VALUE)
    return n, adds, key
