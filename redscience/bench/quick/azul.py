"""Azul on one core: random play, and the nodes that MCTS and Master search, beside the report's figures"""

import time
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from curriculum.lab.azul_series import GAME, contender
from games import registry
from redscience.bench.figures import Figure, rates

if TYPE_CHECKING:
    from games.position import Position

# The report's framework is not a package, so these are not from this run: the best that it was seen to do in random
# play, and the top of the report's own range for MCTS.
FRAMEWORK_MOVES, REPORTED_NODES = 16_000, 600
MATCHES, ITERATIONS, NODES = 20_000, 400, 200_000


def measure() -> Iterator[Figure]:
    from games.playouts import play_at_random

    game = registry.stock_game(GAME)
    positions = _positions()
    play_at_random(game, 1)
    _nodes(positions[:1], "MCTS")
    moves, mcts, master = rates(
        lambda: play_at_random(game, MATCHES, 0)[0],
        partial(_nodes, positions, "MCTS", iterations=ITERATIONS),
        partial(_nodes, positions, "Master", nodes=NODES),
        clock=time.process_time,
    )
    yield Figure("random play", moves, "moves a second", target=2_000_000)
    yield Figure("random play", moves, "moves a second", "the report's framework, as recorded", FRAMEWORK_MOVES, 100)
    for name, nodes, what in (
        ("MCTS", mcts, "added to the tree, each with a rollout"),
        ("Master", master, "positions valued"),
    ):
        yield Figure(f"{GAME}-{name}", nodes, "nodes a second", "the report's MCTS", REPORTED_NODES, detail=what)


def _positions() -> list["Position"]:
    """Each position with a choice to make, in a match between two Greedys."""
    from games.position import Position
    from players.policies.runner import MatchSetup, play

    game = registry.stock_game(GAME)
    moves = play(game, [contender("Greedy").policy] * 2, [MatchSetup((0, 1), [0, 0], 0, 0, 0)], 0).moves["move"]
    positions = (Position.start(game).after(moves[:made]) for made in range(len(moves)))
    return [position for position in positions if position.mover is not None and len(position.legal) > 1]


def _nodes(positions: list["Position"], name: str, **options: int) -> int:
    from games.azul.bots.thinking import nodes_searched
    from players.policies.interface import Viewpoint

    policy = contender(name, **options).policy
    bots = (Viewpoint(position, policy, 0, 0).consult(0, advising=False).data for position in positions)
    return sum(nodes_searched(bot.parameters, bot.memory) for bot in bots)
