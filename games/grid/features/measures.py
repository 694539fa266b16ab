"""The measures of a position, compiled. Each is taken for both sides: side 0 has just moved, and side 1 is to move.

Most are the size of a set of spaces, which is kept, so that advice can mark them.
"""

import numpy as np

from common.compiled import inlined, kernel
from games.grid.bits import Pointer, above_highest, add, at, clear, has, lowest, rest, room, size
from games.grid.engine import BOARD, SETS, destinations, held, meet, spread
from games.grid.features import tables as t
from games.grid.layout import BLACK, CONNECT, COVER, FLIP, LAST_MOVE, LINE, NO_CAPTURE, REACH, SPACES, WORDS
from games.grid.rules import GridRules
from games.grid.tables import Record, edge, every_direction, every_word, look

_LONGEST_DETOUR = 8  # by which a sure way can exceed the shortest, however broken it is
WORK = np.dtype(
    [
        ("state", np.int64, BOARD + 2 * WORDS),  # the position that is measured
        ("colour", np.int64),  # side 0's
        ("sets", np.int64, (2, SETS)),  # [side]: its moves
        ("empty", np.int64, WORDS),
        ("covered", np.int64, (2, 2, WORDS)),  # [side]: the spaces that one of its pieces could cover; that two could
        ("counts", np.int64, (t.MEASURES, 2)),
        ("spaces", np.int64, (t.MEASURES, 2, WORDS)),
        ("links", np.int64, (WORDS, SPACES)),  # [word, space]: those that it touches, itself or through a chain
        ("distances", np.int64, (2, SPACES)),
        ("queue", np.int64, SPACES),
        ("stage", np.int64),  # the rest belongs to `games.grid.features.rows`
        ("lit", np.int64, (3, t.MEASURES * t.COLUMNS)),  # the marks of the turn; of a move; and none
        ("codes", np.int32, t.MAX_WINDOWS),
        ("new_codes", np.int32, t.MAX_WINDOWS),
        ("no_codes", np.int32, t.MAX_WINDOWS),
        ("no_pieces", np.int64, BOARD + 2 * WORDS),
        ("changes", np.int32, t.MAX_WINDOWS),
        ("changed", np.int32, 4 * t.MAX_WINDOWS),
    ],
    align=True,
)


