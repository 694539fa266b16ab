"""Reading the running totals: standings, flags, leaderboards and verdicts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import permutations
from typing import NamedTuple

from django.db.models import F, Max, Q, QuerySet

from games.models import RuleSet
from games.outcomes import MAX_PLAYERS
from players import directory
from players.models import RANDOM, Player
from tournaments.arithmetic import verdicts
from tournaments.arithmetic.favors import Dealings
from tournaments.arithmetic.flags import social_flags
from tournaments.arithmetic.skill import Skill
from tournaments.models import Augmentation, Favoritism, Seat, Standing

RATING = F("mu") - 3 * F("sigma")


class Key(NamedTuple):
    """The player, game and augmentation that identify a standing. A guest has no player, and so no standing."""

    player: int | None
    game: int
    augmentation: str = Augmentation.ALONE.value


def _key(standing: Standing) -> Key:
    return Key(standing.player_id, standing.game_id, standing.augmentation)


def _ids(keys: Collection[Key]) -> tuple[set[int], set[int]]:
    """The ids of the keys' players, and of their games."""
    return {key.player for key in keys if key.player}, {key.game for key in keys}


def dealings_of(pairs: Collection[tuple[int, int]]) -> dict[tuple[int, int], Dealings]:
    """The histories of these ordered pairs of standings. A league has far more pairs than any wave of it."""
    found = Favoritism.objects.filter(a__in={a for a, _ in pairs}, b__in={b for _, b in pairs})
    if len(pairs) > MAX_PLAYERS**2:
        found = found.alias(pair=F("a") * 2**32 + F("b")).filter(pair__in=[a * 2**32 + b for a, b in pairs])
    return defaultdict(Dealings, {(a, b): Dealings(*past) for a, b, past in found.values_list("a", "b", "history")})


def locked(keys: Collection[Key]) -> dict[Key, Standing]:
    """These standings, created if need be, and locked in one order so that writers cannot deadlock."""
    wanted = {key for key in keys if key.player is not None}
    players, games = _ids(wanted)
    among = Standing.objects.filter(player__in=players, game__in=games)
    if missing := wanted - set(among.values_list("player", "game", "augmentation")):
        new = [Standing(player_id=p, game_id=game, augmentation=how) for p, game, how in sorted(missing) if p]
        Standing.objects.bulk_create(new, ignore_conflicts=True)
    return {_key(row): row for row in among.order_by("pk").select_for_update() if _key(row) in wanted}


def flags_at(tables: Sequence[Sequence[Key]]) -> list[list[list[int]]]:
    """For each table, the flag that each player sees for each other one, as things stand."""
    players, games = _ids({key for table in tables for key in table})
    found = Standing.objects.filter(Q(player__in=players) | Q(player__name=RANDOM), game__in=games)
    rows = {row.pk: row for row in found.annotate(name=F("player__name"))}
    skills = defaultdict(Skill, {_key(row): row.skill for row in rows.values()})
    randoms = defaultdict(Skill, {row.game_id: row.skill for row in rows.values() if row.name == RANDOM})
    ids = defaultdict(int, {_key(row): pk for pk, row in rows.items()})
    seated = [[ids[key] for key in table] for table in tables]
    dealings = dealings_of({pair for table in seated for pair in permutations(table, 2)})
    return [
        social_flags(
            [skills[key] for key in keys], [[dealings[a, b] for b in table] for a in table], randoms[keys[0].game].mu
        )
        for keys, table in zip(tables, seated, strict=True)
    ]


def leaders(game: RuleSet) -> QuerySet[Standing]:
    """Those with a rating, best first."""
    rated = Standing.objects.filter(game=game, rated__gt=0, player__archived=False).select_related("player")
    return rated.order_by(RATING.desc(), "pk")


def top_ratings(games: Iterable[int]) -> dict[int, float]:
    return dict(
        Standing.objects.filter(game__in=games, rated__gt=0, player__archived=False)
        .values_list("game")
        .annotate(top=Max(RATING))
    )


def near_top(standing: Standing, tops: dict[int, float]) -> bool:
    return bool(standing.rated) and standing.rating >= tops.get(standing.game_id, standing.rating) - standing.sigma


def most_favored_by(player: Player, game: RuleSet) -> Player | None:
    """The bot that it has the highest preference for."""
    pairs = Favoritism.objects.filter(a__player=player, a__game=game, b__player__in=directory.bots())
    best = max(pairs.select_related("b__player").order_by("pk"), key=lambda p: p.dealings.preference, default=None)
    return best.b.player if best else None


def verdicts_on(seats: Iterable[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """The verdict on each rated seat, given as its standing and number, from the record as it is now."""
    numbers = defaultdict(list)
    for standing, number in seats:
        numbers[standing].append(number)
    found: dict[tuple[int, int], int] = {}
    for standing, wanted in numbers.items():
        history = Seat.objects.filter(standing=standing)
        mu = {}
        sigma = {}
        for first, last in _runs(sorted(wanted)):
            needed = history.filter(number__range=(first - verdicts.BEFORE, last + verdicts.AFTER))
            for i, mu_in, sigma_in in needed.values_list("number", "mu", "sigma"):
                mu[i or 0] = mu_in
                sigma[i or 0] = sigma_in
        found |= {(standing, number): verdicts.verdict(number, mu, sigma) for number in wanted}
    return found


def _runs(numbers: list[int]) -> list[list[int]]:
    """The first and last of each stretch of numbers that lie close enough together to fetch at once."""
    runs = [[numbers[0], numbers[0]]]
    for number in numbers:
        if number - runs[-1][1] > 200:
            runs.append([number, number])
        runs[-1][1] = number
    return runs
