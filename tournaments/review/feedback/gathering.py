"""Asking for an entry's feedback, and the job that reviews its matches one after another."""

import time
from collections import Counter
from dataclasses import asdict

from django.db import transaction
from django.db.models import Q, QuerySet

from common import jobs
from common.progress import Step
from common.seeds import derive
from games.outcomes import WIN
from tournaments.arithmetic import schedule
from tournaments.models import ContestMatch, Entry
from tournaments.models.contests import FINAL, PRACTICE
from tournaments.review import judges
from tournaments.review.analysis import habits
from tournaments.review.analysis.analysing import Analysis
from tournaments.review.analysis.estimates import Judge
from tournaments.review.models import Feedback
from tournaments.review.reviewing import SLICE_SECONDS, Played

EFFORT = 0.1  # for each match, as a share of a review's: a whole class may be waiting
# The most matches, by who judges them. A family's own expert is slow, and the effort does not shorten its search.
BY_EXACT_BOT, BY_OWN_EXPERT, BY_OTHERS = 60, 3, 20


def _matches(entry: Entry) -> QuerySet[ContestMatch]:
    return ContestMatch.objects.filter(Q(entry=entry) | Q(opponent=entry))


def is_current(feedback: Feedback) -> bool:
    """Whether its entry has played no match since."""
    return feedback.played == _matches(feedback.entry).count()


@transaction.atomic
def request(entry: Entry) -> Feedback:
    feedback = Feedback.objects.select_for_update().filter(entry=entry).first()
    if feedback is None or not is_current(feedback):
        feedback = Feedback(entry=entry, played=_matches(entry).count(), waiting=_chosen(entry))
        feedback.save()
    if feedback.waiting:
        jobs.request(feedback.work)
    return feedback


def _chosen(entry: Entry) -> list[list[int]]:
    """The matches to review, each with how often it was played. Wins count only where judging them is exact."""
    bot = judges.own_bot(entry.contest.game)
    is_exact = bool(bot and bot.kind.exact)
    first: dict[tuple[int, int], int] = {}
    times: Counter[tuple[int, int]] = Counter()
    columns = "pk", "fingerprint", "entry", "seat", "outcome", "opponent_seat", "opponent_outcome"
    for pk, fingerprint, player, *sides in _matches(entry).order_by("number", "pk").values_list(*columns):
        seat, outcome = sides[:2] if player == entry.pk else sides[2:]
        if is_exact or outcome != WIN:
            first.setdefault((fingerprint, seat), pk)
            times[fingerprint, seat] += 1
    most = BY_EXACT_BOT if is_exact else BY_OWN_EXPERT if bot else BY_OTHERS
    return [[first[key], count] for key, count in times.most_common(most)]


def step(lease: jobs.Lease) -> None:
    feedback = Feedback.objects.filter(pk=lease.subject).select_related("entry__contest__game").first()
    if feedback is None or not feedback.waiting:
        lease.finish()
        return
    game = feedback.entry.contest.game
    if judges.await_audition(lease, game):
        return
    judge, feedback.judge = judges.best(game)
    deadline = time.monotonic() + SLICE_SECONDS
    while feedback.waiting and time.monotonic() < deadline:
        _review_next(feedback, judge, deadline - time.monotonic())
    changes = {field: getattr(feedback, field) for field in ("waiting", "reviewed", "analysis", "mistakes", "judge")}
    with lease.commit() as then:
        saved = Feedback.objects.filter(pk=feedback.pk, played=feedback.played).update(**changes)
        then.done = bool(saved) and not feedback.waiting


def _review_next(feedback: Feedback, judge: Judge, seconds: float) -> None:
    pk, times = feedback.waiting[0]
    if match := ContestMatch.objects.filter(pk=pk).select_related("entry__contest__game").first():
        game, moves, outcomes = Played.in_contest(match)
        analysis = Analysis.restored(feedback.analysis) if feedback.analysis else Analysis(moves, outcomes, EFFORT)
        if (found := analysis.advance(game.engine, judge, seconds)) is None:
            feedback.analysis = asdict(analysis)
            return
        seat = match.seat if match.entry_id == feedback.pk else match.opponent_seat
        feedback.mistakes += habits.mistakes_in(game.engine, pk, moves, found, seat, _opening(match), times)
        feedback.reviewed.append(times)
    feedback.waiting = feedback.waiting[1:]
    feedback.analysis = None


def _opening(match: ContestMatch) -> int:
    """How many of its first moves were made at random."""
    contest = match.entry.contest
    seed = derive(contest.seed, FINAL if match.final else PRACTICE)
    return schedule.duplicate(seed, contest.game.rules.players, match.number, contest.opening).opening


def progress(pk: int) -> Step | None:
    """None once it is finished, has stopped or is gone."""
    feedback = Feedback.objects.filter(pk=pk).defer("analysis", "mistakes").first()
    if feedback is None or not jobs.is_going(feedback.work):
        return None
    done = len(feedback.reviewed)
    return Step("Reviewing its matches", done, done + len(feedback.waiting), "matches")
