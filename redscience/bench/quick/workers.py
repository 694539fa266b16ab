"""A tournament of MCTS bots, with two workers against one"""

from collections.abc import Iterator
from functools import partial

from common.jobs import runner
from players.models import Player
from redscience.bench import fixtures
from redscience.bench.figures import Figure, rates
from redscience.server import pool
from tournaments.running import lifecycle

ALL_CORES = True
MATCHES = 1_000


def measure() -> Iterator[Figure]:
    _run(1, 2)
    two, one = rates(partial(_run, 2, MATCHES), partial(_run, 1, MATCHES))
    yield Figure("MCTS-1000 against MCTS-100 at Connect4", two, "matches a second", "one worker", one, 1.7)


def _run(workers: int, matches: int) -> int:
    """Run the tournament as `match --workers` does, so the time includes starting the second worker."""
    tournament = fixtures.plan("Connect4", [Player.named("MCTS-1000"), Player.named("MCTS-100")], matches)
    lifecycle.start(tournament, seed=1)
    with pool.workers(workers - 1, tournament.work) as helpers:
        helpers.start()
        runner.finish(tournament.work)
    return matches
