"""Compiling every kernel ahead of its first use, or loading it from disk: `python -m players.warming [FAMILY…]`."""

import signal
import sys

import numpy as np

from games import registry
from games.playouts import play_at_random
from games.position import Position
from players import verifying
from players.ai import examples, rows, scoring
from players.ai.analysis import Viewpoint
from players.ai.labels import LABEL_COUNT
from players.ai.policy import CLASSIFIER, SEARCH, Policy
from players.bots import catalogue, mcts
from players.play import load_engine


def warm_up(*families: str) -> None:
    """These families, or else all."""
    for family in (registry.FAMILIES[key] for key in families or registry.FAMILIES):
        game = registry.stock_game(next(iter(family.stock)))
        load_engine(game)
        play_at_random(game, 1)
        position = Position.start(game)
        position.allows(position.legal[:0], position.legal[:0])
        made = []
        while position.mover is None:
            made.append(position.chance_event(0))
            position = position.after(made[-1:])
        seats = [0] * game.rules.players
        studied = examples.Studied(np.array([*made, position.legal[0]]), seats, seats, 0)
        examples.features(game, examples.examples_of(game, studied))
        Viewpoint(position, Policy(CLASSIFIER, np.zeros((rows.width(game), LABEL_COUNT))), 0, 0).judgements()
        Viewpoint(position, Policy(SEARCH, mind=mcts.mind_for(game, 1, 0)), 0, 0).judgements()
    scoring.predict(Policy(), np.zeros((1, LABEL_COUNT)), np.empty(1, np.int64), np.empty(1))


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback
    warm_up(*sys.argv[1:])
    if "line" in (sys.argv[1:] or registry.FAMILIES):  # only coaching needs it, so `serve` does not wait for it
        verifying.follow(registry.stock_game("Tic-Tac-Toe"), Policy(), verifying.Walk(0, 0), 0)
        for small in ("Tic-Tac-Toe", "Tapatan"):  # Perfect solves each in its own way
            catalogue.policy("perfect", registry.stock_game(small), {})
