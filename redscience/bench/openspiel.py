"""OpenSpiel's MCTS and its rollouts in C++, as peers."""

import functools
import time
from collections.abc import Iterable, Iterator
from typing import Any

from games import registry
from players.policies import catalogue
from redscience.bench.figures import Figure, counted, peer, rates

MATCHES, SIMULATIONS = 2_000, 5_000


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


def speeds(name: str, theirs: str) -> Iterator[Figure]:
    """Random matches and MCTS from the start of a stock game, against the same game of OpenSpiel's."""
    from games.playouts import play_at_random
    from games.position import Position
    from players.policies.interface import Viewpoint

    game = registry.stock_game(name)
    other = peer("pyspiel").load_game(theirs)
    seen = Viewpoint(Position.start(game), catalogue.policy(catalogue.MCTS, game, {"simulations": SIMULATIONS}), 0, 0)
    for unit, count, ours, bot in (
        ("matches", MATCHES, functools.partial(play_at_random, game, MATCHES), rollout_bot(other, MATCHES)),
        ("simulations", SIMULATIONS, functools.partial(seen.decision, 0), mcts_bot(SIMULATIONS, 1, other)),
    ):
        ours()  # it may have to be compiled
        rivals = counted(count, ours), counted(count, bot.step, other.new_initial_state())
        own_rate, their_rate = rates(*rivals, clock=time.process_time)
        yield Figure(name, own_rate, f"{unit} a second", f"{theirs} in C++", their_rate, 2)
