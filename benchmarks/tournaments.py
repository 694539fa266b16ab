"""Matches a second: two AIs with no lessons, recorded and rated, against OpenSpiel and trueskill recording nothing"""

import random
from collections.abc import Iterator
from functools import partial

import pyspiel
import trueskill

from benchmarks import fixtures
from benchmarks.timing import against, rates

# Our game and the target; then each of OpenSpiel's games with those rules, and how many matches of it to time.
CASES = (
    ("Connect4", 0.5, {"connect_four": 3_000}),
    ("5on15sq", 5, {"mnk(m=15,n=15,k=5)": 300, "gomoku": 2_000}),
)
MATCHES = 10_000


def measure() -> Iterator[str]:
    for game, target, peers in CASES:
        ours, *theirs = rates(partial(_ours, game), *(partial(_theirs, *peer) for peer in peers.items()))
        for peer, rate in zip(peers, theirs, strict=True):
            yield f"{game}: {ours:,.0f}; {peer}: {rate:,.0f}; {against(ours / rate, target)}"


def _ours(game: str) -> int:
    return fixtures.run(game, [fixtures.new_ai(), fixtures.new_ai()], MATCHES)["matches"]


def _theirs(name: str, matches: int) -> int:
    game, first, second = pyspiel.load_game(name), trueskill.Rating(), trueskill.Rating()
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
