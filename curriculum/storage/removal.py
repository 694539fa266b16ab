"""Deleting a tournament, an AI or a game that nothing depends on, with all that only it holds.

Ratings, counts of wins and favoritism are running totals, and stay as they were earned. Each function returns whether
the thing is gone already: one with many matches is archived at once, and deleted by the workers.
"""

from collections.abc import Sequence

import numpy as np
from django.db import connection, transaction
from django.db.models import Q, QuerySet, Sum

from common import jobs
from common.database import space
from common.errors import Refusal
from common.models import Named
from curriculum import deleting
from curriculum.models import (
    COMPARE,
    EXAM,
    STRENGTH,
    TUNE,
    VERIFY,
    Coaching,
    Comparison,
    Exam,
    Lesson,
    Part,
    Proof,
    Strength,
)
from curriculum.storage import dependants
from curriculum.storage.dependants import Dependant
from games.models import RuleSet
from players import directory
from players.models import LEARN_FROM_PLAY, Player
from tournaments.models import LiveMatch, Match, Seat, Set, Standing, Tournament
from tournaments.models.plans import TOURNAMENT
from tournaments.running import lifecycle, unrated

AT_ONCE = 20_000  # matches deleted in one request, or in one slice of a job
NAMED = 5  # dependants in a refusal


@transaction.atomic
def delete_tournament(tournament: Tournament) -> bool:
    _check_tournament(tournament.pk)
    return _delete_tournaments(Tournament.objects.filter(pk=tournament.pk))


@transaction.atomic
def delete_ai(ai: Player) -> bool:
    jobs.cancel(directory.STUDY, [ai.pk])  # first: a slice that is under way either commits now or never
    jobs.cancel(TOURNAMENT, list(ai.lessons.filter(coaching__isnull=False).values_list("tournament", flat=True)))
    _check_ai(ai)
    own = dependants.own_tournaments(ai)
    _lock_entrants(own)
    _forget(ai)
    if _delete_tournaments(own):
        _delete_player(ai)
        return True
    Player.objects.filter(pk=ai.pk).update(archived=True, pending=0)
    jobs.request(deleting.work(ai))
    return False


@transaction.atomic
def delete_game(game: RuleSet) -> bool:
    _lock(RuleSet.objects.filter(pk=game.pk))
    _check(game, dependants.of_game(game))
    _drop_measurements(*[Q(game=game)] * 3)
    Coaching.objects.filter(game=game).delete()
    LiveMatch.objects.filter(game=game).delete()
    own = Tournament.objects.filter(pk__in=list(unrated.at(game).values_list("pk", flat=True)))
    _stop(own)
    _delete_matches(Match.objects.filter(game=game))
    own.delete()
    Standing.objects.filter(game=game).delete()
    RuleSet.objects.filter(pk=game.pk).delete()
    space.reclaim_soon()
    return True


def tournament_step(lease: jobs.Lease) -> None:
    """The job: delete some of a tournament's matches, and at last the tournament."""
    with lease.commit() as then:
        tournament = Tournament.objects.filter(pk=lease.subject)
        some = Match.objects.filter(pk__in=_matches(tournament).order_by("set_id", "number").values("pk")[:AT_ONCE])
        if tournament:
            _check_tournament(lease.subject, dependants.span_of(some))
        if _delete_matches(some) < AT_ONCE:
            tournament.delete()
            space.reclaim_soon()
            then.done = True


def ai_step(lease: jobs.Lease) -> None:
    """The job: wait until an AI's own tournaments are gone, and then delete it."""
    going = Tournament.objects.filter(pk__in=deleting.tournaments_going(), sets__entrants__player=lease.subject)
    with lease.commit() as then:
        then.after = [*map(deleting.work, going.distinct())]
        then.done = not then.after
        for ai in Player.objects.filter(pk=lease.subject) if then.done else ():
            delete_ai(ai)


def _check_tournament(pk: int, span: dependants.Span | None = None) -> None:
    row = Tournament.objects.filter(pk=pk)
    _lock(row)
    _lock_entrants(row)
    _check(tournament := row.get(), dependants.of_tournament(tournament, span))


def _check_ai(ai: Player) -> None:
    _lock(Player.objects.filter(pk=ai.pk))
    _check(ai, dependants.of_ai(ai))


def _check(doomed: Named, found: Sequence[Dependant]) -> None:
    if found:
        more = f"; and {len(found) - NAMED:,} more" if len(found) > NAMED else ""
        instead = "" if isinstance(doomed, RuleSet) else " Archive it instead."
        raise Refusal(f"{doomed} cannot be deleted: {'; '.join(map(str, found[:NAMED]))}{more}.{instead}")


