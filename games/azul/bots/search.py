"""Alpha-beta within a round, for both Minimax and Master.

A kernel cannot call itself, so the recursion is a stack of frames. A move overwrites the few numbers of the next
frame's state that a turn can change, and no object is made or copied.

An entry is a move with its value, as one number: the largest is the best move, and of equals the first. A line is the
moves that lead to a value, the first in the lowest bits, each plus 1; only the first seven fit.
"""

from typing import Any, NamedTuple

import numpy as np

from common.compiled import inlined, kernel, unsigned
from common.compiled.stopwatch import nanoseconds
from games.azul.bots.evaluation import DECIDED, NOTES_SIZE, Evaluation, forget, worth
from games.azul.engine import STATE_SIZE, TURN_SIZE, on_table, position_key, take, turns
from games.azul.layout import MAX_LEGAL, MAX_TURNS, MOVE_BITS

FRAME = np.dtype(
    [
        ("state", np.int64, STATE_SIZE),
        ("depth", np.int64),
        ("alpha", np.int64),
        ("beta", np.int64),
        ("best", np.int64),  # the best value so far
        ("line", np.int64),  # that leads to it
        ("count", np.int64),  # of its entries
        ("width", np.int64),  # how many of them are to be tried
        ("tried", np.int64),
        ("scouting", np.int64),  # whether the current move is only being asked if it beats the best
        ("key", np.int64),
        ("guesses", np.int64),  # the room's, when the frame was opened
        ("killer", np.int64),  # the last best move at this ply
        ("entries", np.int64, MAX_LEGAL),
    ],
    align=True,
)
ROOM = np.dtype(
    [
        ("clock", np.int64, 2),
        ("nodes", np.int64),
        ("guesses", np.int64),  # positions that were valued before their round's end; a search with none is exact
        ("value", np.int64),  # these three are as the deepest whole search left them
        ("main_line", np.int64),
        ("entries", np.int64, MAX_LEGAL),
        ("notes", np.int64, NOTES_SIZE),  # the evaluation's
        ("stack", FRAME, MAX_TURNS + 2),
    ],
    align=True,
)
ROOM_WORDS = ROOM.itemsize // 8
REMEMBERED = np.dtype(
    [("key", np.int64), ("value", np.int32), ("move", np.int16), ("depth", np.int8), ("bounds", np.int8)], align=True
)
AT_MOST, AT_LEAST = 1, 2  # what a remembered value says; both bits for an exact one

MOVE_MASK = (1 << MOVE_BITS) - 1
INFINITY = 4 * DECIDED
TO_THE_END = MAX_TURNS  # a depth that no round outlasts


class Plan(NamedTuple):
    depth: int
    width: int
    nodes: int
    deadline: int  # in the nanoseconds of `common.compiled.stopwatch`; 0 for none
    selective: bool  # whether moves that look poor are searched less deeply
    every_move: bool  # whether each of the first moves gets its true value


@inlined
def room_in(memory: np.ndarray) -> Any:
    """A search's memory is its ROOM, and then a table of REMEMBERED positions: a power of two of them, or none."""
    return memory[:ROOM_WORDS].view(ROOM)[0]


@inlined
def move_in(entry: int) -> int:
    return ~entry & MOVE_MASK


@inlined
def value_in(entry: int) -> int:
    return entry >> MOVE_BITS


@inlined
def first_move(line: int) -> int:
    return (line & MOVE_MASK) - 1


@inlined
def _entry(value: int, move: int) -> int:
    return (value << MOVE_BITS) | (~move & MOVE_MASK)


@inlined
def _step(frame: Any, child: Any, move: int) -> None:
    for i in range(TURN_SIZE):
        child.state[i] = frame.state[i]
    take(child.state, move)


@inlined
def _slot(table: np.ndarray, key: int) -> Any:
    return table[unsigned((key >> 33) & (len(table) - 1))]


@inlined
def _bring_forward(frame: Any, place: int) -> None:
    """Put the best of the entries from this place on in this place."""
    entries = frame.entries
    top = place
    for i in range(place + 1, frame.count):
        if entries[unsigned(i)] > entries[unsigned(top)]:
            top = i
    entries[place], entries[top] = entries[top], entries[place]


@inlined
def _settles(known: Any, frame: Any) -> bool:
    """Whether what is remembered of a position makes a search of it needless."""
    if known.depth < frame.depth:
        return False
    if known.bounds == AT_LEAST:
        return known.value >= frame.beta
    if known.bounds == AT_MOST:
        return known.value <= frame.alpha
    return known.bounds == AT_MOST | AT_LEAST


@kernel
def _open(evaluation: Evaluation, room: Any, table: np.ndarray, ply: int, width: int) -> None:
    """List and value a position's moves. That settles it at depth 1, as may the table; then none is left to try."""
    frame, child = room.stack[ply], room.stack[ply + 1]
    is_last = frame.depth == 1
    hint = frame.killer if is_last else -1
    frame.best = -INFINITY
    frame.line = frame.width = frame.tried = 0
    frame.guesses = room.guesses
    if len(table):
        frame.key = position_key(frame.state)
        known = _slot(table, frame.key)
        if known.key == frame.key:
            hint = known.move
            if _settles(known, frame):
                room.guesses += known.depth < TO_THE_END
                frame.best = known.value
                return
    entries = frame.entries  # they begin as bare moves
    frame.count = turns(frame.state, entries)
    for i in range(1, frame.count):
        if entries[i] == hint:
            entries[i] = entries[0]
            entries[0] = hint
    best = -INFINITY
    choice = seen = 0
    while seen < frame.count:
        move = entries[seen]
        _step(frame, child, move)
        value = -worth(evaluation, child.state, evaluation.weights, 0.0)
        entries[seen] = _entry(value, move)
        seen += 1
        if is_last and value > best:
            best = value
            choice = move
            if best >= frame.beta:
                break
    room.nodes += seen
    if is_last:
        room.guesses += on_table(child.state) != 0
        frame.best = best
        frame.line = choice + 1
    else:
        frame.width = min(frame.count, width)
        frame.scouting = False
        if move_in(entries[0]) == hint and on_table(child.state):  # the value of a round's last move is final
            entries[0] = _entry(INFINITY, hint)


