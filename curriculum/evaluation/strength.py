"""Strength: how well an AI plays at a point in its studies, from fixed series that are not recorded."""

import zlib
from functools import partial

from django.utils import timezone

from common import jobs
from curriculum.models import STRENGTH, Strength
from games.models import RuleSet
from players import directory, weights
from players.models import RANDOM, Player, Weights
from tournaments.series.scorecard import scorecards
from tournaments.series.waiting import line_up

AGAINST_RANDOM, AGAINST_STANDARD = 240, 120  # matches: a whole number of rounds for two, three or four players
LOOKAHEAD = 100  # at most, or a curve would cost more than the coaching that it shows
SLICE_SECONDS = 0.3
AT_ONCE = 24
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
    """Play its series for a slice. `progress` keeps the matches that wait, and a checksum of each distinct game."""
    from players.policies.moves import unpack  # these load the engine, which planning a point does not need
    from tournaments.arithmetic import schedule
    from tournaments.series.playing import Series

    game = point.game
    players = game.rules.players
    own = point.ai.kind.policy(game, point.weights).quicker(LOOKAHEAD)
    policies = [own] + [point.opponent.kind.policy(game, None)] * (players - 1)
    deal = partial(schedule.plain, SEED, players)
    series = Series(game.engine, policies, deal, int(point.taken.timestamp()), at_once=AT_ONCE)
    wanted = AGAINST_STANDARD if point.opponent.kind.is_slow else AGAINST_RANDOM
    played = series.play(point.progress.get("waiting") or line_up(range(point.matches, wanted)), SLICE_SECONDS)

    card = scorecards(played.finished)[0]
    point.matches += card.matches
    point.points += card.points
    games = set(point.progress.get("games", ()))
    games.update(zlib.crc32(unpack(match.result.moves)["move"].tobytes()) for match in played.finished)
    if played.waiting:
        point.progress = {"waiting": played.waiting, "games": list(games)}
        return
    point.measured = True
    point.weights = None
    point.progress = {}
    point.distinct = None if point.opponent.kind.samples else len(games)
