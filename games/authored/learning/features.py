"""The features of the position that a move leads to. These kernels serve every file: `plan` says what they look at.

A cell is first read as a digit, from the mover's side. A window is a few cells, whose digits make a code. It has a
feature for each code, and it adds to a tally that all windows of its kind share. A gap is the one empty cell of a
window whose other cells are all one side's. The whole set of features comes three times: for a move after which the
turn passes, one after which the mover goes on, and one that waits for chance.
"""

from typing import Annotated, NamedTuple

import numpy as np

from common.compiled import Wholes, implement, inlined, unsigned
from games.authored import layout
from games.features import Features, Row
from games.kernel import CHANCE, MOVER, OUTCOMES, OVER, Referee, copy_into

OUTCOME_FEATURES, SEAT_FEATURES, MOVE_FEATURES = 3, 4, 61
PASSES, GOES_ON, WAITS = range(3)
SEAT, MOVE, FIRST_FREE = 0, SEAT_FEATURES, SEAT_FEATURES + MOVE_FEATURES  # within each of those three blocks
WIDTH = 4  # the most cells in a window
EXACT = 16  # numbers below this have a level each; above it, eight levels make a doubling
LEVELS = 80
LEAD_LEVELS = 25  # either way
NONE = -1
NEIGHBOURS = 4  # of a cell, along its rows and columns
KINDS_BESIDE = 4
FILLED, EMPTY, SAME_GAP, OTHER_GAP = range(KINDS_BESIDE)  # what a neighbour is; the board's edge is as if filled
GAP_VALUE, OUTCOME_VALUE = 0.5, 16.0
SCALE = 1 / 4  # of every value. At their fixed rate, the linear learners learn mostly noise from rows that are longer

# These have a row for each seat. A field that is NONE is left out.
CELL = np.dtype([("place", "i4"), ("owners", "i4"), ("amount", "i4"), ("sum", "i4"), ("scale", "f8")], align=True)
WINDOW = np.dtype(
    [
        ("cells", "i4", WIDTH),
        ("weights", "i4", WIDTH),
        ("cap", "i4"),  # of a digit
        ("blank", "i4"),  # the code that has no feature
        ("first", "i4"),
        ("tally", "i4"),
        ("pointer", "i4"),  # a cell: when its digit is `grid`, the window adds to a further tally
        ("grid", "i4"),
        ("pointed_tally", "i4"),
        ("status", "i4"),  # a cell: unless its digit is 0, the window adds to this in place of its own tally
        ("other_tally", "i4"),
        ("value", "f4"),
        ("gaps", "i4"),  # where its codes begin in `Sight.gaps`
    ],
    align=True,
)
GAP = np.dtype([("place", "i4"), ("side", "i4")], align=True)  # by code. The place is in the window, or NONE
GAP_CELL = np.dtype([("first", "i4"), ("beside", "i4"), ("neighbours", "i4", NEIGHBOURS)], align=True)
TALLY = np.dtype([("amount", "i4"), ("first", "i4"), ("scale", "f8")], align=True)
LEAD = np.dtype([("first", "i4"), ("scale", "f8")], align=True)


class Sight(NamedTuple):
    preview: Referee  # its `apply` leaves what a move has done by the time that it needs chance
    players: int
    cell_count: int
    block: int  # the features of one of the three
    cells: Annotated[np.ndarray, CELL, 2]
    windows: Annotated[np.ndarray, WINDOW, 2]
    tallies: Annotated[np.ndarray, TALLY, 2]
    leads: Annotated[np.ndarray, LEAD, 1]  # each compares the mover's sum of a field with the best other seat's
    gaps: Annotated[np.ndarray, GAP, 1]
    gap_cells: Annotated[np.ndarray, GAP_CELL, 2]
    child: Wholes
    digits: Wholes
    counts: Wholes  # by tally; all 0 between calls
    touched: Wholes
    gap_sides: Wholes  # by cell, a bit for each side that has a gap there; all 0 between calls
    gapped: Wholes  # how many cells have one, and then those cells
    sums: Wholes  # by lead, and then by seat from the mover's side


