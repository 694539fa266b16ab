"""How the built-in bots of Fowl Play decide."""

import math

import numpy as np

from common.compiled import entry, inlined, kernel
from common.randomness import below
from games.fowl.compact.design import Compact
from games.fowl.engine import Tables, chicken_chance, situation, tables_of
from games.fowl.equations import action_values
from games.fowl.inference import will_draw
from games.fowl.layout import DRAW
from games.fowl.rules import FowlRules
from games.fowl.solver import solution
from games.fowl.strategies import Strategy
from games.minds import DRAW_CHANCE, RESULT, Desk, Mind

OPTIMAL, MAX_SCORE, COMPACT = range(3)
_FINE = 1 << 30  # the steps in which a chance is drawn
_LEAST_LEAN = 0.01  # in points


def optimal_mind(rules: FowlRules, temperature: float = 0.0) -> Mind:
    return Mind(OPTIMAL, np.array([temperature], float), solution(rules).values)


def max_score_mind() -> Mind:
    return Mind(MAX_SCORE)


def compact_mind(compact: Compact) -> Mind:
    return Mind(COMPACT, np.array(compact.codes, float), np.array(compact.numbers, float))


def strategy_of(rules: FowlRules, mind: Mind) -> Strategy:
    def strategy(situations: np.ndarray) -> np.ndarray:
        chances = np.empty(situations.shape[1])
        draw_chances(tables_of(rules), mind, np.ascontiguousarray(situations), chances)
        return chances

    return strategy


@inlined
def _draw_chance(tables: Tables, mind: Mind, i: int, j: int, k: int, w: int, c: int) -> float:
    if mind.kind == MAX_SCORE:
        return 1.0 if tables.chickens - c > k * (tables.wolves - w) else 0.0
    if mind.kind == COMPACT:
        return 1.0 if will_draw(int(mind.options[0]), int(mind.options[1]), mind.knowledge, i, j, k, w, c) else 0.0
    draw, hold = action_values(tables, mind.knowledge, i, j, k, w, c)
    temperature = mind.options[0]
    if temperature:
        return 1 / (1 + math.exp((hold - draw) / 2 / temperature))  # halved: the softmax is over chances of winning
    return 1.0 if draw > hold else 0.0


@entry
def draw_chances(tables: Tables, mind: Mind, situations: np.ndarray, chances: np.ndarray) -> None:
    i, j, k, w, c = situations[0], situations[1], situations[2], situations[3], situations[4]
    for n in range(len(chances)):
        chances[n] = _draw_chance(tables, mind, i[n], j[n], k[n], w[n], c[n])


@kernel
def _guesses(tables: Tables, state: np.ndarray, drawing: bool) -> tuple[float, float]:
    """For bots that know no values: a rough result from the lead, which leans towards their own choice."""
    i, j, k, w, c = situation(state)
    if i + k >= tables.goal:
        return 1.0, 1.0
    lean = max(abs(chicken_chance(tables, w, c) * (k + 1) - k), _LEAST_LEAN)
    lead, spread = i + k - j, 2.5 * math.sqrt(2 * tables.goal - i - k - j)
    return math.tanh((lead + (lean if drawing else -lean)) / spread), math.tanh(lead / spread)


def think(tables: Tables, state: np.ndarray, moves: np.ndarray, mind: Mind, desk: Desk, generator: np.ndarray) -> int:
    i, j, k, w, c = situation(state)
    chosen = 0
    if len(moves) > 1:
        drawing = below(generator, _FINE) < _FINE * _draw_chance(tables, mind, i, j, k, w, c)
        chosen = 0 if drawing == (moves[0] == DRAW) else 1
    if desk.advising:
        if mind.kind == OPTIMAL:
            draw, hold = action_values(tables, mind.knowledge, i, j, k, w, c)
        else:
            draw, hold = _guesses(tables, state, moves[chosen] == DRAW)
        for place in range(len(moves)):
            desk.values[place, RESULT], desk.values[place, DRAW_CHANCE] = draw if moves[place] == DRAW else hold, 0.0
    return chosen