def _lock(row: QuerySet) -> None:
    """Hold a row until the transaction ends, so that nothing can come to refer to it."""
    if not row.select_for_update().values_list("pk"):
        raise Refusal(f"That {row.model.noun} has been deleted already.")


def _lock_entrants(tournaments: QuerySet[Tournament]) -> None:
    """Keep their experience out of new lessons until the transaction ends."""
    entrants = Set.objects.filter(tournament__in=tournaments, recorded__gt=0).values("entrants__player")
    list(Player.objects.filter(pk__in=entrants).order_by("pk").select_for_update().values_list("pk"))


def _stop(tournaments: QuerySet[Tournament]) -> None:
    jobs.cancel(TOURNAMENT, [each.pk for each in tournaments])
    for each in tournaments.filter(state__in=(Tournament.State.RUNNING, Tournament.State.FAILED)):
        lifecycle.abort(each)


def _delete_tournaments(tournaments: QuerySet[Tournament]) -> bool:
    _stop(tournaments)
    if (tournaments.aggregate(matches=Sum("sets__recorded"))["matches"] or 0) > AT_ONCE:
        tournaments.update(archived=True)
        for each in tournaments:
            jobs.request(deleting.work(each))
        return False
    if tournaments and _delete_matches(_matches(tournaments)):
        space.reclaim_soon()
    tournaments.delete()
    return True


def _forget(ai: Player) -> None:
    """Delete an AI's curriculum, and the imported matches that no other AI has studied."""
    parts = Part.objects.filter(lesson__ai=ai)
    for game in set(parts.filter(lesson__tournament=None).values_list("game", flat=True)):
        imported = Match.objects.filter(game=game, set=None, live=None).exclude(seats__standing__isnull=False)
        ids = np.fromiter(imported.values_list("pk", flat=True), np.int64)
        if len(ids):
            near = Part.objects.filter(game=game, lesson__tournament=None)
            near = near.filter(lowest_match__lte=ids.max(), highest_match__gte=ids.min())
            only_its = np.setdiff1d(_among(ids, near.filter(lesson__ai=ai)), _among(ids, near.exclude(lesson__ai=ai)))
            for start in range(0, len(only_its), AT_ONCE):
                _delete_matches(Match.objects.filter(pk__in=only_its[start : start + AT_ONCE].tolist()))
    jobs.cancel(LEARN_FROM_PLAY, [ai.pk])
    jobs.cancel(TUNE, list(ai.tunings.values_list("pk", flat=True)))
    Lesson.objects.filter(ai=ai).delete()
    ai.coachings.all().delete()
    _drop_measurements(Q(ai=ai), Q(player=ai), Q(a=ai) | Q(b=ai))


def _among(ids: np.ndarray, parts: QuerySet[Part]) -> np.ndarray:
    return np.intersect1d(ids, np.concatenate([ids[:0], *dependants.match_ids(parts)]))


def _delete_player(ai: Player) -> None:
    """Delete an AI's row. Its matches in the playground stay on record, with a guest in its seat."""
    live = LiveMatch.objects.filter(Q(seats__player=ai) | Q(seats__adviser=ai))
    Seat.objects.filter(match__in=live.values("match"), adviser=ai).update(adviser=None)
    Seat.objects.filter(standing__player=ai).update(standing=None, number=None)
    LiveMatch.objects.filter(pk__in=live.values("pk")).delete()
    ai.standings.all().delete()
    ai.weights.only("pk").delete()
    Player.objects.filter(pk=ai.pk).delete()
    jobs.cancel(deleting.DELETE_AI, [ai.pk])
    space.reclaim_soon()


def _drop_measurements(strengths: Q, proofs_and_exams: Q, comparisons: Q) -> None:
    measurements: dict[str, QuerySet] = {
        STRENGTH: Strength.objects.filter(strengths),
        VERIFY: Proof.objects.filter(proofs_and_exams),
        EXAM: Exam.objects.filter(proofs_and_exams),
        COMPARE: Comparison.objects.filter(comparisons),
    }
    for kind, rows in measurements.items():
        jobs.cancel(kind, list(rows.values_list("pk", flat=True)))
        rows.delete()


def _matches(tournaments: QuerySet[Tournament]) -> QuerySet[Match]:
    return Match.objects.filter(set__in=Set.objects.filter(tournament__in=tournaments))


def _delete_matches(matches: QuerySet[Match]) -> int:
    """Delete them with their seats, in two statements: Django's `delete` would make an object of each match."""
    Seat.objects.filter(match__in=matches).delete()
    ids, parameters = matches.values("pk").query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {Match._meta.db_table} WHERE id IN ({ids})", parameters)
        return cursor.rowcount
