"""Unrated matches between bots, which the maker of a game may have played there without being a Trainer."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet

from common.errors import Refusal
from games.models import RuleSet
from players.models import Account, Player
from tournaments.models import Tournament
from tournaments.running import lifecycle, planning

MATCHES = 24  # a whole number of rounds for any number of players
OPENING = 2


def at(game: RuleSet) -> QuerySet[Tournament]:
    """Those that its maker has had played."""
    return Tournament.objects.filter(type=Tournament.Type.UNRATED, owner=game.creator_id, sets__game=game)


@transaction.atomic
def start(game: RuleSet, bots: Sequence[Player], by: Account) -> Tournament:
    """A Creator cannot abort a tournament, so new matches take the place of any of theirs that are still going."""
    if game.creator_id != by.pk:
        raise Refusal(f"Only the maker of {game} can have bots play it unrated.")
    sets = [planning.SetPlan(game, bots, MATCHES, OPENING)]
    Account.objects.select_for_update().get(pk=by.pk)
    if not by.is_trainer:
        for earlier in Tournament.objects.filter(
            type=Tournament.Type.UNRATED, owner=by, state=Tournament.State.RUNNING
        ):
            lifecycle.abort(earlier)
    tournament = planning.create(Tournament.free_name(f"{game} unrated"), sets, by, Tournament.Type.UNRATED)
    lifecycle.start(tournament, by=by)
    return tournament
