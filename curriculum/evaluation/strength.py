"""Strength: how well an AI plays at a point in its studies, from fixed series that are not recorded."""

import time
import zlib

from django.utils import timezone

from common import jobs
from curriculum.models import STRENGTH, Strength
from games.models import RuleSet
from games.outcomes import WIN
from players import directory, weights
from players.models import RANDOM, Player, Weights

AGAINST_RANDOM, AGAINST_STANDARD = 240, 120  # matches: a whole number of rounds for two, three or four players
LOOKAHEAD = 100  # at most, or a curve would cost more than the coaching that it shows
SLICE_SECONDS = 0.3
SEED = 0
_MEASURED = ("matches", "points", "measured", "weights", "distinct", "progress")


def plan(ai: Player, game: RuleSet, version: Weights | None) -> None:
    """Pin these weights until an idle worker has measured them. Without weights, it is the point before any study."""
    where = {"ai": ai, "game": game, "moves_studied": version.moves_studied if version else 0}
    if not Strength.objects.filter(**where).exists():
        for opponent in (Player.named(RANDOM), directory.standard(game)):
            point = Strength.objects.create(**where, opponent=opponent, weights=version, taken=timezone.now())
            jobs.request(jobs.Work(STRENGTH, point.pk))


def measure(lease: jobs.Lease) -> None:
    unmeasured = Strength.objects.filter(pk=lease.subject, measured=False)
    point = unmeasured.select_related("weights").defer("weights__arrays").first()
    if point:
        _play_some(point)
    with lease.commit() as then:
        then.done = point is None or point.measured
        if point:
            unmeasured.update(**{field: getattr(point, field) for field in _MEASURED})
            weights.prune(point.ai)


def _play_some(point: Strength) -> None:
    """Play its series for a slice. `progress` keeps the match that was cut, and a checksum of each distinct game."""
    from players.policies.moves import unpack  # these load the engine, which planning a point does not need
    from players.policies.runner import MatchSetup, play_for
    from tournaments.arithmetic import schedule

    game, players = point.game, point.game.rules.players
    wanted = AGAINST_STANDARD if point.opponent.kind.is_slow else AGAINST_RANDOM
    own, other = point.ai.kind.policy(game, point.weights).quicker(LOOKAHEAD), point.opponent.kind.policy(game, None)
    policies, games = [own, *[other] * (players - 1)], set(point.progress.get("games", ()))
    cut, deadline = point.progress.get("cut"), time.monotonic() + SLICE_SECONDS
    for setup in schedule.series(SEED, players, range(point.matches, wanted)):
        left = deadline - time.monotonic()
        [result] = play_for(left, game.engine, policies, [setup.resumed(cut)], int(point.taken.timestamp()))
        if isinstance(result, MatchSetup):
            point.progress = {"games": [*games], "cut": result.progress()}
            return
        cut, point.matches = None, point.matches + 1
        point.points += result.outcomes[setup.seating.index(0)] / WIN
        games.add(zlib.crc32(unpack(result.moves)["move"].tobytes()))
    point.measured, point.weights, point.progress = True, None, {}
    point.distinct = None if point.opponent.kind.samples else len(games)
