"""What depends on a tournament, an AI or a game, and so keeps it from being deleted."""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import NamedTuple

import numpy as np
from django.db.models import Max, Min, Q, QuerySet
from django.utils import timezone

from curriculum.models import Coaching, Lesson, Part
from curriculum.study import entries
from games.models import RuleSet
from players.models import Player, Weights
from tournaments.models import Contest, Entrant, LiveMatch, Match, Set, Standing, Tournament
from tournaments.running import unrated

ABANDONED_AFTER = timedelta(hours=1)  # an unfinished match in the playground

Span = tuple[int, int]  # the lowest and highest id of some matches


class Dependant(NamedTuple):
    name: str
    reason: str  # goes on from the name: "Ada" "has it in its curriculum"
    address: str = ""

    def __str__(self) -> str:
        return f"{self.name} {self.reason}"


def of_tournament(tournament: Tournament, span: Span | None = None) -> list[Dependant]:
    """What depends on a tournament. With a span, only those of its matches count whose ids lie within it."""
    running = [Dependant(tournament.name, "is running, and must be aborted first")]
    students = _students(Tournament.objects.filter(pk=tournament.pk), Lesson.objects.all(), span=span)
    return (running if tournament.state == Tournament.State.RUNNING else []) + students


def of_ai(ai: Player) -> list[Dependant]:
    own = own_tournaments(ai)
    others_lessons = Lesson.objects.exclude(ai=ai)
    found = [
        *_each(_entered(ai).exclude(pk__in=own), "is a tournament that it is entered in"),
        *_contests(Contest.objects.filter(entries__player=ai).distinct(), "is a contest that it is entered in"),
        *_each(_ais(others_lessons.filter(player=ai)), f"has {ai} in its curriculum"),
        *_students(own, others_lessons, f"a tournament of {ai}'s"),
        *_under_way(LiveMatch.objects.filter(Q(seats__player=ai) | Q(seats__adviser=ai))),
    ]
    return _once_each(found)


def of_game(game: RuleSet) -> list[Dependant]:
    if game.creator_id is None:
        return [Dependant(game.name, "is a stock game, which every site keeps")]
    learners = Q(pk__in=Part.objects.filter(game=game).values("lesson__ai"))
    learners |= Q(pk__in=Weights.objects.filter(game=game).values("player"))
    learners |= Q(pk__in=Coaching.objects.filter(game=game, lessons__pending=True).values("ai"))
    experienced = Standing.objects.filter(game=game).values("player")
    tournaments = Tournament.objects.filter(sets__game=game)  # its maker's unrated ones go with it
    people = Player.objects.filter(pk__in=experienced, type=Player.Type.HUMAN, owner__isnull=False)
    found = [
        *_each(Player.objects.filter(learners), "has studied it"),
        *_each(_ais(_about_to_study(experienced)), "is about to study a player's matches of it"),
        *_each(tournaments.exclude(pk__in=unrated.at(game)).distinct(), "is a tournament with a set of it"),
        *_students(unrated.at(game), Lesson.objects.all(), "an unrated tournament of it"),
        *_contests(Contest.objects.filter(game=game), "is a contest at it"),
        *_each(people.exclude(owner=game.creator_id), "has matches of it on record"),
        *_under_way(LiveMatch.objects.filter(game=game)),
    ]
    return _once_each(found)


def own_tournaments(ai: Player) -> QuerySet[Tournament]:
    """Its owner's tournaments that it both played and studied, as in coaching. These go with it."""
    owners = _entered(ai).filter(owner=ai.owner)
    studied = set(owners.filter(lesson__ai=ai).values_list("pk", flat=True))
    for each in owners.exclude(pk__in=studied).values_list("pk", flat=True) if _indirect(ai.lessons.all()) else ():
        if _holders(Tournament.objects.filter(pk=each), ai.lessons.all()):
            studied.add(each)
    return Tournament.objects.filter(pk__in=studied)


