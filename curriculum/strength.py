"""Strength: how well an AI plays at a point in its studies, from a fixed series that is not recorded."""

from datetime import datetime

from common import jobs
from curriculum.models import STRENGTH, Strength
from games.models import RuleSet
from games.outcomes import DRAW, WIN
from players import weights
from players.models import RANDOM, Player, Weights
from players.play import play
from tournaments.arithmetic import schedule

MATCHES = 240  # a whole number of rounds for two, three or four players
SEED = 0


def plan(ai: Player, game: RuleSet, version: Weights | None, taken: datetime) -> None:
    """Pin these weights until an idle worker has measured them. Without weights, it is the point before any study."""
    moves_studied = version.moves_studied if version else 0
    point = Strength.objects.create(
        ai=ai, game=game, moves_studied=moves_studied, opponent=Player.named(RANDOM), weights=version, taken=taken
    )
    jobs.request(jobs.Work(STRENGTH, point.pk))


def measure(lease: jobs.Lease) -> None:
    unmeasured = Strength.objects.filter(pk=lease.subject, matches=0)
    point = unmeasured.select_related("weights").defer("weights__arrays").first()
    points = _points(point) if point else 0
    with lease.commit() as then:
        if point:
            unmeasured.update(matches=MATCHES, points=points, weights=None)
            weights.prune(point.ai)
        then.done = True


def _points(point: Strength) -> float:
    game, players = point.game, point.game.rules.players
    flagged_random = [[0] * players] * players
    hands = [schedule.deal(SEED, schedule.Fixture(i, 0, i), flagged_random, 0) for i in range(MATCHES)]
    policies = [
        weights.policy(point.ai, point.weights, game),
        *[weights.policy(point.opponent, None, game)] * (players - 1),
    ]
    outcomes = play(game.engine, policies, hands, int(point.taken.timestamp())).outcomes.tolist()
    own = [by_seat[hand.seating.index(0)] for hand, by_seat in zip(hands, outcomes, strict=True)]
    return own.count(WIN) + own.count(DRAW) / 2
