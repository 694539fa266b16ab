"""The compiled half of the game interface.

A family supplies a NamedTuple of tables and registers one kernel for each of the functions below on that type.
Code that calls them is then compiled once for each family, with no dispatch left at run time.

A state is an int64 array. Its first `HEADER` numbers mean the same in every game; the rest belongs to the family.
A move, a chance event included, is a whole number that fits 32 bits. Moves are stored, so their meaning is fixed.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from common import compiled
from common.compiled import entry, inlined, kernel
from common.compiled.randomness import below
from games.outcomes import LOSE, MAX_PLAYERS, WIN
from games.search import AlertMemory, BotParameters, SearchMemory

MOVER = 0  # a seat, CHANCE or OVER; a seat may move several times in a row
OUTCOMES = 1  # one for each seat, once the mover is OVER
HEADER = OUTCOMES + MAX_PLAYERS
CHANCE, OVER = -1, -2
NO_MOVE = -1
_LOSING, _QUIET, _UNCLEAR = range(3)  # what a move comes to; after a quiet one, the next mover has no winning move


class Row(NamedTuple):
    """Sparse features: feature `indices[i]` has `values[i]`. An index may come twice, and its values then add up."""

    indices: np.ndarray
    values: np.ndarray


def legal_moves(tables: Any, state: np.ndarray, moves: np.ndarray) -> int:
    """Write the mover's legal moves, or the events that chance can bring, and return how many."""
    raise NotImplementedError


def apply(tables: Any, state: np.ndarray, move: int) -> None:
    """Make a legal move in place, and set the next mover or the outcomes."""
    raise NotImplementedError


def chance(tables: Any, state: np.ndarray, generator: np.ndarray) -> int:
    """Draw the next event, when the mover is CHANCE."""
    raise NotImplementedError


def event_chance(tables: Any, state: np.ndarray, event: int) -> float:
    """The probability of one of the events that chance can bring. A family with no chance leaves this out."""
    return 0.0


def turn_features(tables: Any, state: np.ndarray, work: Any, row: Row) -> int:
    """Write the features that the mover's moves start from, prepare `work` for them, and return how many."""
    raise NotImplementedError


def move_features(tables: Any, state: np.ndarray, work: Any, move: int, row: Row) -> tuple[int, bool, int]:
    """Write the features of the position that a move leads to, before any chance, from the mover's side.

    Returns how many were written; whether they add to the turn's features or stand alone; and a hash of that
    position, of 62 bits. Adding lets a large board score each move by what it changes.
    """
    raise NotImplementedError


def think(
    tables: Any,
    state: np.ndarray,
    moves: np.ndarray,
    parameters: BotParameters,
    memory: SearchMemory,
    generator: np.ndarray,
) -> int:
    """Choose among `moves` for one of the family's own bots, and return the place of its choice.

    If `memory.advising`, also fill `memory.values` for every move. A family with no bots leaves this out.
    """
    return 0


def play_out(tables: Any, state: np.ndarray, moves: np.ndarray, generator: np.ndarray) -> int:
    """Play random moves to the end, and return how many. A family leaves this out unless it knows a quicker way."""
    return play_move_by_move(tables, state, moves, generator)


@kernel
def play_move_by_move(tables: Any, state: np.ndarray, moves: np.ndarray, generator: np.ndarray) -> int:
    made = 0
    while state[MOVER] != OVER:
        if state[MOVER] == CHANCE:
            move = chance(tables, state, generator)
        else:
            move, made = moves[below(generator, legal_moves(tables, state, moves))], made + 1
        apply(tables, state, move)
    return made


def winning_move(tables: Any, state: np.ndarray, memory: AlertMemory) -> int:
    """A move that ends the match with a win for the mover, or NO_MOVE. The state ends as it began.

    This default tries each legal move. A family that can tell sooner supplies its own, which may overlook rare wins.
    """
    return win_by_trial(tables, state, memory)


def alert_moves(tables: Any, state: np.ndarray, moves: np.ndarray, memory: AlertMemory) -> int:
    """Write the legal moves that a search need try, and return how many. None that it leaves out is better.

    They are a winning move; or else those that neither lose at once nor let the next mover win at once; or else all.
    """
    return alert_moves_by_trial(tables, state, moves, memory)


