"""Estimates of the space that tournaments, AIs, games and owners take, from running totals alone."""

from collections import Counter
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import BigIntegerField, Count, F, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Cast, Coalesce, Length

from curriculum.models import Part
from curriculum.study.entries import ENTRY
from games.models import RuleSet
from players.models import Account, Player, Weights
from players.policies.moves import MOVE
from tournaments.models import Entrant, Set, Tournament

# A match's row without its moves, and a seat's row, each with its share of the indexes.
ROW_BYTES = {"sqlite": (115, 100), "postgresql": (200, 190)}
LARGEST = 10


class Share(NamedTuple):
    holder: Any  # a tournament, a player or a game; None for the site as an owner
    bytes: int


class Usage(NamedTuple):
    kinds: dict[str, int]
    tournaments: list[Share]
    ais: list[Share]  # with their coaching
    games: list[Share]
    owners: list[Share]


def usage() -> Usage:
    sets = Set.objects.all()
    weights = Weights.objects.all()
    parts = Part.objects.all()
    coaching = sets.filter(tournament__lesson__coaching__isnull=False)
    owners = _matches(sets, "tournament__owner") + _weights(weights, "player__owner")
    owners += _parts(parts, "lesson__ai__owner")
    games = _matches(sets, "game"), _weights(weights, "game"), _parts(parts, "game")
    ais = _matches(coaching, "tournament__lesson__ai") + _weights(weights, "player") + _parts(parts, "lesson__ai")
    accounts = _largest(owners, Account.objects.select_related("player"))
    return Usage(
        kinds={
            kind: each.total()
            for kind, each in zip(("Tournaments' matches", "AIs' weights", "AIs' lessons"), games, strict=True)
        },
        tournaments=_largest(_matches(sets, "tournament"), Tournament.objects.all()),
        ais=_largest(ais, Player.objects.all()),
        games=_largest(sum(games, Counter()), RuleSet.objects.all()),
        owners=[Share(account and account.player, size) for account, size in accounts],
    )


def of_tournaments(tournaments: QuerySet[Tournament]) -> int:
    return _matches(Set.objects.filter(tournament__in=tournaments), "game").total()


def of_learning(ai: Player) -> int:
    return (_weights(ai.weights.all(), "game") + _parts(Part.objects.filter(lesson__ai=ai), "game")).total()


def _matches(sets: QuerySet[Set], by: str) -> Counter[Any]:
    match, seat = ROW_BYTES[connection.vendor]
    entrants = Subquery(Entrant.objects.filter(set=OuterRef("pk")).values("set").annotate(n=Count("pk")).values("n"))
    seats = Coalesce(entrants, 2)  # an imported set has no entrants
    return _summed(sets, by, Cast("recorded", BigIntegerField()) * (match + seat * seats) + F("moves") * MOVE.itemsize)


def _weights(weights: QuerySet[Weights], by: str) -> Counter[Any]:
    return _summed(weights, by, Length("arrays"))


def _parts(parts: QuerySet[Part], by: str) -> Counter[Any]:
    return _summed(parts, by, F("match_count") * ENTRY.itemsize)


def _summed(rows: QuerySet[Any], by: str, size: Any) -> Counter[Any]:
    totals = rows.order_by().values_list(by).annotate(total=Sum(size, output_field=BigIntegerField()))
    return Counter({key: total for key, total in totals if total})


def _largest(sizes: Counter[Any], rows: QuerySet[Any]) -> list[Share]:
    top = sizes.most_common(LARGEST)
    holders = rows.in_bulk([pk for pk, _ in top if pk])
    return [Share(holders.get(pk), size) for pk, size in top]
