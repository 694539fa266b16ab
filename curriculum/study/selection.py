"""Fixing a lesson: which matches it holds, in which order and with which labels."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, time
from itertools import chain
from typing import Any

import numpy as np
from django.db.models import QuerySet

from common.errors import Refusal
from curriculum import deleting
from curriculum.models import (
    BENCHMARKS,
    MASTERS,
    MEDIOCRITY,
    OTHER,
    SOCIAL_HISTORY,
    Lesson,
    Part,
)
from curriculum.study import entries
from curriculum.study.entries import PAGE
from curriculum.study.parts import new_part
from games.models import RuleSet
from games.outcomes import MAX_PLAYERS
from players.ai import labels
from players.models import Player
from players.policies.moves import unpack
from tournaments.models import Match, Seat, Tournament
from tournaments.record import standings

PART_MOVES = 20_000  # a part ends with the match that takes it to this many moves
PART_FEATURES = 90_000_000  # or sooner, where each move has so many features that a slice would be long
REVISED, REVISED_GENERATIONS = 2, 60  # a searched generation adds this many times its size, from so many before it

_BY_TYPE = {Tournament.Type.BENCHMARK.value: BENCHMARKS, Tournament.Type.SOCIAL.value: SOCIAL_HISTORY}

Page = tuple[int, np.ndarray]  # a game, and entries for some of its matches


def select(lesson: Lesson) -> Iterator[Part]:
    """The lesson's parts. Each must be saved before the next is asked for: that is how no match comes twice."""
    if lesson.searched:
        yield from _with_revision(lesson)
        return
    waiting: dict[int, np.ndarray] = defaultdict(lambda: np.empty(0, entries.ENTRY))
    sizes = functools.cache(part_size)
    for game, page in _wanted(lesson):
        size = sizes(game)
        page = page[~np.isin(page["match"], waiting[game]["match"])]
        waiting[game] = np.concatenate([waiting[game], _not_yet_taken(lesson, game, page)])
        while (running := np.cumsum(waiting[game]["moves"].sum(axis=1))).size and running[-1] >= size:
            full, waiting[game] = np.split(waiting[game], [int(np.searchsorted(running, size)) + 1])
            yield new_part(lesson, game, full)
    yield from (new_part(lesson, game, rest) for game, rest in waiting.items() if len(rest))


