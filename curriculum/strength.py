"""Strength: how well an AI plays at a point in its studies, from fixed series that are not recorded."""

import time

from django.utils import timezone

from common import jobs
from curriculum.models import STRENGTH, Strength
from games.models import RuleSet
from games.outcomes import DRAW, WIN
from players import roster, weights
from players.models import RANDOM, Player, Weights

AGAINST_RANDOM, AGAINST_STANDARD = 240, 120  # matches
STRIDE = 12  # a whole number of rounds for two, three or four players
SLICE_SECONDS = 0.3
SEED = 0


def plan(ai: Player, game: RuleSet, version: Weights | None) -> None:
    """Pin these weights until an idle worker has measured them. Without weights, it is the point before any study."""
    where = {"ai": ai, "game": game, "moves_studied": version.moves_studied if version else 0}
    if not Strength.objects.filter(**where).exists():
        for opponent in (Player.named(RANDOM), roster.standard(game)):
            point = Strength.objects.create(**where, opponent=opponent, weights=version, taken=timezone.now())
            jobs.request(jobs.Work(STRENGTH, point.pk))


def measure(lease: jobs.Lease) -> None:
    unmeasured = Strength.objects.filter(pk=lease.subject, measured=False)
    point = unmeasured.select_related("weights").defer("weights__arrays").first()
    if point:
        wanted = AGAINST_STANDARD if point.opponent.bot_kind else AGAINST_RANDOM
        deadline = time.monotonic() + SLICE_SECONDS
        while not point.measured and time.monotonic() < deadline:
            point.points, point.matches = point.points + _points(point), point.matches + STRIDE
            point.measured = point.matches >= wanted
    with lease.commit() as then:
        then.done = point is None or point.measured
        if point:
            pin = None if point.measured else point.weights
            unmeasured.update(matches=point.matches, points=point.points, measured=point.measured, weights=pin)
            weights.prune(point.ai)


def _points(point: Strength) -> float:
    """The points of the next stride of its series."""
    from players.play import play  # these load the engine, which planning a point does not need
    from tournaments.arithmetic import schedule

    game, players = point.game, point.game.rules.players
    hands = schedule.series(SEED, players, range(point.matches, point.matches + STRIDE))
    own, other = weights.policy(point.ai, point.weights, game), weights.policy(point.opponent, None, game)
    outcomes = play(game.engine, [own, *[other] * (players - 1)], hands, int(point.taken.timestamp())).outcomes.tolist()
    results = [by_seat[hand.seating.index(0)] for hand, by_seat in zip(hands, outcomes, strict=True)]
    return results.count(WIN) + results.count(DRAW) / 2
