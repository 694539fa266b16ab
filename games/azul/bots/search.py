"""Alpha-beta within a round, for both Minimax and Master.

Numba cannot cache a recursive kernel, so the recursion is a stack of frames in one array. A frame is a state followed
by the fields below; a move overwrites the next frame's few numbers, and no object is made or copied.
"""

from typing import NamedTuple

import numpy as np

from common.compiled import inlined, kernel, unsigned
from common.compiled.stopwatch import nanoseconds
from games.azul.bots.evaluation import DECIDED, Judge, forget, worth
from games.azul.engine import STATE_SIZE, TURN_SIZE, on_table, position_key, take, turns
from games.azul.layout import MAX_LEGAL, MAX_TURNS, MOVE_BITS

(
    DEPTH,
    ALPHA,
    BETA,
    BEST,  # the best value so far
    LINE,  # the moves that lead to it, the first in the lowest bits, each plus 1; only the first seven fit
    COUNT,  # of the entries in MOVES
    WIDTH,  # how many of them are to be tried
    TRIED,
    SCOUTING,  # whether the current move is only being asked if it beats the best
    HASH,
    GUESSES,  # the tally of that name when the frame was opened
    KILLER,  # the last best move at this ply
    MOVES,  # entries of `value << MOVE_BITS | ~move`: the largest is the best move, and of equals the first
) = range(STATE_SIZE, STATE_SIZE + 13)
FRAME = MOVES + MAX_LEGAL
STACK_SIZE = (MAX_TURNS + 2) * FRAME
MOVE_MASK = (1 << MOVE_BITS) - 1
INFINITY = 4 * DECIDED
TO_THE_END = MAX_TURNS  # a depth that no round outlasts

# The tallies. A guess is a position that was valued before its round's end; a search with none is exact.
CLOCK, NODES, ALL_GUESSES, DEPTH_DONE, VALUE, MAIN_LINE = 0, 2, 3, 4, 5, 6
TALLIES = 7

AT_MOST, AT_LEAST = 1, 2  # what a remembered value says; both bits for an exact one


class Plan(NamedTuple):
    depth: int
    width: int
    nodes: int
    deadline: int  # in the nanoseconds of `common.compiled.stopwatch`; 0 for none
    selective: bool  # whether moves that look poor are searched less deeply
    every_move: bool  # whether each of the first moves gets its true value


class Room(NamedTuple):
    tallies: np.ndarray
    stack: np.ndarray
    table: np.ndarray  # pairs of a hash and what is known; a power of two of them, or none
    values: np.ndarray  # the entries of the first moves, as the deepest whole search left them


@inlined
def move_in(entry: int) -> int:
    return ~entry & MOVE_MASK


@inlined
def first_move(line: int) -> int:
    return (line & MOVE_MASK) - 1


@inlined
def _entry(value: int, move: int) -> int:
    return value << MOVE_BITS | ~move & MOVE_MASK


@inlined
def _step(frame: np.ndarray, child: np.ndarray, move: int) -> None:
    for i in range(TURN_SIZE):
        child[i] = frame[i]
    take(child, move)


@inlined
def _slot(table: np.ndarray, key: int) -> int:
    return key >> 32 & len(table) - 2


@inlined
def _bring_forward(frame: np.ndarray, place: int) -> None:
    """Put the best of the entries from this place on in this place."""
    top = MOVES + place
    for i in range(top + 1, MOVES + frame[COUNT]):
        if frame[unsigned(i)] > frame[unsigned(top)]:
            top = i
    frame[MOVES + place], frame[top] = frame[top], frame[MOVES + place]


@kernel
def _open(judge: Judge, room: Room, frame: np.ndarray, child: np.ndarray, width: int) -> None:
    """List and value a position's moves. That settles it at depth 1, as may the table; then none is left to try."""
    tallies, table, hint = room.tallies, room.table, frame[KILLER] if frame[DEPTH] == 1 else -1
    frame[BEST], frame[LINE], frame[WIDTH], frame[TRIED], frame[GUESSES] = -INFINITY, 0, 0, 0, tallies[ALL_GUESSES]
    if len(table):
        frame[HASH] = key = position_key(frame)
        if table[_slot(table, key)] == key:
            known = table[_slot(table, key) + 1]
            value, depth, hint = known >> 16, known >> 2 + MOVE_BITS & 31, known >> 2 & MOVE_MASK
            high_enough = known & AT_LEAST and (known & AT_MOST or value >= frame[BETA])
            if depth >= frame[DEPTH] and (high_enough or (known & AT_MOST and value <= frame[ALPHA])):
                tallies[ALL_GUESSES] += depth < TO_THE_END
                frame[BEST] = value
                return
    moves = frame[MOVES:]
    frame[COUNT] = count = turns(frame, moves)
    for i in range(1, count):
        if moves[i] == hint:
            moves[0], moves[i] = hint, moves[0]
    last, best, choice, seen = frame[DEPTH] == 1, -INFINITY, 0, 0
    while seen < count:
        move = moves[seen]
        _step(frame, child, move)
        value = -worth(judge, child, judge.weights, 0.0)
        moves[seen], seen = _entry(value, move), seen + 1
        if last and value > best:
            best, choice = value, move
            if best >= frame[BETA]:
                break
    tallies[NODES] += seen
    if last:
        tallies[ALL_GUESSES] += on_table(child) != 0
        frame[BEST], frame[LINE] = best, choice + 1
    else:
        frame[WIDTH], frame[SCOUTING] = min(count, width), False
        if move_in(moves[0]) == hint and on_table(child):  # the value of a round's last move is final
            moves[0] = _entry(INFINITY, hint)


