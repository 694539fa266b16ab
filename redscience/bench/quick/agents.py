"""Two random agents in their sandboxes, recorded and rated, against two in kaggle-environments' ConnectX"""

import contextlib
import io
import random
from collections.abc import Iterator
from functools import partial
from typing import Any

from common.errors import Refusal
from players.agents import bundles, sandbox, versions
from players.models import Player
from redscience.bench import fixtures
from redscience.bench.figures import Figure, peer, rates

MATCHES, PEER_MATCHES = 2_000, 25
TRIVIAL = b"""
from games import Agent

class Trivial(Agent):
    def choose(self, position, seconds):
        return self.random.choice(position.moves)
"""


def measure() -> Iterator[Figure]:
    if problem := sandbox.problem():
        raise Refusal(f"It needs the sandbox: {problem}.")
    with contextlib.redirect_stdout(io.StringIO()):  # it names each of its games that lacks a library
        connectx = peer("kaggle_environments").make("connectx")
    for name in ("One", "Other"):
        versions.add(name, bundles.from_file("trivial.py", TRIVIAL), "trivial.py")
    pair = [Player.named("One"), Player.named("Other")]
    fixtures.run("Connect4", pair, 2)  # starts both sandboxes, as making the environment is left out of theirs
    ours, theirs = rates(lambda: fixtures.run("Connect4", pair, MATCHES)["moves"], partial(connectx_moves, connectx))
    yield Figure("Connect4", ours, "moves a second", "ConnectX", theirs, 10)


def connectx_moves(connectx: Any) -> int:
    """Its agents are functions in its own process, and it records nothing."""

    def trivial(observation: Any, configuration: Any) -> int:
        return random.choice([column for column in range(configuration.columns) if not observation.board[column]])

    return sum(len(connectx.run([trivial, trivial])) - 1 for _ in range(PEER_MATCHES))
