"""Compile the kernels ahead of their first use, or load them from disk: `python -m players.precompile [FAMILY…]`."""

import gc
import signal
import sys

from games import registry
from games.interface import Game
from games.playouts import play_at_random
from games.position import Position
from players.ai import examples
from players.ai.algorithms import ALGORITHMS, checked_settings
from players.ai.training import Training
from players.policies import catalogue, verifying
from players.policies.ai import AiPolicy
from players.policies.interface import Policy, Viewpoint
from players.policies.runner import load_engine


def precompile(*families: str) -> None:
    """What web requests use, for these families or else for all."""
    for family in (registry.FAMILIES[key] for key in families or registry.FAMILIES):
        game = registry.stock_game(next(iter(family.stock)))
        load_engine(game, [catalogue.policy(kind, game, {}) for kind in (catalogue.MCTS, catalogue.RAVE)])
        play_at_random(game, 1)
        position = Position.start(game)
        position.allows(position.legal[:0], position.legal[:0])
        examples.examples_of(game, examples.Studied(position.legal[:0], [0], [0], 0))
        while position.mover is None:
            position = position.after([position.chance_event(0)])
        list(game.reasons(position.state, int(position.legal[0]), {}))
        for policy in _ais(game):
            (seen := Viewpoint(position, policy, 0, 0)).shifts(seen.decision(0).move)


def _ais(game: Game) -> list[Policy]:
    """One for each kind of forward pass."""
    scorers = (Training(game, checked_settings(algorithm)).scorer() for algorithm in ALGORITHMS)
    return [*{type(scorer.model): AiPolicy(scorer) for scorer in scorers}.values()]


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback
    gc.set_threshold(200_000)  # Numba makes so many objects that looking for garbage is a tenth of compiling
    precompile(*sys.argv[1:])
    if "line" in (sys.argv[1:] or registry.FAMILIES):  # only coaching needs these, so `serve` does not wait for them
        for small in map(registry.stock_game, ("Tapatan", "Tic-Tac-Toe")):  # Perfect solves each in its own way
            catalogue.policy("perfect", small, {})
        verifying.follow(small, _ais(small)[0], verifying.Walk(0, 0), 0)