@inlined
def _close(room: Any, table: np.ndarray, frame: Any) -> None:
    if not frame.line:
        return
    frame.killer = first_move(frame.line)
    if len(table):
        known = _slot(table, frame.key)
        known.key = frame.key
        known.value = frame.best
        known.move = frame.killer
        known.depth = frame.depth if room.guesses > frame.guesses else TO_THE_END
        known.bounds = (AT_MOST if frame.best < frame.beta else 0) | (AT_LEAST if frame.best > frame.alpha else 0)


@inlined
def _enter_next(plan: Plan, frame: Any, child: Any, apart: bool, again: bool) -> None:
    """Set up the child for the frame's next move, or `again` for the one that it has only scouted."""
    if not (again or apart):
        _bring_forward(frame, frame.tried)
    _step(frame, child, move_in(frame.entries[frame.tried]))
    alpha = -INFINITY if apart else max(frame.alpha, frame.best)
    child.depth = frame.depth - 1
    child.alpha = -frame.beta
    child.beta = -alpha
    frame.scouting = plan.selective and frame.tried > 0 and not (again or apart)
    if frame.scouting:
        reduction = 2 if frame.tried > 9 else 1 if frame.tried > 2 else 0
        child.depth = max(child.depth - reduction, 1)
        child.alpha = -alpha - 1


@kernel
def _search(plan: Plan, evaluation: Evaluation, room: Any, table: np.ndarray) -> bool:
    """Search the moves of the first frame, which is open. False if nodes or time ran out."""
    ply = next_look = 0
    again = False
    while True:
        frame, child = room.stack[ply], room.stack[ply + 1]
        if frame.tried < frame.width and frame.best < frame.beta:
            if room.nodes >= next_look:
                next_look = min(room.nodes + 2048, plan.nodes)
                if room.nodes >= plan.nodes or 0 < plan.deadline < nanoseconds(room.clock):
                    return False
            _enter_next(plan, frame, child, ply == 0 and plan.every_move, again)
            again = False
            if on_table(child.state):
                ply += 1
                _open(evaluation, room, table, ply, plan.width)
                continue
            value = value_in(frame.entries[frame.tried])
            line = 0
            frame.scouting = False
        elif ply == 0:
            return True
        else:
            _close(room, table, frame)
            ply -= 1
            frame, child = room.stack[ply], room.stack[ply + 1]
            value = -child.best
            line = child.line
        if frame.scouting and value > max(frame.alpha, frame.best):
            again = child.depth < frame.depth - 1 or value < frame.beta
        if not again:
            move = move_in(frame.entries[frame.tried])
            frame.entries[frame.tried] = _entry(value, move)
            frame.tried += 1
            if value > frame.best:
                frame.best = value
                frame.line = (line << MOVE_BITS) | (move + 1)


@inlined
def _clear(room: Any, table: np.ndarray, state: np.ndarray) -> None:
    forget(room.notes)
    for i in range(len(table)):
        table[i].key = table[i].value = table[i].move = table[i].depth = table[i].bounds = 0
    for ply in range(len(room.stack)):
        room.stack[ply].killer = -1
        for i in range(STATE_SIZE):
            room.stack[ply].state[i] = state[i]
    room.nodes = room.guesses = 0


@kernel
def deepen(plan: Plan, evaluation: Evaluation, memory: np.ndarray, state: np.ndarray) -> int:
    """The best move that ever deeper searches find within the plan. The room says how it went."""
    room = room_in(memory)
    table = memory[ROOM_WORDS:].view(REMEMBERED)
    _clear(room, table, state)
    root = room.stack[0]
    root.depth = 1
    root.alpha = -INFINITY
    root.beta = INFINITY
    _open(evaluation, room, table, 0, plan.width)
    count = root.count
    for place in range(count):
        _bring_forward(root, place)
    width = min(count, plan.width)
    if not plan.every_move:
        root.count = width
    while True:
        room.value = root.best
        room.main_line = root.line
        for i in range(count):
            room.entries[i] = root.entries[i]
        if root.depth >= plan.depth or room.guesses == root.guesses:
            break
        if not plan.every_move:
            for i in range(width):
                if move_in(root.entries[i]) == first_move(root.line):
                    root.entries[i] = _entry(INFINITY, first_move(root.line))  # ahead of bounds that equal its value
        root.depth += 1
        root.best = -INFINITY
        root.width = root.count
        root.tried = 0
        root.guesses = room.guesses
        if not _search(plan, evaluation, room, table):
            if root.tried and not plan.every_move:  # the last best move went first, so a new one is better
                room.value = root.best
                room.main_line = root.line
            break
    if not plan.every_move:
        return first_move(room.main_line)
    top = room.entries[0]
    for i in range(width):
        top = max(top, room.entries[i])
    return move_in(top)
