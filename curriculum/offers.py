"""The matchups that pending items offer, each with a count that the trainer may lower."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import F, Prefetch, Sum

from curriculum.models import Lesson, Part
from tournaments.models import Entrant, Set, Standing


class Offer(NamedTuple):
    key: str  # in `Lesson.limits`
    words: str
    matches: int


def offers(items: Sequence[Lesson]) -> dict[int, list[Offer]]:
    """By lesson: a tournament's sets, or a player's games."""
    by_tournament = defaultdict(list)
    sets = Set.objects.filter(tournament__in=[item.tournament_id for item in items]).select_related(
        "game", "tournament"
    )
    for each in sets.prefetch_related(Prefetch("entrants", Entrant.objects.select_related("player"))):
        if matches := each.recorded if each.tournament.over else each.planned:
            players = " vs ".join(entrant.player.name for entrant in each.entrants.all())
            by_tournament[each.tournament_id].append(Offer(str(each.pk), f"{each.game} ({players})", matches))

    # A match that a player both played and studied counts twice here, and is studied once.
    studied: dict[int | None, Counter[tuple[int, str]]] = defaultdict(Counter)
    played: dict[int | None, Counter[tuple[int, str]]] = defaultdict(Counter)
    sources = [item.player_id for item in items]
    parts = Part.objects.filter(lesson__ai__in=sources, lesson__pending=False).order_by()
    for player, game, name, matches in parts.values_list("lesson__ai", "game", "game__name").annotate(
        Sum("match_count")
    ):
        studied[player][game, name] += matches
    standings = Standing.objects.filter(player__in=sources).annotate(matches=F("won") + F("drawn") + F("lost"))
    for player, game, name, matches in standings.values_list("player", "game", "game__name", "matches"):
        played[player][game, name] += matches

    found = {}
    for item in items:
        counts = studied[item.player_id] + (
            played[item.player_id] if item.source == Lesson.Source.PLAYER else Counter()
        )
        by_game = [Offer(str(game), name, matches) for (game, name), matches in sorted(counts.items())]
        found[item.pk] = by_tournament[item.tournament_id] if item.tournament_id else by_game
    return found
