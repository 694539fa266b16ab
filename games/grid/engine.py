"""The rules of every grid game, compiled.

After the common header, a state holds the three fields below, then black's spaces and white's, as sets of
`games.grid.bits`. A player's moves are found as `sets`: for each word and each way, the spaces that it leads to.
"""

import numpy as np

from common.compiled import inlined, kernel
from games.geometry.moves import MAX_SPACES, PASS, STEP, SWAP
from games.grid.bits import Pointer, add, at, clear, has, lowest, packed, remove, rest, room, size, unpacked, window
from games.grid.layout import CONNECT, FLIP, LINE, MOST, REACH, SPACES, WORDS
from games.grid.rules import GridRules
from games.grid.tables import MASK, SHIFT, Record, Tables, edge, every_direction, every_word, look, look_at
from games.kernel import HEADER, MOVER, OUTCOMES, OVER
from games.outcomes import DRAW, LOSE, WIN

OPENING = HEADER  # under the swap rule it counts down: FIRST_MOVE, MAY_SWAP, and then 0
SWAPPED = OPENING + 1  # if so, the first seat plays white
STEPS = SWAPPED + 1  # counted only where there is a limit
BOARD = STEPS + 1
MAY_SWAP, FIRST_MOVE = 1, 2
SETS = 8 * WORDS


