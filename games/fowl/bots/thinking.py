"""How the built-in bots of Fowl Play decide."""

import math

import numpy as np

from common.compiled import Reals, Wholes2D, entry, implement, inlined, kernel
from common.compiled.randomness import below
from games.fowl.bots.equations import action_values, action_values_of_each, settle_row
from games.fowl.bots.inference import will_draw
from games.fowl.bots.solver import solution
from games.fowl.compact_design import Compact
from games.fowl.engine import Tables, chicken_chance, situation, tables_of
from games.fowl.layout import DRAW
from games.fowl.rules import FowlRules
from games.fowl.strategies import Strategy
from games.search import DRAW_CHANCE, RESULT, BotParameters, SearchMemory, Thinker

OPTIMAL, MAX_SCORE, COMPACT = range(3)
_FINE = 1 << 30  # the steps in which a chance is drawn
_LEAST_LEAN = 0.01  # in points


def optimal_parameters(rules: FowlRules, temperature: float = 0.0) -> BotParameters:
    return BotParameters(OPTIMAL, np.array([temperature], float), solution(rules).values)


def max_score_parameters() -> BotParameters:
    return BotParameters(MAX_SCORE)


def compact_parameters(compact: Compact) -> BotParameters:
    return BotParameters(COMPACT, np.array(compact.codes, float), np.array(compact.numbers, float))


def strategy_of(rules: FowlRules, parameters: BotParameters) -> Strategy:
    def strategy(situations: np.ndarray) -> np.ndarray:
        chances = np.empty(situations.shape[1])
        draw_chances(tables_of(rules), parameters, np.ascontiguousarray(situations), chances)
        return chances

    return strategy


@inlined
def _draw_chance(tables: Tables, parameters: BotParameters, i: int, j: int, k: int, w: int, c: int) -> float:
    if parameters.kind == MAX_SCORE:
        return 1.0 if tables.chickens - c > k * (tables.wolves - w) else 0.0
    if parameters.kind == COMPACT:
        return (
            1.0
            if will_draw(int(parameters.options[0]), int(parameters.options[1]), parameters.knowledge, i, j, k, w, c)
            else 0.0
        )
    draw, hold = action_values(tables, parameters.knowledge, i, j, k, w, c)
    temperature = parameters.options[0]
    if temperature:
        return 1 / (1 + math.exp((hold - draw) / 2 / temperature))  # halved: the softmax is over chances of winning
    return 1.0 if draw > hold else 0.0


@entry
def draw_chances(tables: Tables, parameters: BotParameters, situations: Wholes2D, chances: Reals) -> None:
    i = situations[0]
    j = situations[1]
    k = situations[2]
    w = situations[3]
    c = situations[4]
    for n in range(len(chances)):
        chances[n] = _draw_chance(tables, parameters, i[n], j[n], k[n], w[n], c[n])


@kernel
def _guesses(tables: Tables, state: np.ndarray, drawing: bool) -> tuple[float, float]:
    """For bots that know no values: a rough result from the lead, which leans towards their own choice."""
    i, j, k, w, c = situation(state)
    if i + k >= tables.goal:
        return 1.0, 1.0
    lean = max(abs(chicken_chance(tables, w, c) * (k + 1) - k), _LEAST_LEAN)
    lead = i + k - j
    spread = 2.5 * math.sqrt(2 * tables.goal - i - k - j)
    return math.tanh((lead + (lean if drawing else -lean)) / spread), math.tanh(lead / spread)


def think(
    tables: Tables,
    state: np.ndarray,
    moves: np.ndarray,
    parameters: BotParameters,
    memory: SearchMemory,
    generator: np.ndarray,
) -> int:
    i, j, k, w, c = situation(state)
    chosen = 0
    if len(moves) > 1:
        drawing = below(generator, _FINE) < _FINE * _draw_chance(tables, parameters, i, j, k, w, c)
        chosen = 0 if drawing == (moves[0] == DRAW) else 1
    if memory.advising:
        if parameters.kind == OPTIMAL:
            draw, hold = action_values(tables, parameters.knowledge, i, j, k, w, c)
        else:
            draw, hold = _guesses(tables, state, moves[chosen] == DRAW)
        for place in range(len(moves)):
            memory.values[place, RESULT] = draw if moves[place] == DRAW else hold
            memory.values[place, DRAW_CHANCE] = 0.0
    return chosen


PARTS = implement(Thinker, Tables, think), settle_row, action_values_of_each, draw_chances