def span_of(matches: QuerySet[Match]) -> Span:
    found = matches.aggregate(lowest=Min("pk", default=0), highest=Max("pk", default=0))
    return found["lowest"], found["highest"]


def match_ids(parts: QuerySet[Part]) -> Iterator[np.ndarray]:
    """The ids of each part's matches."""
    for packed in parts.values_list("matches", flat=True).iterator(chunk_size=20):
        yield entries.unpack(packed)["match"]


def _students(
    tournaments: QuerySet[Tournament], lessons: QuerySet[Lesson], noun: str = "it", span: Span | None = None
) -> list[Dependant]:
    """The AIs whose lessons, among these, need the tournaments or their matches."""
    entrants = Entrant.objects.filter(set__tournament__in=tournaments, set__recorded__gt=0).values("player")
    found = [
        *_each(_ais(lessons.filter(tournament__in=tournaments)), f"has {noun} in its curriculum"),
        *_each(Player.objects.filter(pk__in=_holders(tournaments, lessons, span)), f"has studied matches of {noun}"),
        *_each(_ais(lessons & _about_to_study(entrants)), f"is about to study a player's matches of {noun}"),
    ]
    return _once_each(found)


def _holders(tournaments: QuerySet[Tournament], lessons: QuerySet[Lesson], span: Span | None = None) -> set[int]:
    """The ids of the AIs that took matches of the tournaments from a player's experience or another's curriculum."""
    parts = Part.objects.filter(lesson__in=_indirect(lessons))
    sets = Set.objects.filter(tournament__in=tournaments, recorded__gt=0, game__in=parts.values("game"))
    matches = Match.objects.filter(set__in=sets)
    lowest, highest = span or span_of(matches)
    parts = parts.filter(game__in=sets.values("game"), lowest_match__lte=highest, highest_match__gte=lowest)
    holders = set()
    for ai in set(parts.values_list("lesson__ai", flat=True)):
        for ids in match_ids(parts.filter(lesson__ai=ai)):
            near = ids[(lowest <= ids) & (ids <= highest)]
            if matches.filter(pk__in=near.tolist()).exists():
                holders.add(ai)
                break
    return holders


def _indirect(lessons: QuerySet[Lesson]) -> QuerySet[Lesson]:
    return lessons.exclude(source=Lesson.Source.TOURNAMENT)


def _about_to_study(players: QuerySet) -> QuerySet[Lesson]:
    """The pending lessons that will take every match of these players."""
    return Lesson.objects.filter(source=Lesson.Source.PLAYER, selected=False, player__in=players)


def _entered(ai: Player) -> QuerySet[Tournament]:
    return Tournament.objects.filter(pk__in=Entrant.objects.filter(player=ai).values("set__tournament"))


def _under_way(live: QuerySet[LiveMatch]) -> list[Dependant]:
    """Report an unfinished match in the playground. Its address is an invitation, so it is not linked."""
    if live.filter(match=None, last_moved__gt=timezone.now() - ABANDONED_AFTER).exists():
        return [Dependant("A match in the playground", "is under way, until it ends or has had no move for an hour")]
    return []


def _ais(lessons: QuerySet[Lesson]) -> QuerySet[Player]:
    return Player.objects.filter(pk__in=lessons.values("ai"))


def _each(rows: QuerySet[Player] | QuerySet[Tournament], reason: str) -> list[Dependant]:
    return [Dependant(row.name, reason, row.get_absolute_url()) for row in rows.order_by("pk")]


def _contests(rows: QuerySet[Contest], reason: str) -> list[Dependant]:
    """Their names are private to their classes."""
    return [Dependant(f"Contest {row.pk}", reason, row.get_absolute_url()) for row in rows.order_by("pk")]


def _once_each(found: Iterable[Dependant]) -> list[Dependant]:
    """Drop repeated dependants, keeping the first reason of each."""
    first: dict[str, Dependant] = {}
    for each in found:
        first.setdefault(each.address, each)
    return list(first.values())
