"""Random matches and MCTS at each stock grid game, from the start, against OpenSpiel's C++"""

import time
from collections.abc import Iterator
from functools import partial

from games import registry
from players.policies import catalogue
from redscience.bench import openspiel
from redscience.bench.figures import Figure, counted, peer, rates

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
        for unit, count, ours, bot in (
            ("matches", MATCHES, partial(play_at_random, game, MATCHES), openspiel.rollout_bot(other, MATCHES)),
            ("simulations", SIMULATIONS, partial(seen.decision, 0), openspiel.mcts_bot(SIMULATIONS, 1, other)),
        ):
            ours()  # it may have to be compiled
            rivals = counted(count, ours), counted(count, bot.step, other.new_initial_state())
            own_rate, their_rate = rates(*rivals, clock=time.process_time)
            yield Figure(name, own_rate, f"{unit} a second", f"{theirs} in C++", their_rate, 2)
