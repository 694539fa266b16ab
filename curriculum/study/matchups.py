"""The matchups that pending items offer, each with a count that the trainer may lower."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.core.cache import cache
from django.db.models import Count, F, Prefetch, Sum

from common.seeds import derive
from curriculum.models import Lesson
from games.models import RuleSet
from tournaments.models import Entrant, Set, Standing

LABELLED = 4_000  # anomalies among more matches than this are estimated, from an even sample
_KEPT_SECONDS = 600


class Matchup(NamedTuple):
    key: str  # in `Lesson.limits`
    words: str
    matches: int


def matchups(items: Sequence[Lesson]) -> dict[int, list[Matchup]]:
    """By lesson: a tournament's sets, or a player's games. Each counts what would be studied, were there no limit."""
    sets = defaultdict(list)
    entrants = Prefetch("entrants", Entrant.objects.select_related("player"))
    of_tournaments = Set.objects.filter(tournament__in=[item.tournament_id for item in items if item.tournament_id])
    for each in of_tournaments.select_related("game").prefetch_related(entrants):
        sets[each.tournament_id].append(each)
    teachers = [item.player_id for item in items if item.player_id]
    standings = Standing.objects.filter(player__in=teachers).values_list("player")
    played = standings.annotate(matches=Sum(F("won") + F("drawn") + F("lost") + F("self_play")))
    studied = Lesson.objects.filter(ai__in=teachers, pending=False).values_list("ai").annotate(Count("pk"))
    records: list[dict[Any, int]] = [dict(played), dict(studied)]
    names = dict(RuleSet.objects.values_list("pk", "name")) if teachers else {}
    return {
        item.pk: _of_tournament(item, sets[item.tournament_id])
        if item.tournament_id
        else _of_player(item, names, [record.get(item.player_id) for record in records])
        for item in items
    }


def _of_tournament(item: Lesson, sets: list[Set]) -> list[Matchup]:
    assert item.tournament is not None
    over = item.tournament.over
    counts = {each.pk: each.recorded if over else each.planned for each in sets}
    about = ""
    if over and (item.only_anomalies or item.since or item.until):
        counts, about = _counted(item, item.tournament.created)
    return [
        Matchup(
            str(each.pk),
            f"in set {number}: {each.game} ({_players(each)}){about}",
            counts.get(each.pk, 0),
        )
        for number, each in enumerate(sets, 1)
        if each.recorded or not over
    ]


def _players(row: Set) -> str:
    return " vs ".join(entrant.player.name for entrant in row.entrants.all()) or "imported"


def _of_player(item: Lesson, names: dict[int, str], record: object) -> list[Matchup]:
    counts, about = _counted(item, record)
    return [Matchup(str(pk), f"at {names[pk]}{about}", counts[pk]) for pk in sorted(counts) if pk in names]


def _counted(item: Lesson, record: object) -> tuple[dict[int, int], str]:
    """Its matches by key, and words to add if they are estimates. They are kept until `record` changes."""
    identity = item.source, item.tournament_id, item.player_id, item.since, item.until, item.only_anomalies, record
    key = f"offered:{derive(0, repr(identity))}"
    if (found := cache.get(key)) is None:
        cache.set(key, found := _count(item), _KEPT_SECONDS)
    return found


def _count(item: Lesson) -> tuple[dict[int, int], str]:
    from curriculum.study import selection  # loads NumPy, which most pages do without

    by_key = selection.candidates(item)
    if not item.only_anomalies:
        return {key: len(ids) for key, ids in by_key.items()}, ""
    step = sum(map(len, by_key.values())) // LABELLED + 1
    sample = {key: ids[::step] for key, ids in by_key.items()}
    found = selection.with_moves(item, sample)
    counts = {key: len(by_key[key]) * len(ids) // len(sample[key]) for key, ids in found.items()}
    return counts, ", about" if step > 1 else ""