def play_out_alertly(
    tables: Any, state: np.ndarray, moves: np.ndarray, memory: AlertMemory, generator: np.ndarray
) -> int:
    """Play to the end, at random among the alert moves. List them in `memory.played`, and return how many."""
    return play_alertly_by_trial(tables, state, moves, memory, generator, np.int64(0))  # type: ignore[arg-type]


@kernel
def win_by_trial(tables: Any, state: np.ndarray, memory: AlertMemory) -> int:
    trial = memory.trial
    for i in range(legal_moves(tables, state, memory.replies)):
        copy_into(trial, state)
        apply(tables, trial, memory.replies[i])
        if trial[MOVER] == OVER and trial[OUTCOMES + state[MOVER]] == WIN:
            return memory.replies[i]
    return NO_MOVE


@inlined
def _outlook(tables: Any, state: np.ndarray, move: int, memory: AlertMemory) -> int:
    """Once the budget is spent it looks no more, so that a slow game cannot hold a search for long."""
    seat, child = state[MOVER], memory.child
    if memory.looks[0] < 0:
        return _UNCLEAR
    memory.looks[0] -= 1
    copy_into(child, state)
    apply(tables, child, move)
    if child[MOVER] >= 0 and child[MOVER] != seat:
        reply = winning_move(tables, child, memory)
        if reply == NO_MOVE:
            return _QUIET
        apply(tables, child, reply)
    return _LOSING if child[MOVER] == OVER and child[OUTCOMES + seat] == LOSE else _UNCLEAR


@kernel
def alert_moves_by_trial(tables: Any, state: np.ndarray, moves: np.ndarray, memory: AlertMemory) -> int:
    moves[0] = winning_move(tables, state, memory)
    if moves[0] != NO_MOVE:
        return 1
    count, kept = legal_moves(tables, state, moves), 0
    for i in range(count):
        if _outlook(tables, state, moves[i], memory) != _LOSING:
            moves[kept], kept = moves[i], kept + 1
    return kept if kept else count


@kernel
def play_alertly_by_trial(
    tables: Any, state: np.ndarray, moves: np.ndarray, memory: AlertMemory, generator: np.ndarray, made: int
) -> int:
    """`memory.played` already holds `made` moves."""
    outlook = _UNCLEAR
    while state[MOVER] != OVER:
        if state[MOVER] == CHANCE:
            apply(tables, state, chance(tables, state, generator))
            continue
        move = NO_MOVE
        if outlook != _QUIET and memory.looks[0] >= 0:
            move, memory.looks[0] = winning_move(tables, state, memory), memory.looks[0] - 1
        for untried in range(legal_moves(tables, state, moves) if move == NO_MOVE else 0, 0, -1):
            place = below(generator, untried)
            move, moves[place] = moves[place], moves[untried - 1]
            outlook = _outlook(tables, state, move, memory)
            if outlook != _LOSING:
                break
        memory.played[made], made = move * MAX_PLAYERS + state[MOVER], made + 1
        apply(tables, state, move)
    return made


def implement(tables_type: type, *kernels: Callable[..., Any]) -> None:
    """Register a family's kernels, each named after the function that it implements."""
    optional = event_chance, think, play_out, winning_move, alert_moves, play_out_alertly
    by_name: dict[str, Any] = {function.__name__: function for function in (*optional, *kernels)}
    for generic in (legal_moves, apply, chance, turn_features, move_features, *optional):
        inline = generic in (move_features, play_out)  # a call would cost a good part of what they do
        compiled.implement(generic, tables_type, by_name[generic.__name__], inline)


@inlined
def copy_into(target: np.ndarray, source: np.ndarray) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@entry
def draw_event(tables: Any, state: np.ndarray, generator: np.ndarray) -> int:
    return chance(tables, state, generator)


@entry
def fill_chances(tables: Any, state: np.ndarray, events: np.ndarray, chances: np.ndarray) -> None:
    for i in range(len(events)):
        chances[i] = event_chance(tables, state, events[i])


@entry
def legal_length(tables: Any, state: np.ndarray, played: np.ndarray, seats: np.ndarray, moves: np.ndarray) -> int:
    """Make moves from outside for as long as each is legal for the seat named with it, and return how many were."""
    for i in range(len(played)):
        if state[MOVER] == OVER or state[MOVER] != seats[i]:
            return i
        found = False
        for j in range(legal_moves(tables, state, moves)):
            found |= moves[j] == played[i]
        if not found:
            return i
        apply(tables, state, played[i])
    return len(played)
