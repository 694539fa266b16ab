"""Coach the network with search, for a benchmark. That takes many minutes, so `bench` can ask for less."""

import json
import os
from collections.abc import Sequence
from typing import NamedTuple

from common.jobs import runner
from curriculum.study import coaching
from games.models import RuleSet
from players import directory
from players.ai.algorithms import STRONGEST, checked_settings
from players.models import Player
from redscience.server import pool

VARIABLE = "REDSCIENCE_BENCH"


class Choices(NamedTuple):
    seeds: list[int]
    share: float  # of the usual coaching
    workers: int
    exam: str | None  # a file
    games: list[str]  # if not all
    commit: str | None = None  # to measure beside
    rows: Sequence[str] = ()  # of that benchmark, if not all
    losses: str | None = None  # a file, for the reviews
    ai: str | None = None  # an export, in place of coaching the network for them
    judges: Sequence[str] = ()  # of theirs, if not all


def choices() -> Choices:
    return Choices(*json.loads(os.environ[VARIABLE]))


def strongest(game: RuleSet, matches: int, seed: int, workers: int) -> Player:
    """A "Strongest" AI, coached as `ai train` does it."""
    ai = directory.create_ai(Player.free_name("Strongest", "-"), checked_settings(**STRONGEST))
    coaching.begin(ai, game, matches, seed)
    with pool.workers(workers - 1, directory.study_work(ai)) as helpers:
        helpers.start()
        runner.finish(directory.study_work(ai))
    return ai
