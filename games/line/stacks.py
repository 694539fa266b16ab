"""What an AI sees of stacks, where two players race to a line. It matters who must fill the space beneath a threat.

A threat is an empty space that would complete a line; it is at hand if it is the top of its stack. Side 0 has just
moved, and side 1 moves next. Whether odd or even rows are worth having depends on the seat, so most groups come once
for each seat:

- pressure: the threats at hand, and the tops of stacks on which a piece would bring one, or two at once;
- for each stack, its lowest threat and what lies just above it;
- the balance of odd and even threats that no opposing threat undercuts, and how much room is left beneath them;
- each window that lacks two pieces, by the row and depth of its gaps;
- each piece, by its space.
"""

import numpy as np

from common.compiled import inlined, kernel, unsigned
from games.features import Row
from games.line.layout import EMPTY
from games.line.tables import BALANCE, GAPS, LOWEST, PIECE_SPACES, PRESSURE, Tables
from games.line.work import FILL, GAP, LEVEL, OTHER_GAP, OWNER, PAIRS, SIDE, STACK, WANTED, WINDOW, Work, put

DECISIVE_VALUE, BALANCE_VALUE, SHAPE_VALUE, DETAIL_VALUE = 2.0, 1 / 2, 1 / 4, 1 / 8
UNSAFE, QUIET, BUILDS, FORCES, FORKS = range(-1, 4)  # what a piece on the top of a stack would bring


@inlined
def _threats(tables: Tables, work: Work, space: int) -> int:
    """A bit for each side that a space is a threat of."""
    return work.threat_sides[unsigned(space)] if space < tables.spaces else 0


@inlined
def _depth(work: Work, space: int) -> int:
    """How many spaces lie between a space and the top of its stack."""
    top = work.tops[unsigned(work.places[unsigned(space), STACK])]
    return work.places[unsigned(space), LEVEL] - work.places[unsigned(top), LEVEL]


@inlined
def _prospect(tables: Tables, work: Work, pairs: np.ndarray, side: int, top: int) -> int:
    floor = tables.floor
    above = top + tables.floor
    if (_threats(tables, work, above) >> (1 - side)) & 1:
        return UNSAFE
    at_hand = above if (_threats(tables, work, above) >> side) & 1 else -1
    higher = -1
    also_higher = -1
    for i in range(len(pairs) if (work.places[unsigned(top), WANTED] >> side) & 1 else 0):
        if (pairs[i, SIDE] == side) & ((pairs[i, GAP] == top) | (pairs[i, OTHER_GAP] == top)):
            gap = pairs[i, GAP] + pairs[i, OTHER_GAP] - top
            if gap != above and _depth(work, gap):
                also_higher = higher
                higher = gap
            elif at_hand >= 0 and at_hand != gap:
                return FORKS
            else:
                at_hand = gap
    if at_hand < 0:
        return QUIET if higher < 0 else BUILDS
    over = at_hand + floor  # blocking one threat would then uncover the next
    return FORKS if over == higher or over == also_higher or (_threats(tables, work, over) >> side) & 1 else FORCES  # noqa: SIM109


@inlined
def _pressure(tables: Tables, work: Work, pairs: np.ndarray, row: Row, n: int) -> tuple[int, bool]:
    """Also says whether the pressure is so great that the balance and the gaps hardly matter."""
    first = tables.stack_features + PRESSURE
    own = 0
    theirs = 0
    pressed = -1
    for top in work.tops:
        theirs += _threats(tables, work, top) >> 1
        if _threats(tables, work, top) & 1:
            own = own + 1 + (_threats(tables, work, top + tables.floor) & 1)
            pressed = top
    if theirs or own > 1:
        return put(row, n, first + (0 if theirs else 1), DECISIVE_VALUE), True
    their_best = UNSAFE
    their_forcing = 0
    own_forcing = 0
    own_forks = 0
    for top in work.tops:
        for side in range(2 if top < tables.spaces else 0):
            prospect = _prospect(tables, work, pairs, side, top)
            if side == 0:
                own_forcing += prospect == FORCES
                own_forks += prospect == FORKS
            elif own == 0 or top == pressed:
                their_best = max(their_best, prospect)
                their_forcing += prospect == FORCES
    if their_best == UNSAFE or their_best == FORKS:  # noqa: SIM109
        return put(row, n, first + (1 if their_best == UNSAFE else 2), DECISIVE_VALUE), True
    n = put(row, n, first + 3 + (own * 3 + their_best) * 3 + min(own_forks, 2), SHAPE_VALUE)
    return put(row, n, first + 21 + (own * 4 + min(their_forcing, 3)) * 4 + min(own_forcing, 3), SHAPE_VALUE), False


@inlined
def _pieces(tables: Tables, work: Work, seat: int, space: int, row: Row, n: int) -> int:
    """Write the pieces from a space to the top of its stack, and note that top."""
    stack = work.places[space, STACK]
    while space < tables.spaces and work.board[space] != EMPTY:
        if work.board[space] >= 0:
            shape = (tables.space_classes[space] * 2 + seat) * 2 + (work.board[space] ^ seat)
            n = put(row, n, tables.stack_features + PIECE_SPACES + shape, DETAIL_VALUE)
        space += tables.floor
    work.tops[stack] = space
    return n


