"""Compile the engine ahead of its first use, or load it from disk: `python -m players.precompile [FAMILY…]`."""

import gc
import pkgutil
import signal
import sys

from common.compiled import Entry
from games import features, kernel, playouts, registry, stepping
from players.ai import rows, scorer, targets
from players.ai.learners import linear_pass, network_pass
from players.policies import ai_choosers, bots, loop, verifying
from players.policies.searches import mcts, rave, solving

FOR_EVERY_GAME: list[Entry] = [
    stepping.STEP,
    loop.play_turns,
    playouts.play_outs,
    rows.fill_states,
    rows.fill_rows,
    scorer.judge_rows,
    scorer.PART,
    linear_pass.PART,
    ai_choosers.PLAIN,
    loop.choose_once,
    kernel.draw_event,
    kernel.fill_chances,
    kernel.legal_length,
    features.visit_move,
    bots.PART,
    mcts.PART,
    rave.PART,
    ai_choosers.SEARCHING,
    network_pass.PART,
    targets.draw_labels,
    verifying.walk_through,
    solving.prove,
]


def of_family(key: str) -> list[Entry]:
    return [entry for path in registry.FAMILIES[key].parts for entry in pkgutil.resolve_name(path)]


def precompile(*families: str) -> None:
    """All that these families play with, or else all families."""
    for entry in [*FOR_EVERY_GAME, *(each for key in families or registry.FAMILIES for each in of_family(key))]:
        entry.load()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback
    gc.set_threshold(200_000)  # Numba makes so many objects that looking for garbage is a tenth of compiling
    precompile(*sys.argv[1:])
