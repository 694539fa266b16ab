"""Solving a small game without chance, by visiting every state; and playing by the solution.

A state counts its moves, so none comes twice, and `longest` is honoured. A table holds each state's 64-bit hash and
its value to the first seat: 0 for a draw, and otherwise `BEST` less the match's length, with the winner's sign.
"""

import functools
from typing import Any, NamedTuple

import numpy as np

from common.compiled import Wholes, Wholes2D, entry, implement, kernel
from games.authored import handles, layout
from games.authored.translation.machine import Machine
from games.kernel import MOVER, OUTCOMES, OVER, Referee, copy_into, state_key
from games.outcomes import DRAW
from games.search import DRAW_CHANCE, RESULT, BotParameters, SearchMemory, Thinker, one_of_the_best

BEST = 30_000
_SLOTS = (1 << 14, 1 << 20)  # it tries the smaller table first; either may be half filled
_WORK = 1_000_000_000
_MOVES = 1 << 18  # that wait along one line of play
_FULL, _GIVEN_UP, _SOLVED = range(3)


class _Walk(NamedTuple):
    """The first three have a row for each depth."""

    states: Wholes2D
    bottoms: Wholes  # where its untried moves begin in `moves`
    values: Wholes
    moves: Wholes
    table: Wholes  # a hash, and then a value


@kernel
def _place(table: np.ndarray, key: int) -> int:
    """Where a hash is, or would go."""
    place = (key >> 31) & (len(table) - 2)
    while table[place] and table[place] != key:
        place = (place + 2) & (len(table) - 2)
    return place


@kernel
def _final_value(state: np.ndarray) -> int:
    return (state[OUTCOMES] - DRAW) * (BEST - state[layout.MADE])


@entry
def solve(referee: Referee, walk: _Walk, max_legal: int, moves_left: int) -> int:
    states, table = walk.states, walk.table
    depth = top = solved = 0
    descending = True
    while depth >= 0:
        state = states[depth]
        if descending:
            if top + max_legal > len(walk.moves):
                return _GIVEN_UP
            walk.bottoms[depth] = top
            walk.values[depth] = -BEST if state[MOVER] == 0 else BEST
            top += referee.legal_moves(state, walk.moves[top : top + max_legal])
            descending = False
        if top > walk.bottoms[depth]:
            top -= 1
            moves_left -= 1
            child = states[depth + 1]
            copy_into(child, state)
            referee.apply(child, walk.moves[top])
            if moves_left < 0 or child[layout.ENDING] == layout.FAULT:
                return _GIVEN_UP
            if child[MOVER] == OVER:
                value = _final_value(child)
            else:
                place = _place(table, state_key(child))
                if not table[place]:
                    depth += 1
                    descending = True
                    continue
                value = table[place + 1]
        else:
            solved += 1
            if 4 * solved > len(table):
                return _FULL
            value = walk.values[depth]
            key = state_key(state)
            place = _place(table, key)
            table[place] = key
            table[place + 1] = value
            depth -= 1
        if depth >= 0:
            best = walk.values[depth]
            walk.values[depth] = max(best, value) if states[depth, MOVER] == 0 else min(best, value)
    return _SOLVED


@functools.lru_cache(maxsize=4)
def table_of(machine: Machine, move_work: int) -> np.ndarray | None:
    """None if the game is too large, or has a fault somewhere."""
    depths = machine.program.longest + 2
    for slots in _SLOTS:
        states = np.empty((depths, machine.size), np.int64)
        states[0] = machine.first_state
        rooms = (np.empty(size, np.int64) for size in (depths, depths, _MOVES))
        walk = _Walk(states, *rooms, np.zeros(2 * slots, np.int64))  # type: ignore[call-arg]
        found = solve(handles.referee(machine), walk, machine.max_legal, _WORK // (move_work + 3 * machine.size))
        if found != _FULL:
            return walk.table if found == _SOLVED else None
    return None


def is_small(machine: Machine, move_work: int) -> bool:
    return table_of(machine, move_work) is not None


def parameters_for(game: Any) -> BotParameters:
    machine = game.machine
    table = table_of(machine, game.rules.move_work)
    assert table is not None, "Perfect is asked to play only where it is fit"
    return BotParameters(knowledge=table.view(np.float64), wholes=machine.size)


def think(
    tables: handles.Tables,
    state: np.ndarray,
    moves: np.ndarray,
    parameters: BotParameters,
    memory: SearchMemory,
    generator: np.ndarray,
) -> int:
    """Any best move, evenly; when winning, a quickest win. An adviser's slower wins score a hair less."""
    table = parameters.knowledge.view(np.int64)
    child = memory.whole
    for i in range(len(moves)):
        copy_into(child, state)
        tables.referee.apply(child, moves[i])
        value = _final_value(child) if child[MOVER] == OVER else table[_place(table, state_key(child)) + 1]
        worth = max(value if state[MOVER] == 0 else -value, -1)
        memory.values[i, RESULT] = 1 - (BEST - worth - state[layout.MADE]) * 1e-10 if worth > 0 else worth
        memory.values[i, DRAW_CHANCE] = worth == 0
    return one_of_the_best(memory, len(moves), generator)


PARTS = implement(Thinker, handles.Tables, think), solve
