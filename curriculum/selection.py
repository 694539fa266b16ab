"""Fixing a lesson: which matches it holds, in which order and with which labels."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date

import numpy as np
from django.db.models import QuerySet

from curriculum import entries
from curriculum.models import (
    BENCHMARKS,
    MASTERS,
    MEDIOCRITY,
    OTHER,
    SOCIAL_HISTORY,
    Lesson,
    Part,
)
from games.outcomes import MAX_PLAYERS
from players.ai import labels
from players.models import Player
from players.moves import unpack
from tournaments import standings
from tournaments.models import Match, Seat, Tournament

PART_MOVES = 20_000  # a part ends with the match that takes it to this many moves
PAGE = 500

_BY_TYPE = {Tournament.Type.BENCHMARK.value: BENCHMARKS, Tournament.Type.SOCIAL.value: SOCIAL_HISTORY}

Page = tuple[int, np.ndarray]  # a game, and entries for some of its matches


def select(lesson: Lesson) -> Iterator[Part]:
    """The lesson's parts. Each must be saved before the next is asked for: that is how no match comes twice."""
    waiting: dict[int, np.ndarray] = defaultdict(lambda: np.empty(0, entries.ENTRY))
    for game, page in _wanted(lesson):
        page = page[~np.isin(page["match"], waiting[game]["match"])]
        waiting[game] = np.concatenate([waiting[game], _not_yet_taken(lesson, game, page)])
        while (running := np.cumsum(waiting[game]["moves"].sum(axis=1))).size and running[-1] >= PART_MOVES:
            full, waiting[game] = np.split(waiting[game], [int(np.searchsorted(running, PART_MOVES)) + 1])
            yield entries.part(lesson, game, full)
    yield from (entries.part(lesson, game, rest) for game, rest in waiting.items() if len(rest))


def _wanted(lesson: Lesson) -> Iterator[Page]:
    """The source's matches that pass the lesson's dates, filter and limits."""
    oldest: dict[int, float] = defaultdict(int)
    if lesson.limits and not lesson.tournament:
        found = defaultdict(list)
        for game, page in _filtered(lesson):
            found[game].append(page["match"])
        for game, ids in found.items():
            if (limit := lesson.limits.get(str(game))) is not None:
                oldest[game] = np.unique(np.concatenate(ids))[::-1][:limit].min(initial=np.iinfo(np.int64).max)
    return ((game, page[page["match"] >= oldest[game]]) for game, page in _filtered(lesson))


def _filtered(lesson: Lesson) -> Iterator[Page]:
    for game, page in _pages(lesson):
        if lesson.since or lesson.until:
            days = lesson.since or date.min, lesson.until or date.max
            played = Match.objects.filter(pk__in=page["match"].tolist()).values_list("pk", "played")
            page = page[np.isin(page["match"], [pk for pk, time in played if days[0] <= time.date() <= days[1]])]
        if lesson.only_anomalies:
            ordinary = ~np.isin(page["labels"], labels.ANOMALIES)
            page["labels"][ordinary], page["moves"][ordinary] = labels.NO_LABEL, 0
        yield game, page[page["moves"].any(axis=1)]


def _ids(matches: QuerySet[Match], newest: int | None = None) -> np.ndarray:
    """Eight bytes a match is all that grows with a lesson; paging by id would sort the rest again for every page."""
    return np.fromiter(matches.order_by("-pk").values_list("pk", flat=True)[:newest].iterator(), np.int64)


def _pages(lesson: Lesson) -> Iterator[Page]:
    if lesson.tournament:
        sets = lesson.tournament.sets.all()
        ids = np.concatenate([_ids(each.matches.all(), lesson.limits.get(str(each.pk))) for each in sets])
        category = _BY_TYPE.get(lesson.tournament.type, OTHER)
        yield from _labelled(ids, defaultdict(lambda: category))
        return
    assert lesson.player is not None
    ranks = _ranks(lesson.player) if lesson.source == Lesson.Source.PLAYER else None
    learned = Part.objects.filter(lesson__ai=lesson.player, lesson__pending=False)
    for pk in list(learned.values_list("pk", flat=True)):
        part = Part.objects.get(pk=pk)
        page = entries.unpack(part.matches).copy()
        if ranks is not None:
            page["category"] = ranks[part.game_id]
        yield part.game_id, page
    if ranks is not None:
        yield from _labelled(_ids(Match.objects.filter(seats__standing__player=lesson.player)), ranks)


def _ranks(player: Player) -> dict[int, int]:
    """By game, whether studying this player is studying a master."""
    rows = list(player.standings.all())
    tops = standings.top_ratings([row.game_id for row in rows])
    return defaultdict(lambda: MEDIOCRITY, {row.game_id: MASTERS for row in rows if standings.near_top(row, tops)})


def _labelled(ids: np.ndarray, categories: dict[int, int]) -> Iterator[Page]:
    every = np.unique(ids)
    for start in range(0, len(every), PAGE):
        some = every[start : start + PAGE].tolist()
        seats = list(Seat.objects.filter(match__in=some).values_list("match", "seat", "outcome", "standing", "number"))
        verdicts = standings.verdicts_on((standing, number) for *_, standing, number in seats if number)
        by_match: dict[int, list[int]] = defaultdict(lambda: [labels.NO_LABEL] * MAX_PLAYERS)
        for match, seat, outcome, standing, number in seats:
            by_match[match][seat] = labels.label(outcome, verdicts[standing, number] if number else labels.NO_VERDICT)
        by_game = defaultdict(list)
        for pk, game, moves in Match.objects.filter(pk__in=some).order_by("pk").values_list("pk", "game", "moves"):
            movers = unpack(moves)["seat"].tobytes()
            by_game[game].append((pk, categories[game], by_match[pk], [*map(movers.count, range(MAX_PLAYERS))]))
        yield from ((game, np.array(rows, entries.ENTRY)) for game, rows in by_game.items())


def _not_yet_taken(lesson: Lesson, game: int, page: np.ndarray) -> np.ndarray:
    if len(page):
        overlapping = Part.objects.filter(
            lesson__ai=lesson.ai_id,
            lesson__sitting=lesson.sitting,
            game=game,
            lowest_match__lte=page["match"].max(),
            highest_match__gte=page["match"].min(),
        )
        for packed in overlapping.values_list("matches", flat=True):
            page = page[~np.isin(page["match"], entries.unpack(packed)["match"])]
    return page
