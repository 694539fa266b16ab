"""Sampled matches between strategies. A batch is played side by side, so that a strategy is asked once for them all."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from common.compiled import Generator, Wholes, Wholes2D, entry
from common.intervals import wilson
from common.seeds import derive
from games.fowl import engine
from games.fowl.bots.evaluator import Chances
from games.fowl.layout import DRAW, HOLD
from games.fowl.rules import FowlRules
from games.fowl.strategies import Strategy
from games.kernel import CHANCE, MOVER, OUTCOMES, OVER
from games.outcomes import WIN

BATCH = 4_096


class Estimate(NamedTuple):
    chances: Chances
    interval: tuple[float, float]  # 95%, for their mean


def simulate(rules: FowlRules, player: Strategy, opponent: Strategy, matches: int, seed: int) -> Estimate:
    """Estimate a player's chances from two or more matches, half from each seat. A draw counts half."""
    shares = []
    for seat, count in enumerate((matches - matches // 2, matches // 2)):
        points = 0.0
        for done in range(0, count, BATCH):
            states = np.tile(engine.first_state(rules), (min(BATCH, count - done), 1))
            seated = (opponent, player) if seat else (player, opponent)
            for _ in _play(rules, seated, states, derive(seed, "simulate", seat, done)):
                pass
            points += states[:, OUTCOMES + seat].sum() / WIN
        shares.append(float(points / count))
    chances = Chances(*shares)
    return Estimate(chances, wilson(chances.mean * matches, matches))


def situations_met(rules: FowlRules, first: Strategy, second: Strategy, matches: int, seed: int) -> np.ndarray:
    """Every choice that either player faces in so many matches."""
    states = np.tile(engine.first_state(rules), (matches, 1))
    return np.concatenate([np.empty((5, 0), np.int64), *_play(rules, (first, second), states, seed)], axis=1)


def _play(rules: FowlRules, seated: tuple[Strategy, Strategy], states: np.ndarray, seed: int) -> Iterator[np.ndarray]:
    """Play these matches to their ends, in place, and pass on the situations as they come up."""
    tables = engine.tables_of(rules)
    random = np.random.default_rng(seed)
    generator = np.array([derive(seed, "cards")], np.uint64)
    legal = np.empty(2, np.int64)
    moves = np.full(len(states), DRAW)
    situations = np.empty((5, len(states)), np.int64)
    while True:
        to_next_choice(tables, states, moves, generator, legal, situations)
        movers = states[:, MOVER]
        if (movers == OVER).all():
            return
        for seat, strategy in enumerate(seated):
            if len(matches := np.flatnonzero(movers == seat)):
                yield (faced := situations.take(matches, axis=1))
                moves[matches] = np.where(random.random(len(matches)) < strategy(faced), DRAW, HOLD)


@entry
def to_next_choice(
    tables: engine.Tables,
    states: Wholes2D,
    moves: Wholes,
    generator: Generator,
    legal: Wholes,
    situations: Wholes2D,
) -> None:
    """In each match make the move, and then all that is forced. Write the situation that it stops in."""
    for match in range(len(states)):
        state = states[match]
        move = moves[match]
        while state[MOVER] != OVER:
            engine.apply(tables, state, move)
            if state[MOVER] == CHANCE:
                move = engine.chance(tables, state, generator)
            elif engine.legal_moves(tables, state, legal) == 1:
                move = legal[0]
            else:
                break
        for row, number in enumerate(engine.situation(state)):
            situations[row, match] = number
