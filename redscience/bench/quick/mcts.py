"""MCTS at Connect4, against OpenSpiel's MCTSBot in C++, from the same early positions"""

from collections.abc import Iterator
from functools import reduce

from games import registry
from players.policies import catalogue
from redscience.bench import openspiel
from redscience.bench.figures import Figure, for_each, rates

SIMULATIONS = 10_000
OPENINGS = ("", "4", "4 4", "3 4 5", "4 3 4 4", "1 7 2 6 4")  # too early for a proof to cut a search short


def measure() -> Iterator[Figure]:
    from games.position import Position
    from players.policies.interface import Viewpoint

    game = registry.stock_game("Connect4")
    bot = openspiel.mcts_bot(SIMULATIONS, 0)
    policy = catalogue.policy(catalogue.MCTS, game, {"simulations": SIMULATIONS})
    openings = [*map(str.split, OPENINGS)]
    viewpoints = [Viewpoint(reduce(Position.play, each, Position.start(game)), policy, 0, 0) for each in openings]
    viewpoints[0].decision(0)
    states = [*map(openspiel.after, openings)]
    ours, theirs = rates(for_each(lambda seen: seen.decision(0), viewpoints), for_each(bot.step, states))
    yield Figure("Connect4", SIMULATIONS * ours, "simulations a second", "MCTSBot", SIMULATIONS * theirs, 2)
