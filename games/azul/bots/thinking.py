"""How each of Azul's bots picks its move, and what it expects of every move when it advises."""

import math
from typing import Any

import numpy as np

from common.compiled import implement, inlined, kernel
from common.compiled.stopwatch import nanoseconds
from games.azul import wall
from games.azul.bots import search, uct
from games.azul.bots.evaluation import UNIT, Evaluation
from games.azul.bots.simple import greedy_rank, naive_rank, score_now
from games.azul.engine import STATE_SIZE, WALL, Tables
from games.kernel import MOVER
from games.search import DRAW_CHANCE, RESULT, BotParameters, SearchMemory, Thinker

NAIVE, GREEDY, UCT, MINIMAX, MASTER = range(5)  # `BotParameters.kind`
_OPTION_NAMES = (
    "milliseconds",  # 0 for no time limit
    "count",  # of iterations or nodes
    "rollouts",
    "whole_game",
    "depth",
    "width",
    "endings",
)
OPTIONS = np.dtype([(name, np.int64) for name in _OPTION_NAMES], align=True)  # what `BotParameters.options` holds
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
def _options(parameters: BotParameters) -> Any:
    return parameters.options.view(OPTIONS)[0]


@inlined
def _deadline(parameters: BotParameters, clock: np.ndarray) -> int:
    limit = _options(parameters).milliseconds * 1_000_000
    return nanoseconds(clock) + limit if limit else 0


@inlined
def evaluation_for(state: np.ndarray, parameters: BotParameters, memory: SearchMemory) -> Evaluation:
    stage = wall.stage(state[WALL], state[WALL + 1])
    notes = search.room_in(memory.whole).notes[:]
    return Evaluation(parameters.knowledge, _options(parameters).endings != 0, stage, notes)


@kernel
def by_search(state: np.ndarray, moves: np.ndarray, parameters: BotParameters, memory: SearchMemory) -> int:
    options = _options(parameters)
    room = search.room_in(memory.whole)
    evaluation = evaluation_for(state, parameters, memory)
    deadline = _deadline(parameters, room.clock)
    plan = search.Plan(
        options.depth, options.width, options.count, deadline, parameters.kind == MASTER, memory.advising
    )
    choice = _place(moves, search.deepen(plan, evaluation, memory.whole, state))
    if memory.advising:
        for entry in room.entries[: len(moves)]:
            result = expected(search.value_in(entry) / UNIT, evaluation.stage)
            memory.values[_place(moves, search.move_in(entry)), RESULT] = result
    return choice


@kernel
def _by_uct(
    state: np.ndarray, moves: np.ndarray, parameters: BotParameters, memory: SearchMemory, generator: np.ndarray
) -> int:
    options = _options(parameters)
    deadline = _deadline(parameters, uct.room_in(memory.whole).clock)
    budget = uct.Budget(options.count, deadline, options.rollouts, options.whole_game != 0)
    uct.grow(budget, state, memory.whole, generator)
    tree = memory.whole[uct.ROOM_WORDS :].view(uct.NODE)
    stage = wall.stage(state[WALL], state[WALL + 1])
    choice = most = top = 0
    following = tree[0].child
    while following:
        child = tree[following]
        place = _place(moves, child.move)
        memory.values[place, RESULT] = expected(child.lead / child.visits, stage)
        if child.visits > most or (child.visits == most and child.reward > top):
            choice = place
            most = child.visits
            top = child.reward
        following = child.sibling
    return choice


@kernel
def _by_rank(state: np.ndarray, moves: np.ndarray, parameters: BotParameters, memory: SearchMemory) -> int:
    """Naive's advice counts a tile on a line as a point; Greedy's is its lead if the round ended now."""
    stage = wall.stage(state[WALL], state[WALL + 1])
    other = score_now(state, 1 - state[MOVER])
    start = score_now(state, state[MOVER])
    choice = 0
    top = 0
    for i in range(len(moves)):
        if parameters.kind == NAIVE:
            rank = 32 * start + naive_rank(state, moves[i])
        else:
            rank = greedy_rank(state, moves[i], memory.whole[:STATE_SIZE])
        if i == 0 or rank > top:
            choice = i
            top = rank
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
        # For a move that is never tried.
        memory.values[i, RESULT] = -1.0
        memory.values[i, DRAW_CHANCE] = 0.0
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
    if parameters.kind == UCT:
        return int(uct.room_in(memory.whole)["grown"])
    return int(search.room_in(memory.whole)["nodes"])


PARTS = (implement(Thinker, Tables, think),)
