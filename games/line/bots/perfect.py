"""Perfect play at the line games that are small enough to solve.

A position's number is its board in base `colours + 1`, then the mover and the pieces left in the turn. Its value is
from the first seat's side: 0 for a draw, and otherwise `BEST` less the moves until the line, with the winner's sign.

The moves made so far are left out. That is sound where a stalemate draws: a quickest win repeats no position.
"""

from typing import Annotated

import numpy as np

from common.compiled import Wholes, Wholes2D, entry, implement, kernel
from games.kernel import MOVER, OUTCOMES, OVER, copy_into
from games.line.engine import BOARD, FREE, LEFT, RESERVE, STEPS, apply, legal_moves
from games.line.game import LineGame
from games.line.layout import EMPTY, LOCKED, MAX_SPACES, PASS
from games.line.tables import Tables
from games.outcomes import DRAW
from games.search import DRAW_CHANCE, RESULT, BotParameters, SearchMemory, Thinker, one_of_the_best

BEST = 30_000
LISTED = 1  # the value of a position that has been found and not yet solved
_DRAWN = 2  # stands for 0 while `solve_placing` runs, where 0 is a position that has not been reached
_NUMBER, _UNTRIED, _BEST, _MOVES = range(4)  # a level of its stack
_Values = Annotated[np.ndarray, np.int16, 1]
_Numbers = Annotated[np.ndarray, np.int32, 1]