def first_state(rules: GridRules) -> np.ndarray:
    state = np.zeros(BOARD + 2 * -(-rules.grid.spaces // 64), np.int64)
    if rules.swap:
        state[OPENING] = FIRST_MOVE
    for colour, words in enumerate(state[BOARD:].reshape(2, -1)):
        words[:] = packed(space for space, own in rules.placed if own == colour)[: len(words)]
    return state


def pieces_in(state: np.ndarray) -> dict[int, int]:
    """The colour on each space that has a piece."""
    sets = state[BOARD:].reshape(2, -1).tolist()
    return {space: colour for colour, words in enumerate(sets) for space in unpacked(words)}


def with_piece(state: np.ndarray, space: int, colour: int | None) -> np.ndarray:
    """A copy in which a space has this colour, or is empty."""
    changed = state.copy()
    words = changed[BOARD:].view(np.uint64).reshape(2, -1)[:, space // 64]
    bit = np.uint64(1 << (space % 64))
    words &= ~bit
    if colour is not None:
        words[colour] |= bit
    return changed


@inlined
def colour_to_move(state: Pointer) -> int:
    return state[MOVER] ^ state[SWAPPED]


@inlined
def held(rules: Record, state: Pointer, colour: int) -> Pointer:
    return at(state, BOARD + colour * rules.words)


@inlined
def meet(rules: Record, some: Pointer, others: Pointer) -> bool:
    shared = 0
    for word in every_word(rules):
        shared |= some[word] & others[word]
    return shared != 0


@kernel
def flanking(rules: Record, own: Pointer, theirs: Pointer, word: int, free: int) -> int:
    """Those of the free spaces in a word on which a piece would flip some."""
    found = 0
    for direction in every_direction(rules):
        if rules.words == 1:  # runs grow back from their far ends, with no branch to mispredict
            how = look_at(rules, word, direction, 1)
            between = theirs[0] & how[MASK]
            run = window(own[0], own[0], how[SHIFT]) & between
            for _ in range(rules.longest_run - 1):
                run |= window(run, run, how[SHIFT]) & between
            found |= window(run, run, how[SHIFT]) & how[MASK]
        else:
            run = free & look(rules, theirs, word, direction, 1)
            distance = 2
            while run:
                found |= run & look(rules, own, word, direction, distance)
                run &= look(rules, theirs, word, direction, distance)
                distance += 1
    return found & free


@kernel
def destinations(rules: Record, state: Pointer, colour: int, sets: Pointer) -> int:
    """Write a colour's moves as sets, and return how many moves there are."""
    own = held(rules, state, colour)
    theirs = held(rules, state, 1 - colour)
    count = 0
    for word in every_word(rules):
        free = rules.spaces[word] & ~(own[word] | theirs[word])
        if rules.must_capture:  # the space that a piece leaves is too near to be the far end of a run that it flips
            free = flanking(rules, own, theirs, word, free) if rules.capture == FLIP else 0
        for way in range(rules.ways & 15):
            found = free
            if rules.stepping:
                found = (free & rules.onto_empty[way]) | (theirs[word] & rules.onto_piece[way])
                found &= look(rules, own, word, rules.way_directions[way] ^ colour ^ 1, 1)
            sets[word * rules.ways + way] = found
            count += size(found)
    return count


@inlined
def move_to(rules: Record, colour: int, way: int, space: int) -> int:
    return space * rules.move_scale + at(rules.move_base, 8 * colour)[way]


@kernel
def spread(rules: Record, own: Pointer, group: Pointer, around: Pointer) -> None:
    """Add to a group each piece in `around`, and that piece's neighbours to `around`, until there are no more."""
    while True:
        space = -1
        for word in every_word(rules):
            waiting = around[word] & own[word] & ~group[word]
            space = 64 * word + lowest(waiting) if waiting else space
        if space < 0:
            return
        add(group, space)
        for word in every_word(rules):
            around[word] |= at(rules.touching, word * SPACES)[space]


@kernel
def meets_goal(rules: Record, own: Pointer, colour: int, space: int) -> bool:
    """Whether a colour has won by the piece that it has just played on a space."""
    if rules.goal == LINE:
        for word in every_word(rules):
            for direction in range(0, rules.directions, 2):
                row = own[word]
                length = 1
                while row and length < rules.line:
                    row &= look(rules, own, word, direction, length)
                    length += 1
                if row:
                    return True
    if rules.goal > REACH or not meet(rules, own, edge(rules, colour, 1)):
        return False
    if rules.goal == CONNECT:
        group, around = room(WORDS), room(WORDS)
        clear(group)
        clear(around)
        add(around, space)
        if meet(rules, own, edge(rules, colour, 0)):
            spread(rules, own, group, around)
        return meet(rules, group, edge(rules, colour, 0)) and meet(rules, group, edge(rules, colour, 1))
    return True


@kernel
def move_piece(rules: Record, own: Pointer, theirs: Pointer, move: int) -> None:
    space = move & (MAX_SPACES - 1)
    if rules.stepping:
        remove(own, move // MAX_SPACES - STEP)
        remove(theirs, space)
    add(own, space)
    if rules.capture == FLIP:
        for direction in every_direction(rules):
            onwards = at(rules.neighbours, direction)
            first = end = onwards[8 * space]
            while end >= 0 and has(theirs, end):
                end = onwards[8 * end]
            if first != end and end >= 0 and has(own, end):
                while first != end:
                    add(own, first)
                    remove(theirs, first)
                    first = onwards[8 * first]


@inlined
def finish(state: Pointer, seat: int, outcome: int) -> None:
    state[MOVER] = OVER
    state[OUTCOMES + seat] = outcome
    state[OUTCOMES + 1 - seat] = WIN - outcome


@kernel
def play(rules: Record, state: Pointer, move: int, sets: Pointer) -> int:
    """Make a move. Write the other colour's moves as sets, and return how many there are."""
    state[OPENING] -= state[OPENING] > 0
    state[SWAPPED] |= move == SWAP
    seat = state[MOVER]
    colour = colour_to_move(state)
    won = False
    own, theirs = held(rules, state, colour), held(rules, state, 1 - colour)
    if move < PASS:
        move_piece(rules, own, theirs, move)
        won = meets_goal(rules, own, colour, move & (MAX_SPACES - 1))
        state[STEPS] += rules.step_limit > 0
    count = destinations(rules, state, 1 - colour, sets)
    state[MOVER] = 1 - seat
    if won or (count == 0 and rules.stuck_loses):
        finish(state, seat, WIN)
    elif 0 < rules.step_limit <= state[STEPS] or (count == 0 and destinations(rules, state, colour, room(SETS)) == 0):
        lead = 0
        for word in every_word(rules):
            lead += size(own[word]) - size(theirs[word])
        finish(state, seat, DRAW if rules.goal != MOST or lead == 0 else WIN if lead > 0 else LOSE)
    return count


@kernel
def list_moves(rules: Record, state: Pointer, moves: Pointer) -> int:
    colour = colour_to_move(state)
    sets = room(SETS)
    count = 0
    if destinations(rules, state, colour, sets) == 0:
        moves[0] = PASS
        count = 1
    for word in every_word(rules):
        for way in range(rules.ways & 15):
            found = sets[word * rules.ways + way]
            while found:
                moves[count] = move_to(rules, colour, way, 64 * word + lowest(found))
                found = rest(found)
                count += 1
    if state[OPENING] == MAY_SWAP:
        moves[count] = SWAP
        count += 1
    return count


def legal_moves(tables: Tables, state: np.ndarray, moves: np.ndarray) -> int:
    return list_moves(tables.rules[0], at(state, 0), at(moves, 0))


def apply(tables: Tables, state: np.ndarray, move: int) -> None:
    play(tables.rules[0], at(state, 0), move, room(SETS))
