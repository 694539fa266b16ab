"""The advantage of each seat, for a match outside a tournament, where a person may choose where to sit."""

import functools
from collections.abc import Collection

from games import registry
from games.interface import Rules
from games.models import RuleSet
from games.playouts import play_at_random
from tournaments.arithmetic import seats
from tournaments.models import Entrant, Set

SETS_READ = 20
PRIOR_MATCHES = 60  # what random play counts for, beside the record
PLAYOUTS, PLAYOUT_WORK = 5_000, 100_000_000  # at most; see `Rules.move_work`


def advantages(game: RuleSet, players: Collection[int]) -> list[float]:
    """Estimate each seat's advantage from random play and, since it varies with skill, these players' latest sets.

    It may play thousands of matches, so call it before the transaction that records.
    """
    entered = Entrant.objects.filter(player__in=players).values("set")
    latest = Set.objects.filter(game=game, pk__in=entered, distinct__gt=0).order_by("-pk")[:SETS_READ]
    records = [
        _scaled(record, (distinct or 0) / recorded)  # a game that comes again says nothing new
        for outcomes, distinct, recorded in latest.values_list("outcomes", "distinct", "recorded")
        for record in outcomes
    ]
    return seats.advantages([_random_play(game.rules), *records])


@functools.lru_cache(maxsize=64)
def _random_play(rules: Rules) -> seats.Record:
    matches = min(PLAYOUTS, PLAYOUT_WORK // (rules.move_work * rules.rollout_moves) + 1)
    return _scaled(play_at_random(registry.load(rules), matches, seed=0)[1], min(PRIOR_MATCHES / matches, 1))


def _scaled(record: seats.Record, share: float) -> seats.Record:
    return [[count * share for count in counts] for counts in record]
