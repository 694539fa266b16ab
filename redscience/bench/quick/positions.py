"""Random Connect4 from Python through `moves` and `play()`, against OpenSpiel's `legal_actions()` and `child()`"""

import random
import time
from collections.abc import Iterator

import games
from redscience.bench.figures import Figure, rates
from redscience.bench.openspiel import connect_four

MATCHES = 3_000


def measure() -> Iterator[Figure]:
    _ours()
    ours, theirs = rates(_ours, _theirs, rounds=5, clock=time.process_time)
    yield Figure("Connect4", ours, "moves a second", "OpenSpiel", theirs, 0.5)


def _ours() -> int:
    start = games.start("Connect4")
    choice = random.Random(0).choice
    made = 0
    for _ in range(MATCHES):
        position = start
        while moves := position.moves:
            position = position.play(choice(moves))
            made += 1
    return made


def _theirs() -> int:
    start = connect_four().new_initial_state()
    choice = random.Random(0).choice
    made = 0
    for _ in range(MATCHES):
        state = start
        while moves := state.legal_actions():
            state = state.child(choice(moves))
            made += 1
    return made