@inlined
def _lowest_threats(tables: Tables, work: Work, seat: int, row: Row, n: int) -> tuple[int, int]:
    """Also counts the live threats by side and parity into `work.rows`, and returns the room beneath the lowest."""
    floor = tables.floor
    room = 0
    for kind in range(4):
        work.rows[kind] = 0
    for top in work.tops:
        counted = 0
        beneath = 0
        lowest = True
        space = top
        while space < tables.spaces:
            here = work.threat_sides[unsigned(space)]
            parity = work.places[unsigned(space), LEVEL] & 1
            if here and lowest:
                shape = ((seat * 3 + here - 1) * 3 + min(_depth(work, space), 2)) * 2 + parity
                shape = shape * 4 + _threats(tables, work, space + floor)
                n = put(row, n, tables.stack_features + LOWEST + shape, SHAPE_VALUE)
                lowest = False
            room += lowest
            for side in range(2 if here else 0):
                kind = 2 * side + parity  # and 3 - kind is the opposing threat that would undercut it
                undercut = (beneath >> (1 - side)) & 1 or (counted >> (3 - kind)) & 1
                if (here >> side) & 1 and space > top and not undercut and not (counted >> kind) & 1:
                    work.rows[kind] += 1
                    counted |= 1 << kind
            beneath = here
            space = space + floor
    return n, room


@inlined
def _gaps(tables: Tables, work: Work, pairs: np.ndarray, seat: int, row: Row, n: int) -> int:
    for i in range(len(pairs)):
        a, b = pairs[i, GAP], pairs[i, OTHER_GAP]
        kind_a = min(_depth(work, a), 2) * 2 + (work.places[unsigned(a), LEVEL] & 1)
        kind_b = min(_depth(work, b), 2) * 2 + (work.places[unsigned(b), LEVEL] & 1)
        shape = ((seat * 2 + pairs[i, SIDE]) * 6 + min(kind_a, kind_b)) * 6 + max(kind_a, kind_b)
        upright = work.places[unsigned(a), STACK] == work.places[unsigned(b), STACK]
        n = put(row, n, tables.stack_features + GAPS + shape * 2 + upright, DETAIL_VALUE)
    return n


@inlined
def _insert_pair(tables: Tables, work: Work, pairs: np.ndarray, count: int, window: int, side: int) -> int:
    place = count
    while place and pairs[place - 1, WINDOW] > window:
        for column in range(4):
            pairs[place, column] = pairs[place - 1, column]
        place -= 1
    gap = other_gap = 0
    for i in range(tables.line):
        if work.board[unsigned(tables.windows[window, i])] == EMPTY:
            other_gap = gap
            gap = tables.windows[window, i]
    pairs[place, WINDOW] = window
    pairs[place, SIDE] = side
    pairs[place, GAP] = gap
    pairs[place, OTHER_GAP] = other_gap
    return count + 1


@kernel
def survey_stacks(tables: Tables, work: Work, seat: int, row: Row, n: int) -> int:
    """Write the pieces of the board that `work` has surveyed, and find its tops and its pairs."""
    for stack in range(tables.floor):
        n = _pieces(tables, work, seat, stack, row, n)
    count = 0
    for w in range(len(work.windows)):
        if (work.windows[w, OWNER] >= 0) & (work.windows[w, FILL] == tables.line - 2):
            count = _insert_pair(tables, work, work.pairs[0], count, w, work.windows[w, OWNER] ^ seat)
    work.totals[PAIRS] = count
    return n


@inlined
def after_drop(tables: Tables, work: Work, seat: int, space: int, row: Row, n: int) -> int:
    """Write all but the surveyed pieces, while a new piece and its threats are on the surveyed board."""
    before = work.pairs[0]
    pairs = work.pairs[1]
    count = 0
    for i in range(work.totals[PAIRS]):
        for column in range(4):
            pairs[unsigned(count), column] = before[i, column]
        count += (before[i, GAP] != space) & (before[i, OTHER_GAP] != space)
    for i in range(tables.crossing_start[space], tables.crossing_start[space + 1]):
        w = tables.crossings[unsigned(i), 0]
        owner = work.windows[unsigned(w), OWNER]
        if ((owner == seat) | (owner == EMPTY)) & (work.windows[unsigned(w), FILL] == tables.line - 3):
            count = _insert_pair(tables, work, pairs, count, w, 0)
    n = race_features(tables, work, pairs[:count], seat, row, _pieces(tables, work, seat, space, row, n))
    work.tops[work.places[space, STACK]] = space
    return n


@kernel
def race_features(tables: Tables, work: Work, pairs: np.ndarray, seat: int, row: Row, n: int) -> int:
    """Write all but the pieces."""
    for top in work.tops:
        work.places[min(top, tables.spaces - 1), WANTED] = 0
    for i in range(len(pairs)):
        work.places[unsigned(pairs[i, GAP]), WANTED] |= 1 << pairs[i, SIDE]
        work.places[unsigned(pairs[i, OTHER_GAP]), WANTED] |= 1 << pairs[i, SIDE]
    n, room = _lowest_threats(tables, work, seat, row, n)
    n, decisive = _pressure(tables, work, pairs, row, n)
    if decisive:
        return n
    balance = seat
    for kind in range(4):
        balance = balance * 3 + min(work.rows[kind], 2)
    first = tables.stack_features + BALANCE + balance * 4
    n = put(row, put(row, n, first, BALANCE_VALUE), first + 1 + min(room * 5 // tables.spaces, 2), BALANCE_VALUE)
    return _gaps(tables, work, pairs, seat, row, n)
