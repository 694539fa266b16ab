"""TD-leaf(λ) (Baxter, Tridgell and Weaver, 1999): Master learns its weights by playing itself.

Each search ends in a leaf, whose value is the search's. The weights are moved so that each leaf's value comes nearer to
a blend of the values of the later searches and the final lead. The steps are Adam's (Kingma and Ba, 2015), since some
terms occur in every position and others seldom.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from common.compiled import Generator, Reals, Wholes, Wholes2D, entry, inlined
from common.seeds import derive
from games.azul import engine
from games.azul.bots import bot_parameters, search, terms, thinking
from games.azul.bots.evaluation import DECIDED, UNIT, forget, worth
from games.azul.engine import SCORE, STATE_SIZE
from games.azul.layout import MAX_LEGAL, MAX_ROUNDS, MAX_TURNS, MOVE_BITS
from games.kernel import CHANCE, MOVER, OVER, copy_into
from games.search import BotParameters, SearchMemory, memory_for

LAMBDA = 0.8
BATCH = 20  # matches for each step
FIRST_RATE, LAST_RATE = 0.03, 0.001  # in points
_DEPTH = 63 // MOVE_BITS  # as many moves as a main line holds


class _Room(NamedTuple):
    first_state: Wholes
    state: Wholes
    legal: Wholes
    leaves: Wholes2D  # [move]: the state at the end of its search's main line
    leads: Reals  # [move]: the first seat's lead there
    gradient: Reals


def learn(matches: int, nodes: int, seed: int, advance: Callable[[int], None] = lambda _: None) -> np.ndarray:
    """Learn the weights from nothing. `advance` is called after every few matches."""
    weights, mean, square = np.zeros((3, terms.WEIGHTS))
    parameters = learner(weights, nodes)
    memory = memory_for(parameters, MAX_LEGAL)
    generator = np.array([derive(seed, "TD-leaf")], np.uint64)
    first = engine.first_state()
    longest = MAX_ROUNDS * MAX_TURNS
    leaves = np.empty((longest, STATE_SIZE), np.int64)
    room = _Room(first, first.copy(), np.empty(MAX_LEGAL, np.int64), leaves, np.empty(longest), weights.copy())
    for step, done in enumerate(range(0, matches, BATCH), 1):
        room.gradient[:] = 0
        _play_batch(batch := min(BATCH, matches - done), parameters, memory, room, generator)
        mean += 0.1 * (room.gradient - mean)
        square += 0.001 * (room.gradient**2 - square)
        rate = FIRST_RATE + (LAST_RATE - FIRST_RATE) * done / matches
        # The constant below keeps a term that has hardly been seen from moving as fast as the others.
        weights += rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 10)
        advance(batch)
    return weights


def learner(weights: np.ndarray, nodes: int) -> BotParameters:
    """Master with no table, which would cut main lines short."""
    parameters = bot_parameters.master(nodes, MAX_LEGAL, "score", 0, _DEPTH)
    return parameters._replace(knowledge=weights, wholes=search.ROOM_WORDS)


@inlined
def _play(parameters: BotParameters, memory: SearchMemory, room: _Room, generator: np.ndarray) -> int:
    """Play a match, keep each search's leaf and lead, and return how many there were."""
    state = room.state
    made = 0
    copy_into(state, room.first_state)
    while state[MOVER] != OVER:
        if state[MOVER] == CHANCE:
            move = engine.draw_deal(state, generator)
        else:
            move = room.legal[
                thinking.by_search(state, room.legal[: engine.turns(state, room.legal)], parameters, memory)
            ]
            leaf = room.leaves[made]
            line = search.room_in(memory.whole).main_line
            value = search.room_in(memory.whole).value
            copy_into(leaf, state)
            while line:
                engine.take(leaf, search.first_move(line))
                line >>= MOVE_BITS
            if abs(value) > DECIDED // 2:
                value -= DECIDED if value > 0 else -DECIDED
            room.leads[made] = value / UNIT * (1 - 2 * state[MOVER])
            made += 1
        engine.make(state, move)
    return made


@entry
def _play_batch(
    matches: int, parameters: BotParameters, memory: SearchMemory, room: _Room, generator: Generator
) -> None:
    for _ in range(matches):
        made = _play(parameters, memory, room, generator)
        target = float(room.state[SCORE] - room.state[SCORE + 1])
        for i in range(made - 1, -1, -1):
            leaf = room.leaves[i]
            evaluation = thinking.evaluation_for(leaf, parameters, memory)
            forget(evaluation.notes)
            worth(evaluation, leaf, room.gradient, (target - room.leads[i]) * (1 - 2 * leaf[MOVER]))
            target = LAMBDA * target + (1 - LAMBDA) * room.leads[i]