@inlined
def level(number: int) -> int:
    doublings = 0
    while number >= EXACT:
        number >>= 1
        doublings += 1
    return min(number + doublings * (EXACT // 2), LEVELS - 1)


@inlined
def _put(row: Row, count: int, index: int, value: float) -> int:
    row.indices[unsigned(count)] = index
    row.values[unsigned(count)] = SCALE * value
    return count + 1


@inlined
def _read_cells(sight: Sight, seat: int, base: int, row: Row, count: int) -> int:
    cells = sight.cells[seat]
    child = sight.child
    sums = sight.sums
    for i in range(len(sums)):
        sums[i] = 0
    for i in range(len(cells)):
        cell = cells[i]
        value = child[unsigned(cell.place)]
        if cell.owners:
            side = value - seat if value >= seat else value - seat + sight.players
            sight.digits[i] = 0 if value < 0 else side + 1
            if value >= 0:
                sums[unsigned(cell.sum + side)] += 1
            continue
        sight.digits[i] = level(value)
        if value and cell.amount != NONE:
            count = _put(row, count, base + cell.amount, min(value * cell.scale, 8.0))
        if cell.sum != NONE:
            sums[unsigned(cell.sum)] += min(value, 1 << 40)
    return count


@inlined
def _add_to(sight: Sight, tally: int, touched: int) -> int:
    sight.touched[unsigned(touched)] = tally
    sight.counts[unsigned(tally)] += 1
    return touched + (sight.counts[unsigned(tally)] == 1)


@inlined
def _note_gap(sight: Sight, cell: int, side: int) -> None:
    if not sight.gap_sides[unsigned(cell)]:
        sight.gapped[0] += 1
        sight.gapped[unsigned(sight.gapped[0])] = cell
    sight.gap_sides[unsigned(cell)] |= 1 << side


@inlined
def _beside_a_gap(sight: Sight, neighbour: int, side: int) -> int:
    if neighbour == NONE or sight.digits[unsigned(neighbour)]:
        return FILLED
    sides = sight.gap_sides[unsigned(neighbour)]
    if sides >> side & 1:
        return SAME_GAP
    return OTHER_GAP if sides else EMPTY


@inlined
def _read_gaps(sight: Sight, seat: int, base: int, row: Row, count: int) -> int:
    """Those that `_read_windows` noted. A gap's neighbours tell, say, whether a falling piece could fill it."""
    gapped = sight.gapped[1 : sight.gapped[0] + 1]
    for place in gapped:
        cell = sight.gap_cells[seat, unsigned(place)]
        for side in range(sight.players):
            if sight.gap_sides[unsigned(place)] >> side & 1:
                count = _put(row, count, base + cell.first + side, GAP_VALUE)
                for way in range(NEIGHBOURS):
                    first = base + cell.beside + (side * NEIGHBOURS + way) * KINDS_BESIDE
                    count = _put(row, count, first + _beside_a_gap(sight, cell.neighbours[way], side), GAP_VALUE)
    for place in gapped:
        sight.gap_sides[unsigned(place)] = 0
    sight.gapped[0] = 0
    return count


@inlined
def _read_windows(sight: Sight, seat: int, base: int, row: Row, count: int) -> int:
    windows = sight.windows[seat]
    digits = sight.digits
    touched = 0
    for i in range(len(windows)):
        window = windows[i]
        code = 0
        for j in range(WIDTH):
            code += min(digits[unsigned(window.cells[j])], window.cap) * window.weights[j]
        if code == window.blank:
            continue
        if window.first != NONE:
            count = _put(row, count, base + window.first + code, window.value)
        if window.gaps != NONE:
            gap = sight.gaps[unsigned(window.gaps + code)]
            if gap.place != NONE:
                _note_gap(sight, window.cells[gap.place], gap.side)
        if window.tally != NONE:
            is_apart = window.status != NONE and digits[unsigned(window.status)] != 0
            touched = _add_to(sight, (window.other_tally if is_apart else window.tally) + code, touched)
        if window.pointer != NONE and digits[unsigned(window.pointer)] == window.grid:
            touched = _add_to(sight, window.pointed_tally + code, touched)
    for i in range(touched):
        place = unsigned(sight.touched[i])
        tally, found = sight.tallies[seat, place], sight.counts[place]
        sight.counts[place] = 0
        count = _put(row, count, base + tally.amount, found * tally.scale)
        if tally.first != NONE:
            count = _put(row, count, base + tally.first + min(level(found), LEAD_LEVELS - 1), 1.0)
    return count


@inlined
def _read_leads(sight: Sight, base: int, row: Row, count: int) -> int:
    for i in range(len(sight.leads)):
        own = sight.sums[i * sight.players]
        best = 0
        for side in range(1, sight.players):
            best = max(best, sight.sums[i * sight.players + side])
        lead = sight.leads[i]
        gap = abs(own - best)
        first = base + lead.first + (0 if own >= best else LEAD_LEVELS + 1)
        count = _put(row, count, first + 1 + min(level(gap), LEAD_LEVELS - 1), 1.0)
        if gap:
            count = _put(row, count, first, min(gap * lead.scale, 8.0))
    return count


@inlined
def _hash(sight: Sight, seat: int, waiting: int) -> int:
    """Of the fields and of who moves, but not of how many moves it took to get there."""
    child = sight.child
    key = np.uint64((waiting * 8 + child[MOVER] + 2) * 4 + seat) + np.uint64(child[OUTCOMES + seat] << 40)
    for place in range(layout.FIELDS, layout.FIELDS + sight.cell_count):
        key = (key ^ (key >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(child[unsigned(place)] + 2)
    key = (key ^ (key >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    return int(np.int64((key ^ (key >> np.uint64(32))) >> np.uint64(2)))


def move_features(sight: Sight, state: np.ndarray, move: int, row: Row) -> tuple[int, bool, int]:
    seat = state[MOVER]
    child = sight.child
    copy_into(child, state)
    sight.preview.apply(child, move)
    key = _hash(sight, seat, move if child[MOVER] == CHANCE else 0)
    if child[MOVER] == OVER:
        return _put(row, 0, child[OUTCOMES + seat], OUTCOME_VALUE), False, key
    block = WAITS if child[MOVER] == CHANCE else GOES_ON if child[MOVER] == seat else PASSES
    base = OUTCOME_FEATURES + block * sight.block
    count = _put(row, 0, base + SEAT + seat, 1.0)
    if block == WAITS:
        count = _put(row, count, base + MOVE + move % MOVE_FEATURES, 1.0)
    count = _read_cells(sight, seat, base, row, count)
    count = _read_windows(sight, seat, base, row, count)
    count = _read_gaps(sight, seat, base, row, count)
    return _read_leads(sight, base, row, count), False, key


PART = implement(Features, Sight, move_features)
