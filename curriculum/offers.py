"""The matchups that pending items offer, each with a count that the trainer may lower."""

from collections.abc import Sequence
from typing import NamedTuple

from django.core.cache import cache

from common.seeds import derive
from curriculum.models import Lesson, Part
from games.models import RuleSet
from tournaments.models import Seat

LABELLED = 4_000  # anomalies among more matches than this are estimated, from an even sample
_KEPT_SECONDS = 600


class Offer(NamedTuple):
    key: str  # in `Lesson.limits`
    words: str
    matches: int


def offers(items: Sequence[Lesson]) -> dict[int, list[Offer]]:
    """By lesson: a tournament's sets, or a player's games. Each counts what would be studied, were there no limit."""
    return {item.pk: _of_tournament(item) if item.tournament_id else _of_player(item) for item in items}


def _of_tournament(item: Lesson) -> list[Offer]:
    assert item.tournament is not None
    sets, over = item.tournament.full_sets(), item.tournament.over
    counts, about = {each.pk: each.recorded if over else each.planned for each in sets}, ""
    if over and (item.only_anomalies or item.since or item.until):
        counts, about = _counted(item, item.tournament.created)
    return [
        Offer(
            str(each.pk),
            f"{each.game} ({' vs '.join(entrant.player.name for entrant in each.entrants.all())}){about}",
            counts.get(each.pk, 0),
        )
        for each in sets
        if each.recorded or not over
    ]


def _of_player(item: Lesson) -> list[Offer]:
    played = Seat.objects.filter(standing__player=item.player_id).count()
    studied = Part.objects.filter(lesson__ai=item.player_id, lesson__pending=False).count()
    counts, about = _counted(item, (played, studied))
    games = RuleSet.objects.filter(pk__in=counts).order_by("pk").values_list("pk", "name")
    return [Offer(str(pk), name + about, counts[pk]) for pk, name in games]


def _counted(item: Lesson, record: object) -> tuple[dict[int, int], str]:
    """Its matches by key, and words to add if they are estimates. They are kept until `record` changes."""
    identity = item.source, item.tournament_id, item.player_id, item.since, item.until, item.only_anomalies, record
    key = f"offered:{derive(0, repr(identity))}"
    if (found := cache.get(key)) is None:
        cache.set(key, found := _count(item), _KEPT_SECONDS)
    return found


def _count(item: Lesson) -> tuple[dict[int, int], str]:
    from curriculum import selection  # loads NumPy, which most pages do without

    by_key = selection.candidates(item)
    if not item.only_anomalies:
        return {key: len(ids) for key, ids in by_key.items()}, ""
    step = sum(map(len, by_key.values())) // LABELLED + 1
    sample = {key: ids[::step] for key, ids in by_key.items()}
    found = selection.with_moves(item, sample)
    return {key: len(by_key[key]) * len(ids) // len(sample[key]) for key, ids in found.items()}, ", about" * (step > 1)