def _with_revision(lesson: Lesson) -> Iterator[Part]:
    """A generation's matches, shuffled among some from earlier ones. Its parts are large, as each saves weights."""
    own = _joined(candidates(lesson).values())
    earlier = Lesson.objects.filter(coaching=lesson.coaching_id, ai=lesson.ai_id, pk__lt=lesson.pk).order_by("-pk")
    recent = Match.objects.filter(
        set__tournament__in=[*earlier.values_list("tournament", flat=True)[:REVISED_GENERATIONS]]
    )
    generator = np.random.RandomState(lesson.seed % 2**32)  # unlike Generator, its stream is frozen
    drawn = generator.permutation(_joined([_pairs(recent.values_list("set", "pk"))[:, 1]]))[: REVISED * len(own)]
    if pages := list(labelled(_joined([own, drawn]), defaultdict(lambda: OTHER))):
        game = pages[0][0]
        listed = np.concatenate([page for _, page in pages])
        parts = -(-int(listed["moves"].sum()) // part_size(game, (1 + REVISED) * PART_MOVES))
        for taken in np.array_split(listed[generator.permutation(len(listed))], min(parts, len(listed))):
            yield new_part(lesson, game, taken)


def part_size(game: int, moves: int | None = None) -> int:
    return min(moves or PART_MOVES, PART_FEATURES // RuleSet.objects.get(pk=game).engine.max_row)


def candidates(lesson: Lesson) -> dict[int, np.ndarray]:
    """The ids of the source's matches from the lesson's days, in order, by set or game: the keys of its limits."""
    if lesson.tournament_id:
        found = _pairs(Match.objects.filter(set__tournament=lesson.tournament_id).values_list("set", "pk"))
    else:
        found = _played(lesson) if lesson.source == Lesson.Source.PLAYER else np.empty((0, 2), np.int64)
        studied = (np.column_stack([np.full(len(page), game), page["match"]]) for game, page in _studied(lesson))
        found = np.concatenate([found, *studied])
    if (lesson.since or lesson.until) and len(found):
        first = datetime.combine(lesson.since or date.min, time.min, UTC)
        last = datetime.combine(lesson.until or date.max, time.max, UTC)
        within = Match.objects.filter(pk__range=(found[:, 1].min(), found[:, 1].max()), played__range=(first, last))
        found = found[np.isin(found[:, 1], np.fromiter(within.values_list("pk", flat=True).iterator(), np.int64))]
    found = found[np.argsort(found[:, 0])]
    keys, starts = np.unique(found[:, 0], return_index=True)
    return dict(zip(keys.tolist(), map(np.unique, np.split(found[:, 1], starts[1:])), strict=False))


def with_moves(lesson: Lesson, by_key: dict[int, np.ndarray]) -> dict[int, np.ndarray]:
    """Those of these matches that leave the lesson something to study. It reads them all."""
    kept = _joined(page["match"] for _, page in _filtered(lesson, _joined(by_key.values())))
    return {key: ids[_among(ids, kept)] for key, ids in by_key.items()}


def _wanted(lesson: Lesson) -> Iterator[Page]:
    """The source's matches that pass the lesson's dates, filter and limits."""
    by_key = candidates(lesson)
    if lesson.only_anomalies and lesson.limits:
        by_key = with_moves(lesson, by_key)
    return _filtered(lesson, _joined(ids[::-1][: lesson.limits.get(str(key))] for key, ids in by_key.items()))


def _filtered(lesson: Lesson, ids: np.ndarray) -> Iterator[Page]:
    for game, page in _pages(lesson, ids):
        if lesson.only_anomalies:
            ordinary = ~np.isin(page["labels"], labels.ANOMALIES)
            page["labels"][ordinary] = labels.NO_LABEL
            page["moves"][ordinary] = 0
        yield game, page[page["moves"].any(axis=1)]


def _played(lesson: Lesson) -> np.ndarray:
    """The game and the id of each match that the lesson's player has played."""
    seats = Seat.objects.filter(standing__player=lesson.player_id)
    if going := list(deleting.tournaments_going().values_list("subject", flat=True)):
        seats = seats.exclude(match__set__tournament__in=going)
    return _pairs(seats.values_list("standing__game", "match"))


def _pairs(rows: QuerySet[Any, tuple[Any, int]]) -> np.ndarray:
    """Sixteen bytes a match is all that grows with a lesson; paging by id would sort the rest again for every page."""
    return np.fromiter(chain.from_iterable(rows.iterator()), np.int64).reshape(-1, 2)


def _joined(ids: Iterable[np.ndarray]) -> np.ndarray:
    return np.unique(np.concatenate([np.empty(0, np.int64), *ids]))


def _among(ids: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """As `np.isin`, which would sort `ordered` again for each page."""
    return np.searchsorted(ordered, ids, "right") > np.searchsorted(ordered, ids)


def _studied(lesson: Lesson) -> Iterator[Page]:
    """The matches that the lesson's player has learned."""
    learned = Part.objects.filter(lesson__ai=lesson.player_id, lesson__pending=False)
    for pk in list(learned.values_list("pk", flat=True)):
        game, packed = Part.objects.values_list("game", "matches").get(pk=pk)
        yield game, entries.unpack(packed)


def _pages(lesson: Lesson, ids: np.ndarray) -> Iterator[Page]:
    if lesson.tournament:
        category = _BY_TYPE.get(lesson.tournament.type, OTHER)
        yield from labelled(ids, defaultdict(lambda: category))
        return
    assert lesson.player is not None
    ranks = _ranks(lesson.player) if lesson.source == Lesson.Source.PLAYER else None
    for game, listed in _studied(lesson):
        page = listed[_among(listed["match"], ids)]
        if ranks is not None:
            page["category"] = ranks[game]
        yield game, page
    if ranks is not None:
        played = _played(lesson)[:, 1]
        yield from labelled(played[_among(played, ids)], ranks)


def _ranks(player: Player) -> dict[int, int]:
    """By game, whether studying this player is studying a master."""
    rows = list(player.standings.all())
    tops = standings.top_ratings([row.game_id for row in rows])
    return defaultdict(lambda: MEDIOCRITY, {row.game_id: MASTERS for row in rows if standings.near_top(row, tops)})


def labelled(ids: np.ndarray, categories: dict[int, int]) -> Iterator[Page]:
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
            if max(counts := [*map(movers.count, range(MAX_PLAYERS))]) > entries.MOST_MOVES:
                raise Refusal(f"Match {pk} is too long to study: a player may make {entries.MOST_MOVES:,} moves.")
            by_game[game].append((pk, categories[game], by_match[pk], counts))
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
