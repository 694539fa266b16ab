"""Random matches and MCTS at each stock grid game, from the start, against OpenSpiel's C++"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from games import registry
from players.policies import catalogue
from redscience.bench.figures import Figure, peer, rates

PEERS = {
    "Reversi": "othello",
    "Hex7": "hex(board_size=7)",
    "Hex11": "hex(board_size=11)",
    "Breakthrough": "breakthrough",
    "Clobber": "clobber",
}
MATCHES, SIMULATIONS = 2_000, 5_000


def measure() -> Iterator[Figure]:
    from games.playouts import play_at_random
    from games.position import Position
    from players.policies.interface import Viewpoint

    pyspiel = peer("pyspiel")
    for name, theirs in PEERS.items():
        game, other = registry.stock_game(name), pyspiel.load_game(theirs)
        seen = Viewpoint(
            Position.start(game), catalogue.policy(catalogue.MCTS, game, {"simulations": SIMULATIONS}), 0, 0
        )
        # Python cannot call its rollouts, so a search of two simulations does: from the start, and after one move.
        rollouts = pyspiel.MCTSBot(
            other, pyspiel.RandomRolloutEvaluator(MATCHES // 2, 1), 2.0, 2, 1_000, False, 1, False
        )
        search = pyspiel.MCTSBot(other, pyspiel.RandomRolloutEvaluator(1, 1), 2.0, SIMULATIONS, 1_000, True, 1, False)
        for unit, count, ours, bot in (
            ("matches", MATCHES, partial(play_at_random, game, MATCHES), rollouts),
            ("simulations", SIMULATIONS, partial(seen.decision, 0), search),
        ):
            ours()  # it may have to be compiled
            rivals = (partial(_counted, work, count) for work in (ours, partial(bot.step, other.new_initial_state())))
            own_rate, their_rate = rates(*rivals, clock=time.process_time)
            yield Figure(name, own_rate, f"{unit} a second", f"{theirs} in C++", their_rate, 2)


def _counted(work: Callable[[], Any], count: int) -> int:
    work()
    return count
