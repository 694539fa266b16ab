"""OpenSpiel's MCTS and its rollouts in C++, as peers."""

import functools
from collections.abc import Iterable
from typing import Any

from redscience.bench.figures import peer


@functools.cache
def connect_four() -> Any:
    return peer("pyspiel").load_game("connect_four")


def after(columns: Iterable[str]) -> Any:
    """A position of Connect4."""
    state = connect_four().new_initial_state()
    for column in columns:
        state.apply_action(int(column) - 1)
    return state


def mcts_bot(simulations: int, seed: int, game: Any = None) -> Any:
    """OpenSpiel's bot, set as in its own example: an exploration constant of 2, one rollout, and proofs."""
    evaluator = peer("pyspiel").RandomRolloutEvaluator(1, seed)
    return peer("pyspiel").MCTSBot(game or connect_four(), evaluator, 2.0, simulations, 1_000, True, seed, False)


def rollout_bot(game: Any, matches: int) -> Any:
    """Python cannot call its rollouts, so a search of two simulations does: from the start, and after one move."""
    evaluator = peer("pyspiel").RandomRolloutEvaluator(matches // 2, 1)
    return peer("pyspiel").MCTSBot(game, evaluator, 2.0, 2, 1_000, False, 1, False)
