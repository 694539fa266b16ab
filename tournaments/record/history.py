"""A player's finished matches, the latest first."""

from collections.abc import Sequence

from django.db.models import F, Q

from games.outcomes import MAX_PLAYERS
from players.models import Player
from tournaments.models import Match, Seat
from tournaments.record.results import SEATS

STANDINGS_SEARCHED = 100  # the ones in which the player was last active


def latest(player: Player, count: int, before: int | None = None) -> list[Seat]:
    """The player's seat in each match. With `before`, only matches older than the one with that id.

    A bot may have millions, so only the newest of each standing are read, in the order that the index has them.
    """
    standings = player.standings.order_by(F("last_match").desc(nulls_last=True))[:STANDINGS_SEARCHED]
    newest = Q(pk__in=[])
    for standing in standings:
        seats = standing.seats.filter(match__lt=before) if before else standing.seats.all()
        rated = seats.filter(number__isnull=False).order_by("-number")[:count]
        unrated = seats.filter(number=None).order_by("-pk")[: count * MAX_PLAYERS]  # it may have had every seat
        newest |= Q(pk__in=rated.values("pk")) | Q(pk__in=unrated.values("pk"))
    seat_by_match = dict(Seat.objects.filter(newest).order_by("-seat").values_list("match", "seat"))
    wanted = sorted(seat_by_match, reverse=True)[:count]
    return [seat for seat in seats_in(wanted) if seat.seat == seat_by_match[seat.match_id]]


def seats_in(matches: Sequence[int]) -> list[Seat]:
    """Every seat of these matches, the latest match first, with all that a list shows of them."""
    found = Match.objects.filter(pk__in=matches).select_related("game").defer("moves").prefetch_related(SEATS)
    return [seat for match in found.order_by("-pk") for seat in match.seats.all()]
