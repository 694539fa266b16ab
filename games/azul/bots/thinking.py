"""How each of Azul's bots picks its move, and what it expects of every move when it advises."""

import math

import numpy as np

from common.compiled import implement, inlined, kernel
from common.compiled.stopwatch import nanoseconds
from games.azul import wall
from games.azul.bots import search, uct
from games.azul.bots.evaluation import NOTES_SIZE, UNIT, Judge
from games.azul.bots.simple import greedy_rank, naive_rank, score_now
from games.azul.engine import STATE_SIZE, WALL, Tables
from games.azul.layout import MAX_LEGAL, MOVE_BITS
from games.kernel import MOVER
from games.search import DRAW_CHANCE, RESULT, BotParameters, SearchMemory, Thinker

NAIVE, GREEDY, UCT, MINIMAX, MASTER = range(5)  # `BotParameters.kind`
MILLISECONDS, COUNT, ROLLOUTS, WHOLE_GAME, DEPTH, WIDTH, ENDINGS, OPTIONS = range(8)  # COUNT: iterations or nodes

_VALUES_AT = search.TALLIES
_STACK_AT = _VALUES_AT + MAX_LEGAL
_NOTES_AT = _STACK_AT + search.STACK_SIZE
TABLE_AT = _NOTES_AT + NOTES_SIZE
_JUST_BELOW = 1e-6


@inlined
def expected(lead: float, stage: int) -> float:
    """A lead in points as a result from -1 to 1. The later in the game, the more a point decides."""
    return math.tanh(lead / (14 - 2 * stage))


@inlined
def _place(moves: np.ndarray, move: int) -> int:
    place = 0
    while moves[place] != move:
        place += 1
    return place


@inlined
def _deadline(parameters: BotParameters, memory: SearchMemory) -> int:
    limit = int(parameters.options[MILLISECONDS]) * 1_000_000
    return nanoseconds(memory.whole) + limit if limit else 0


@inlined
def judge_for(state: np.ndarray, parameters: BotParameters, memory: SearchMemory) -> Judge:
    stage = wall.stage(state[WALL], state[WALL + 1])
    return Judge(parameters.knowledge, parameters.options[ENDINGS] != 0, stage, memory.whole[_NOTES_AT:TABLE_AT])


@kernel
def by_search(state: np.ndarray, moves: np.ndarray, parameters: BotParameters, memory: SearchMemory) -> int:
    """The search's tallies are left at the start of `memory.whole`."""
    whole, options, judge = memory.whole, parameters.options, judge_for(state, parameters, memory)
    depth, width, nodes = int(options[DEPTH]), int(options[WIDTH]), int(options[COUNT])
    plan = search.Plan(depth, width, nodes, _deadline(parameters, memory), parameters.kind == MASTER, memory.advising)
    room = search.Room(
        whole[:_VALUES_AT], whole[_STACK_AT:_NOTES_AT], whole[TABLE_AT : parameters.wholes], whole[_VALUES_AT:_STACK_AT]
    )
    choice = _place(moves, search.deepen(plan, judge, room, state))
    for entry in room.values[: len(moves) if memory.advising else 0]:
        memory.values[_place(moves, search.move_in(entry)), RESULT] = expected((entry >> MOVE_BITS) / UNIT, judge.stage)
    return choice


@kernel
def _by_uct(
    state: np.ndarray, moves: np.ndarray, parameters: BotParameters, memory: SearchMemory, generator: np.ndarray
) -> int:
    options, tree, stage = parameters.options, memory.whole[uct.TREE_AT :], wall.stage(state[WALL], state[WALL + 1])
    budget = uct.Budget(
        int(options[COUNT]), _deadline(parameters, memory), int(options[ROLLOUTS]), options[WHOLE_GAME] != 0
    )
    uct.grow(budget, state, memory.whole[: parameters.wholes], generator)
    child, choice, most, top = tree[uct.CHILD], 0, 0, 0
    while child:
        place, visits = _place(moves, tree[child + uct.MOVE]), tree[child + uct.VISITS]
        memory.values[place, RESULT] = expected(tree[child + uct.LEAD] / visits, stage)
        if visits > most or (visits == most and tree[child + uct.REWARD] > top):
            choice, most, top = place, visits, tree[child + uct.REWARD]
        child = tree[child + uct.SIBLING]
    return choice


@kernel
def _by_rank(state: np.ndarray, moves: np.ndarray, parameters: BotParameters, memory: SearchMemory) -> int:
    """Naive's advice counts a tile on a line as a point; Greedy's is its lead if the round ended now."""
    stage, other = wall.stage(state[WALL], state[WALL + 1]), score_now(state, 1 - state[MOVER])
    start, choice, top = score_now(state, state[MOVER]), 0, 0
    for i in range(len(moves)):
        if parameters.kind == NAIVE:
            rank = 32 * start + naive_rank(state, moves[i])
        else:
            rank = greedy_rank(state, moves[i], memory.whole[:STATE_SIZE])
        if i == 0 or rank > top:
            choice, top = i, rank
        if memory.advising:
            memory.values[i, RESULT] = expected(rank / 32 - other, stage)
    return choice


def think(
    tables: Tables,
    state: np.ndarray,
    moves: np.ndarray,
    parameters: BotParameters,
    memory: SearchMemory,
    generator: np.ndarray,
) -> int:
    if len(moves) == 1 and not memory.advising:
        return 0
    for i in range(len(moves)):
        memory.values[i, RESULT], memory.values[i, DRAW_CHANCE] = -1.0, 0.0  # for a move that is never tried
    if parameters.kind <= GREEDY:
        choice = _by_rank(state, moves, parameters, memory)
    elif parameters.kind == UCT:
        choice = _by_uct(state, moves, parameters, memory, generator)
    else:
        choice = by_search(state, moves, parameters, memory)
    # A move may look better than the choice when it lay outside the width, or was tried too seldom to be trusted.
    for i in range(len(moves) if memory.advising else 0):
        if memory.values[i, RESULT] > memory.values[choice, RESULT]:
            memory.values[i, RESULT] = max(memory.values[choice, RESULT] - _JUST_BELOW, -1.0)
    return choice


def nodes_searched(parameters: BotParameters, memory: SearchMemory) -> int:
    """How many nodes the search that last used this memory has searched."""
    return int(memory.whole[uct.GROWN if parameters.kind == UCT else search.NODES])


PARTS = (implement(Thinker, Tables, think),)
