"""Random matches from the start, against OpenSpiel driven from Python and against its rollouts in C++"""

import random
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from games import registry
from redscience.bench import openspiel
from redscience.bench.figures import Figure, peer, rates

# Where OpenSpiel has two games with our rules, this is the faster.
PEERS = {
    "Tic-Tac-Toe": "tic_tac_toe",
    "3on5sq": "mnk(m=5,n=5,k=3)",
    "3on15line": "mnk(m=15,n=1,k=3)",
    "4on7sq": "gomoku(size=7,connect=4)",
    "5on15sq": "gomoku",
    "Connect4": "connect_four",
    "Qubic-4": "gomoku(size=4,dims=3,connect=4)",
}
SECONDS, ROLLOUTS = 0.3, 400


def measure() -> Iterator[Figure]:
    from games.playouts import play_at_random

    pyspiel = peer("pyspiel")
    for name, theirs in PEERS.items():
        game = registry.stock_game(name)
        other = pyspiel.load_game(theirs)
        play_at_random(game, 1)
        searcher = openspiel.rollout_bot(other, ROLLOUTS)
        rivals = (
            partial(_repeatedly, partial(play_at_random, game, 2_000), 2_000),
            partial(_repeatedly, partial(_from_python, other), 1),
            partial(_repeatedly, partial(searcher.step, other.new_initial_state()), ROLLOUTS),
        )
        ours, driven, compiled = rates(*rivals)
        yield Figure(name, ours, "matches a second", f"{theirs} from Python", driven, 10)
        yield Figure(name, ours, "matches a second", f"{theirs} in C++", compiled, 1)


def _repeatedly(play: Callable[[], Any], matches: int) -> int:
    deadline = time.perf_counter() + SECONDS
    played = 0
    while time.perf_counter() < deadline:
        play()
        played += matches
    return played


def _from_python(game: Any) -> None:
    state = game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(random.choice(state.legal_actions()))
