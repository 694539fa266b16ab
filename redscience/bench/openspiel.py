"""OpenSpiel's MCTS at Connect4, as a peer."""

import functools
from typing import Any

from redscience.bench.figures import peer


@functools.cache
def connect_four() -> Any:
    return peer("pyspiel").load_game("connect_four")


def mcts_bot(simulations: int, seed: int) -> Any:
    """OpenSpiel's bot, set as in its own example: an exploration constant of 2, one rollout, and proofs."""
    pyspiel = peer("pyspiel")
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(connect_four(), evaluator, 2.0, simulations, 1_000, True, seed, False)
