"""Coaching the network at Connect4 with search: where one worker's time goes, and two workers against one"""

import time
from collections.abc import Iterator
from typing import Any
from unittest import mock

from django.db.models import Sum

from games.models import RuleSet
from players.ai.learners import network
from redscience.bench.figures import Figure
from redscience.bench.searched import choices, strongest
from tournaments.models import Set

ALL_CORES = True
MATCHES = 100_000


def measure() -> Iterator[Figure]:
    asked = choices()
    game = RuleSet.named("Connect4")
    fitting = []
    fit = network.partial_fit
    matches = round(MATCHES * asked.share)

    def timed_fit(*arguments: Any) -> None:
        started = time.perf_counter()
        fit(*arguments)
        fitting.append(time.perf_counter() - started)

    strongest(game, 10, 0, 1)  # so that nothing is compiled while it is timed
    for seed in asked.seeds:
        fitting.clear()
        started = time.perf_counter()
        with mock.patch.object(network, "partial_fit", timed_fit):
            ai = strongest(game, matches, seed, 1)
        one = time.perf_counter() - started
        searching = Set.objects.filter(tournament__lesson__ai=ai).aggregate(all=Sum("seconds"))["all"]
        detail = f"{searching:.0f} s searching and {sum(fitting):.0f} s fitting, of {one:.0f} s"
        yield Figure(f"seed {seed}: share", 100 * (searching + sum(fitting)) / one, "%", target=70, detail=detail)
        started = time.perf_counter()
        strongest(game, matches, seed, 2)
        two = time.perf_counter() - started
        yield Figure(f"seed {seed}: two workers", matches / two, "matches a second", "one worker", matches / one, 1.5)
