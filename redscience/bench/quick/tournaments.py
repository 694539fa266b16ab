"""Two AIs with no lessons, recorded and rated, against a loop of OpenSpiel and trueskill that records nothing"""

import random
from collections.abc import Iterator
from functools import partial
from typing import Any

from redscience.bench import fixtures
from redscience.bench.figures import Figure, peer, rates

# Our game and the target; then each of OpenSpiel's games with those rules, and how many matches of it to time.
CASES = (
    ("Connect4", 1.5, {"connect_four": 3_000}),
    ("5on15sq", 5, {"mnk(m=15,n=15,k=5)": 300, "gomoku": 2_000}),
)
MATCHES = 10_000


def measure() -> Iterator[Figure]:
    pyspiel, trueskill = peer("pyspiel"), peer("trueskill")
    for game, target, peers in CASES:
        _ours(game, 100)
        loops = [partial(_theirs, pyspiel.load_game(name), trueskill, matches) for name, matches in peers.items()]
        ours, *theirs = rates(partial(_ours, game, MATCHES), *loops)
        for name, rate in zip(peers, theirs, strict=True):
            yield Figure(game, ours, "matches a second", name, rate, target)


def _ours(game: str, matches: int) -> int:
    return fixtures.run(game, [fixtures.new_ai(), fixtures.new_ai()], matches)["matches"]


def _theirs(game: Any, trueskill: Any, matches: int) -> int:
    first, second = trueskill.Rating(), trueskill.Rating()
    for _ in range(matches):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
        result = state.returns()[0]
        if result >= 0:
            first, second = trueskill.rate_1vs1(first, second, drawn=result == 0)
        else:
            second, first = trueskill.rate_1vs1(second, first)
    return matches