def work_for(rules: GridRules) -> int:
    """What it takes to `measure` a position, in the units of `Rules.move_work`."""
    words = -(-rules.grid.spaces // 64)
    work = 100 * words
    if rules.capture == "flip":
        work += 400 * words
    if rules.goal == "connect":  # for each side, three waves go through every space
        work += rules.grid.spaces * (25 + 3 * words)
    if rules.goal == "reach":
        work += 200 * words
    if rules.line:
        work += 40 * rules.line * words
    return work


@inlined
def _pieces(rules: Record, work: Record, side: int) -> Pointer:
    return held(rules, at(work.state, 0), work.colour ^ side)


@inlined
def _spaces(work: Record, measure: int, side: int) -> Pointer:
    return at(work.spaces, (2 * measure + side) * WORDS)


@inlined
def _count(work: Record, measure: int, side: int) -> Pointer:
    return at(work.counts, 2 * measure + side)


@inlined
def _note(work: Record, measure: int, side: int, word: int, spaces: int) -> None:
    _spaces(work, measure, side)[word] = spaces
    _count(work, measure, side)[0] += size(spaces)


@kernel
def _basics(rules: Record, work: Record, side: int) -> None:
    """Pieces; where they can go; those that can move; and what they could cover."""
    own = _pieces(rules, work, side)
    colour = work.colour ^ side
    sets = at(work.sets, side * SETS)
    theirs = _pieces(rules, work, 1 - side)
    empty = at(work.empty, 0)
    for word in every_word(rules):
        reached = mobile = once = twice = 0
        for way in range(rules.ways & 15):
            reached |= sets[word * rules.ways + way]
            direction = rules.way_directions[way] ^ colour
            if rules.onto_piece[way]:
                covered = look(rules, own, word, direction ^ 1, 1)
                twice |= once & covered
                once |= covered
            if rules.goal == LAST_MOVE:
                mobile |= look(rules, theirs, word, direction, 1) & rules.onto_piece[way]
                mobile |= look(rules, empty, word, direction, 1) & rules.onto_empty[way]
        _spaces(work, t.MOVES, side)[word], covering = reached, at(work.covered, 2 * side * WORDS + word)
        covering[0] = once
        covering[WORDS] = twice
        _note(work, t.PIECES, side, word, own[word])
        _note(work, t.MOBILE, side, word, own[word] & mobile)


@kernel
def _covers(rules: Record, work: Record, side: int) -> None:
    """Pieces that can be captured, and those that have more attackers than defenders."""
    own = _pieces(rules, work, side)
    for word in every_word(rules):
        guards, threats = at(work.covered, 2 * side * WORDS + word), at(work.covered, (2 - 2 * side) * WORDS + word)
        _note(work, t.ATTACKED, side, word, own[word] & threats[0])
        _note(work, t.HANGING, side, word, own[word] & ((threats[0] & ~guards[0]) | (threats[WORDS] & ~guards[WORDS])))


@kernel
def _flips(rules: Record, features: Record, work: Record, side: int) -> None:
    """The frontier between pieces and empty spaces; what hangs on the corners; the pieces that cannot be flipped."""
    own = _pieces(rules, work, side)
    theirs = _pieces(rules, work, 1 - side)
    empty = at(work.empty, 0)
    stable = _spaces(work, t.STABLE, side)
    reached = _spaces(work, t.MOVES, side)
    growing = False
    for word in every_word(rules):
        by_empty = by_theirs = by_corner = 0
        for direction in every_direction(rules):
            by_empty |= look(rules, empty, word, direction, 1)
            by_theirs |= look(rules, theirs, word, direction, 1)
        for i in range(features.corner_count):
            corner = at(features.corner_list, 0)[i]
            by_corner |= at(rules.touching, word * SPACES)[corner] & -has(empty, corner)
        _note(work, t.FRONTIER, side, word, own[word] & by_empty)
        _note(work, t.OPENINGS, side, word, empty[word] & by_theirs)
        _note(work, t.CORNERS, side, word, reached[word] & features.corners[word])
        _note(work, t.EXPOSED, side, word, own[word] & by_corner)
        _note(work, t.SAFE_MOVES, side, word, reached[word] & ~by_corner)
        stable[word] = own[word] & features.corners[word]
        growing |= stable[word] != 0
    while growing:  # a piece is safe along a line if it has a wall or a safe piece of its own on either side
        growing = False
        count = 0
        for word in every_word(rules):
            safe = own[word]
            for axis in range((rules.directions >> 1) & 7):
                beside = look(rules, stable, word, 2 * axis, 1) | look(rules, stable, word, 2 * axis + 1, 1)
                safe &= beside | at(features.walls, axis * WORDS)[word]
            growing = growing | (safe != stable[word])
            stable[word] = safe
            count = count + size(safe)
        _count(work, t.STABLE, side)[0] = count


@kernel
def _foremost(rules: Record, features: Record, work: Record, measure: int, side: int) -> None:
    """Reduce a measure's spaces to the one that is nearest the far row, and count the rows that it has left."""
    spaces = _spaces(work, measure, side)
    colour = work.colour ^ side
    found = -1
    for word in every_word(rules):
        if spaces[word] and (colour == BLACK or found < 0):
            found = 64 * word + (63 - above_highest(spaces[word]) if colour == BLACK else lowest(spaces[word]))
        spaces[word] = 0
    _count(work, measure, side)[0] = features.no_way
    if found >= 0:
        add(spaces, found)
        _count(work, measure, side)[0] = at(features.rows_left, colour * SPACES)[found]


@kernel
def _race(rules: Record, features: Record, work: Record, side: int) -> None:
    """The rows left for the foremost piece, for one that is safe, and after a safe step.

    The runner is the piece with the fewest rows and opposing pieces ahead of it, added together.
    """
    own = _pieces(rules, work, side)
    theirs = _pieces(rules, work, 1 - side)
    colour = work.colour ^ side
    sets = at(work.sets, side * SETS)
    runner = 0
    least = SPACES
    for word in every_word(rules):
        guards, threats = at(work.covered, 2 * side * WORDS + word), at(work.covered, (2 - 2 * side) * WORDS + word)
        safe_steps = 0
        for way in range(rules.ways & 15):  # a piece that steps the way that it covers was one of the guards
            guarded = guards[WORDS] | (guards[0] & ~rules.onto_piece[way])
            safe_steps |= sets[word * rules.ways + way] & (~threats[0] | (guarded & ~threats[WORDS]))
        _spaces(work, t.FRONT, side)[word] = own[word]
        _spaces(work, t.SAFE_STEP, side)[word] = safe_steps
        _spaces(work, t.SAFE_FRONT, side)[word] = own[word] & ~_spaces(work, t.HANGING, side)[word]
        _note(work, t.WINNING, side, word, _spaces(work, t.MOVES, side)[word] & edge(rules, colour, 0)[word])
        pieces = own[word]
        while pieces:
            space = 64 * word + lowest(pieces)
            pieces = rest(pieces)
            ahead = at(features.ahead, (colour * SPACES + space) * WORDS)
            hindrance = at(features.rows_left, colour * SPACES)[space]
            for other in every_word(rules):
                hindrance += size(ahead[other] & theirs[other])
            if hindrance < least:
                runner = space
                least = hindrance
    for measure in range(t.FRONT, t.RUNNER):
        _foremost(rules, features, work, measure, side)
    clear(_spaces(work, t.RUNNER, side))
    add(_spaces(work, t.RUNNER, side), runner)
    _count(work, t.RUNNER, side)[0] = least


@kernel
def _link(rules: Record, work: Record, side: int, usable: Pointer, first: Pointer, last: Pointer) -> bool:
    """Link the usable spaces, and find those that touch each of a side's edges. True if a chain joins the two."""
    own = _pieces(rules, work, side)
    colour = work.colour ^ side
    joined = False
    left = room(WORDS)
    group = room(WORDS)
    around = room(WORDS)
    for word in every_word(rules):
        first[word] = edge(rules, colour, 0)[word]
        last[word] = edge(rules, colour, 1)[word]
        left[word] = own[word]
        links, touching = at(work.links, word * SPACES), at(rules.touching, word * SPACES)
        for space in range(min(64 * rules.words, SPACES)):
            links[space] = touching[space]
    for start in every_word(rules):
        while left[start]:
            clear(group)
            clear(around)
            add(around, 64 * start + lowest(left[start]))
            spread(rules, own, group, around)
            on_first, on_last = meet(rules, group, edge(rules, colour, 0)), meet(rules, group, edge(rules, colour, 1))
            joined |= on_first & on_last
            for word in every_word(rules):
                left[word] &= ~group[word]
                first[word] |= around[word] if on_first else 0
                last[word] |= around[word] if on_last else 0
                spaces = around[word] & usable[word]
                while spaces:
                    space = 64 * word + lowest(spaces)
                    spaces = rest(spaces)
                    for other in every_word(rules):
                        at(work.links, other * SPACES)[space] |= around[other]
    return joined


@kernel
def _wave(
    rules: Record, work: Record, start: Pointer, unseen: Pointer, distances: Pointer, goal: Pointer, sure: bool
) -> int:
    """Write how far spaces are from `start`, and take them out of `unseen`. Stop at the goal, and return how far it is.

    A sure wave needs two ways into a space, since the other player can block one, and goes on as far as it can.
    """
    once = room(WORDS)
    twice = room(WORDS)
    queue = at(work.queue, 0)
    for word in every_word(rules):
        once[word] = twice[word] = start[word]
    begin = end = distance = 0
    while begin < end or distance == 0:
        stop = end
        distance += 1
        for word in every_word(rules):
            links = at(work.links, word * SPACES)
            one = once[word]
            two = twice[word]
            i = begin
            while i < stop:
                two |= one & links[queue[i]]
                one |= links[queue[i]]
                i += 1
            once[word] = one
            twice[word] = two
            found = (two if sure else one) & unseen[word]
            if found & goal[word] and not sure:
                return distance
            unseen[word] ^= found
            while found:
                queue[end] = space = 64 * word + lowest(found)
                distances[space] = distance
                found = rest(found)
                end += 1
        begin = stop
    return SPACES


@kernel
def _connection(rules: Record, features: Record, work: Record, side: int) -> None:
    """The pieces that a side lacks for a chain; the same by the two-distance, the sure way; and that way's spaces."""
    own = _pieces(rules, work, side)
    first = room(WORDS)
    last = room(WORDS)
    usable = room(WORDS)
    from_first = room(WORDS)
    from_last = room(WORDS)
    for word in every_word(rules):
        from_first[word] = from_last[word] = work.empty[word]
        usable[word] = work.empty[word] if rules.capture == NO_CAPTURE else rules.spaces[word] & ~own[word]
    key = _spaces(work, t.KEY_SPACES, side)
    near = at(work.distances, 0)
    far = at(work.distances, SPACES)
    clear(key)
    if _link(rules, work, side, usable, first, last):
        return
    way = min(_wave(rules, work, first, usable, near, last, False), features.no_way)
    _wave(rules, work, first, from_first, near, last, True)
    _wave(rules, work, last, from_last, far, first, True)
    least = way + _LONGEST_DETOUR
    least_word = 0
    for word in every_word(rules):
        _note(work, t.WINNING, side, word, first[word] & last[word] & _spaces(work, t.MOVES, side)[word])
        spaces = work.empty[word] & ~(from_first[word] | from_last[word])
        best = 0
        while spaces:
            space = 64 * word + lowest(spaces)
            length = near[space] + far[space] - 1
            bit = spaces ^ rest(spaces)
            spaces = rest(spaces)
            if length < least:
                least = length
                least_word = word
                best = bit
            elif length == least:
                best |= bit
        key[word] = best
    for word in every_word(rules):
        _note(work, t.KEY_SPACES, side, word, key[word] if word >= least_word else 0)
    _count(work, t.WAY, side)[0] = way
    _count(work, t.SURE_WAY, side)[0] = least


@kernel
def _rows(rules: Record, work: Record, side: int) -> None:
    """Runs as long as a line that lack one, two or three pieces, and have room for them."""
    own = _pieces(rules, work, side)
    reached = _spaces(work, t.MOVES, side)
    usable = room(WORDS)
    gaps = _spaces(work, t.LACKING_ONE, side)
    for word in every_word(rules):
        usable[word] = work.empty[word] | reached[word]
        gaps[word] = 0
    for word in every_word(rules):
        for axis in range((rules.directions >> 1) & 7):
            # By the space on which a run begins.
            full = -1
            one = 0
            two = 0
            three = 0
            for distance in range(rules.line):
                piece, gap = look(rules, own, word, 2 * axis, distance), look(rules, usable, word, 2 * axis, distance)
                three = (three & piece) | (two & gap)
                two = (two & piece) | (one & gap)
                one = (one & piece) | (full & gap)
                full &= piece
            _count(work, t.LACKING_ONE, side)[0] += size(one)
            _count(work, t.LACKING_TWO, side)[0] += size(two)
            _count(work, t.LACKING_THREE, side)[0] += size(three)
            while one:
                space = 64 * word + lowest(one)
                one = rest(one)
                while has(own, space):
                    space = at(rules.neighbours, 2 * axis)[8 * space]
                add(gaps, space)
    for word in every_word(rules):
        _note(work, t.WINNING, side, word, gaps[word] & reached[word])


@kernel
def measure(rules: Record, features: Record, work: Record, replies: int) -> None:
    """Measure `work.state`. Side 1's moves are already in `work.sets`, and there are so many of them."""
    for i in range(2 * t.MEASURES):
        at(work.counts, 0)[i] = 0
    free = 0
    own = _pieces(rules, work, 0)
    theirs = _pieces(rules, work, 1)
    for word in every_word(rules):
        work.empty[word] = rules.spaces[word] & ~(own[word] | theirs[word])
        free += size(work.empty[word])
    moves, parity = _count(work, t.MOVES, 0), _count(work, t.PARITY, 0)
    moves[0] = destinations(rules, at(work.state, 0), work.colour, at(work.sets, 0))
    moves[1] = replies
    parity[0] = free & 1
    parity[1] = replies & 1
    for side in range(2):
        _basics(rules, work, side)
    for side in range(2):
        if rules.capture == COVER:
            _covers(rules, work, side)
        elif rules.capture == FLIP:
            _flips(rules, features, work, side)
        if rules.goal == CONNECT:
            _connection(rules, features, work, side)
        elif rules.goal == REACH:
            _race(rules, features, work, side)
        elif rules.goal == LINE:
            _rows(rules, work, side)