@inlined
def _close(room: Room, frame: np.ndarray) -> None:
    if frame[LINE]:
        frame[KILLER] = move = first_move(frame[LINE])
        if len(room.table):
            depth = frame[DEPTH] if room.tallies[ALL_GUESSES] > frame[GUESSES] else TO_THE_END
            bounds = AT_MOST * (frame[BEST] < frame[BETA]) | AT_LEAST * (frame[BEST] > frame[ALPHA])
            slot = _slot(room.table, frame[HASH])
            room.table[slot] = frame[HASH]
            room.table[slot + 1] = frame[BEST] << 16 | depth << 2 + MOVE_BITS | move << 2 | bounds


@kernel
def _search(plan: Plan, judge: Judge, room: Room) -> bool:
    """Search the moves of the first frame, which is open. False if nodes or time ran out."""
    tallies, ply, next_look, again = room.tallies, 0, 0, False
    while True:
        frame, child = room.stack[ply * FRAME :], room.stack[(ply + 1) * FRAME :]
        if frame[TRIED] < frame[WIDTH] and frame[BEST] < frame[BETA]:
            if tallies[NODES] >= next_look:
                next_look = min(tallies[NODES] + 2048, plan.nodes)
                if tallies[NODES] >= plan.nodes or 0 < plan.deadline < nanoseconds(tallies[CLOCK:]):
                    return False
            tried, apart = frame[TRIED], ply == 0 and plan.every_move
            if not (again or apart):
                _bring_forward(frame, tried)
            _step(frame, child, move_in(frame[MOVES + tried]))
            alpha = -INFINITY if apart else max(frame[ALPHA], frame[BEST])
            frame[SCOUTING] = plan.selective and tried > 0 and not (again or apart)
            child[DEPTH], child[ALPHA], child[BETA], again = frame[DEPTH] - 1, -frame[BETA], -alpha, False
            if frame[SCOUTING]:
                child[DEPTH], child[ALPHA] = max(child[DEPTH] - (tried > 2) - (tried > 9), 1), -alpha - 1
            if on_table(child):
                ply += 1
                _open(judge, room, child, room.stack[(ply + 1) * FRAME :], plan.width)
                continue
            value, line, frame[SCOUTING] = frame[MOVES + tried] >> MOVE_BITS, 0, False
        elif ply == 0:
            return True
        else:
            _close(room, frame)
            ply -= 1
            frame, child = room.stack[ply * FRAME :], frame
            value, line = -child[BEST], child[LINE]
        if frame[SCOUTING] and value > max(frame[ALPHA], frame[BEST]):
            again = child[DEPTH] < frame[DEPTH] - 1 or value < frame[BETA]
        if not again:
            move = move_in(frame[MOVES + frame[TRIED]])
            frame[MOVES + frame[TRIED]] = _entry(value, move)
            frame[TRIED] += 1
            if value > frame[BEST]:
                frame[BEST], frame[LINE] = value, line << MOVE_BITS | move + 1


@kernel
def deepen(plan: Plan, judge: Judge, room: Room, state: np.ndarray) -> int:
    """The best move that ever deeper searches find within the plan. The tallies say how it went."""
    tallies, root = room.tallies, room.stack
    forget(judge.notes)
    for i in range(len(room.table)):
        room.table[i] = 0
    for frame in range(0, STACK_SIZE, FRAME):
        root[frame + KILLER] = -1
        for i in range(STATE_SIZE):
            root[frame + i] = state[i]
    tallies[NODES] = tallies[ALL_GUESSES] = 0
    root[DEPTH], root[ALPHA], root[BETA] = 1, -INFINITY, INFINITY
    _open(judge, room, root, root[FRAME:], plan.width)
    for place in range(root[COUNT]):
        _bring_forward(root, place)
    count = root[COUNT]
    wide = min(count, plan.width)
    if not plan.every_move:
        root[COUNT] = wide
    while True:
        tallies[DEPTH_DONE], tallies[VALUE], tallies[MAIN_LINE] = root[DEPTH], root[BEST], root[LINE]
        for i in range(count):
            room.values[i] = root[MOVES + i]
        if root[DEPTH] >= plan.depth or tallies[ALL_GUESSES] == root[GUESSES]:
            break
        for i in range(0 if plan.every_move else wide):
            if move_in(root[MOVES + i]) == first_move(root[LINE]):
                root[MOVES + i] = _entry(INFINITY, first_move(root[LINE]))  # ahead of bounds that equal its value
        root[DEPTH] += 1
        root[BEST], root[WIDTH], root[TRIED], root[GUESSES] = -INFINITY, root[COUNT], 0, tallies[ALL_GUESSES]
        if not _search(plan, judge, room):
            if root[TRIED] and not plan.every_move:  # the last best move went first, so a new one is better
                tallies[VALUE], tallies[MAIN_LINE] = root[BEST], root[LINE]
            break
    if not plan.every_move:
        return first_move(tallies[MAIN_LINE])
    top = room.values[0]
    for i in range(wide):
        top = max(top, room.values[i])
    return move_in(top)