def parameters_for(game: LineGame) -> BotParameters:
    rules, tables, first_state, max_legal = game.rules, game.tables, game.first_state, game.max_legal
    knowledge = np.zeros(-(-rules.position_numbers // 4))  # four values of 16 bits in each number
    if rules.movement == "none":
        depth = 3 * (rules.grid.spaces + 1)  # a piece and two passes for each space
        free = np.isin(np.arange(rules.grid.spaces), rules.locked, invert=True)
        digits = 2 * rules.pieces_a_turn * (len(rules.reserve) + 1) ** (free.sum() - free.cumsum())
        stack = np.empty((depth, _MOVES + max_legal), np.int64)
        solve_placing(tables, np.tile(first_state, (depth, 1)), stack, digits, knowledge.view(np.int16))
    else:
        found = np.empty(rules.position_numbers, np.int32)  # memory that is never written is never taken
        states = np.tile(first_state, (3, 1))
        solve_moving(tables, states, np.empty(max_legal, np.int64), found, knowledge.view(np.int16))
    return BotParameters(knowledge=knowledge, wholes=len(first_state))


@kernel
def _number(tables: Tables, state: np.ndarray) -> int:
    number = 0
    for space in range(tables.spaces):
        if state[BOARD + space] != LOCKED:
            number = number * (tables.colour_count + 1) + state[BOARD + space] + 1
    return (number * 2 + state[MOVER]) * tables.pieces_a_turn + state[LEFT] - 1


@kernel
def _set_up(tables: Tables, first: np.ndarray, number: int, state: np.ndarray) -> None:
    copy_into(state, first[: BOARD + tables.spaces])
    state[LEFT] = number % tables.pieces_a_turn + 1
    number //= tables.pieces_a_turn
    state[MOVER] = number % 2
    number //= 2
    for space in range(tables.spaces - 1, -1, -1):
        before = first[BOARD + space]
        if before != LOCKED:
            now = number % (tables.colour_count + 1) - 1
            number //= tables.colour_count + 1
            state[BOARD + space] = now
            state[FREE] += (now == EMPTY) - (before == EMPTY)
            state[RESERVE + max(before, 0)] += before != EMPTY
            state[RESERVE + max(now, 0)] -= now != EMPTY


@kernel
def _after(tables: Tables, state: np.ndarray, move: int, child: np.ndarray) -> int:
    """Make a move on a copy, and return the number of the position that follows; -1 if the match is over."""
    copy_into(child, state[: BOARD + tables.spaces + state[STEPS]])
    apply(tables, child, move)
    return -1 if child[MOVER] == OVER else _number(tables, child)


@kernel
def _worth(values: np.ndarray, number: int, child: np.ndarray) -> int:
    """The value of the move that led to `child`."""
    if number < 0:
        return (child[OUTCOMES] - DRAW) * BEST
    value = np.int64(values[number])
    return value - (value > 0) + (value < 0)  # type: ignore[return-value]


@kernel
def _enter(tables: Tables, state: np.ndarray, number: int, level: np.ndarray) -> None:
    level[_NUMBER] = number
    level[_UNTRIED] = legal_moves(tables, state, level[_MOVES:])
    level[_BEST] = -BEST


@entry
def solve_placing(tables: Tables, states: Wholes2D, stack: Wholes2D, digits: Wholes, values: _Values) -> None:
    """Depth first. `digits` is what a space adds to a number, so a move to a solved position need not be made."""
    depth = 0
    turn = tables.pieces_a_turn
    _enter(tables, states[0], _number(tables, states[0]), stack[0])
    while depth >= 0:
        state = states[depth]
        level = stack[depth]
        sign = 1 - 2 * state[MOVER]
        if level[_UNTRIED] == 0:
            values[level[_NUMBER]] = sign * level[_BEST] if level[_BEST] else _DRAWN
            depth -= 1
            continue
        move = level[_MOVES + level[_UNTRIED] - 1]
        number = level[_NUMBER] + (0 if move == PASS else (move // MAX_SPACES + 1) * digits[move % MAX_SPACES])
        number += -1 if state[LEFT] > 1 and move != PASS else sign * turn + turn - state[LEFT]
        if values[number] == 0:
            number = _after(tables, state, move, states[depth + 1])
        if number >= 0 and values[number] == 0:
            depth += 1
            _enter(tables, states[depth], number, stack[depth])
        else:
            worth = 0 if number >= 0 and values[number] == _DRAWN else _worth(values, number, states[depth + 1])
            level[_BEST], level[_UNTRIED] = max(level[_BEST], sign * worth), level[_UNTRIED] - 1
    for number in range(len(values)):
        if values[number] == _DRAWN:
            values[number] = 0


@entry
def solve_moving(tables: Tables, states: Wholes2D, moves: Wholes, found: _Numbers, values: _Values) -> None:
    """List the positions breadth first; then value them backwards, again and again until none changes."""
    first = states[0]
    state = states[1]
    child = states[2]
    found[0] = _number(tables, first)
    done = 0
    count = 1
    values[found[0]] = LISTED
    while done < count:
        _set_up(tables, first, found[done], state)
        for i in range(legal_moves(tables, state, moves)):
            number = _after(tables, state, moves[i], child)
            if number >= 0 and values[number] != LISTED:
                values[number] = LISTED
                found[count] = number
                count += 1
        done += 1
    changed = True
    while changed:
        changed = False
        for place in range(count - 1, -1, -1):
            _set_up(tables, first, found[place], state)
            sign = 1 - 2 * state[MOVER]
            best = -BEST
            for i in range(legal_moves(tables, state, moves)):
                best = max(best, sign * _worth(values, _after(tables, state, moves[i], child), child))
            changed |= values[found[place]] != sign * best
            values[found[place]] = sign * best


def think(
    tables: Tables,
    state: np.ndarray,
    moves: np.ndarray,
    parameters: BotParameters,
    memory: SearchMemory,
    generator: np.ndarray,
) -> int:
    """Any best move, evenly; when winning, a quickest win. An adviser's slower wins score a hair less."""
    values = parameters.knowledge.view(np.int16)
    sign = 1 - 2 * state[MOVER]
    for i in range(len(moves)):
        worth = sign * _worth(values, _after(tables, state, moves[i], memory.whole), memory.whole)
        worth = -1 if worth < 0 else worth
        memory.values[i, RESULT] = 1 - (BEST - worth) * 1e-9 if worth > 0 else worth
        memory.values[i, DRAW_CHANCE] = worth == 0
    return one_of_the_best(memory, len(moves), generator)


PARTS = implement(Thinker, Tables, think), solve_placing, solve_moving
