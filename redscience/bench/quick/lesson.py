"""A lesson of 200,000 moves of Connect4, from the database to the saved model, against partial_fit on the same rows"""

from collections.abc import Iterator
from functools import partial
from typing import Any

from common.jobs import runner
from curriculum.study import lessons
from games.models import RuleSet
from players import directory
from players.ai.algorithms import checked_settings
from players.models import RANDOM, Player
from redscience.bench import fixtures
from redscience.bench.figures import Figure, rates
from tournaments.models import Match, Tournament

MATCHES = 9_400  # of about 21.3 moves each


def measure() -> Iterator[Figure]:
    import numpy as np
    from scipy import sparse

    fixtures.raised_ai("Connect4")
    moves = fixtures.run("Connect4", [Player.named(RANDOM)] * 2, MATCHES)["moves"]
    tournament = Tournament.objects.latest("pk")
    chunks = _rows(tournament)
    whole = [(sparse.vstack([rows for rows, _ in chunks], format="csr"), np.concatenate([y for _, y in chunks]))]
    ours, chunked, at_once = rates(partial(_ours, tournament), partial(_theirs, chunks), partial(_theirs, whole))
    yield Figure(f"{moves:,} moves", 1 / ours, "s", "in the same chunks", 1 / chunked, 3, at_most=True)
    yield Figure(f"{moves:,} moves", 1 / ours, "s", "in one call", 1 / at_once, 3, at_most=True)


def _ours(tournament: Tournament) -> int:
    ai = fixtures.new_ai()
    lessons.add(ai, [tournament], seed=0)
    lessons.study(ai)
    runner.finish(directory.study_work(ai))
    return 1


def _rows(tournament: Tournament) -> list[tuple[Any, Any]]:
    from players.ai import examples, labels
    from players.policies.moves import unpack

    game = RuleSet.named("Connect4").engine
    studied = (
        examples.Studied(
            unpack(match.moves)["move"],
            [seat.context for seat in match.seats.all()],
            [labels.label(seat.outcome) for seat in match.seats.all()],
            0,
        )
        for match in Match.objects.filter(set__tournament=tournament).prefetch_related("seats").iterator(500)
    )
    return [(examples.features(game, chunk).matrix(), chunk.labels) for chunk in examples.chunks(game, studied)]


def _theirs(chunks: list[tuple[Any, Any]]) -> int:
    from players.ai.calibration import CLASSES
    from players.ai.learners.sgd import LogisticRegression

    estimator = LogisticRegression(checked_settings().parameters, 0).estimator()
    for rows, labels in chunks:
        estimator.partial_fit(rows, labels, classes=CLASSES)
    return 1
