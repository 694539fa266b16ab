"""MCTS at Connect4, against OpenSpiel's MCTSBot in C++, from the same early positions"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from games import registry
from players.policies import catalogue
from redscience.bench import openspiel
from redscience.bench.figures import Figure, rates

SIMULATIONS = 10_000
OPENINGS = ("", "4", "4 4", "3 4 5", "4 3 4 4", "1 7 2 6 4")  # too early for a proof to cut a search short


def measure() -> Iterator[Figure]:
    from games.position import Position
    from players.policies.interface import Viewpoint

    game, bot = registry.stock_game("Connect4"), openspiel.mcts_bot(SIMULATIONS, 0)
    policy, viewpoints, states = catalogue.policy(catalogue.MCTS, game, {"simulations": SIMULATIONS}), [], []
    for opening in OPENINGS:
        position, state = Position.start(game), openspiel.connect_four().new_initial_state()
        for column in opening.split():
            position = position.play(column)
            state.apply_action(int(column) - 1)
        viewpoints.append(Viewpoint(position, policy, 0, 0))
        states.append(state)
    viewpoints[0].decision(0)
    ours, theirs = rates(
        partial(_search, lambda each: each.decision(0), viewpoints), partial(_search, bot.step, states)
    )
    yield Figure("Connect4", ours, "simulations a second", "MCTSBot", theirs, 2)


def _search(step: Any, positions: list[Any]) -> int:
    for position in positions:
        step(position)
    return SIMULATIONS * len(positions)
