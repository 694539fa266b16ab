"""The job that completes an AI's pending curriculum, strictly in order.

For each lesson it runs the tournament if need be, fixes the matches, learns them a part at a time into draft weights,
and at last makes the drafts current. A part is marked done in the transaction that saves what it taught.
"""

from django.utils import timezone

from common.jobs import Lease
from common.seeds import derive
from curriculum.models import Lesson, Part
from curriculum.study import coaching, continuous, lessons, selection, tuning
from curriculum.study.learning import LearnedPart
from players import weights
from players.models import Player, Weights
from tournaments.running import lifecycle


def step(lease: Lease) -> None:
    ai = Player.objects.get(pk=lease.subject)
    lesson = ai.lessons.filter(pending=True).first()
    if lesson is None:
        with lease.commit() as then:
            then.after = [due.work] if (due := tuning.of_game(ai)) else []
            then.done = not due
            continuous.resume(ai)
    elif not lesson.selected and lesson.tournament and not lesson.tournament.over:
        lifecycle.check_may_study(lesson.tournament, ai)
        if lesson.coaching and coaching.before_lesson(lease, lesson, lesson.coaching):
            return
        with lease.commit() as then:
            lifecycle.start_for_lesson(lesson.tournament, derive(lesson.seed, "tournament"), lease.job.priority)
            then.after = [lesson.tournament.work]
    elif not lesson.selected:
        _select(lease, lesson)
    elif due := tuning.of_curriculum(ai, lesson):
        with lease.commit() as then:
            then.after = [due.work]
    elif part := lesson.parts.filter(done=False).first():
        _learn(lease, lesson, part)
    else:
        with lease.commit():
            lessons.lock(ai)
            _complete(lease, lesson)


def _select(lease: Lease, lesson: Lesson) -> None:
    with lease.writing():
        lesson.parts.all().delete()  # of an attempt that was cut short
        lesson.sitting = lesson.sitting or lesson.pk
        lesson.ai.lessons.filter(selected=False).update(sitting=lesson.sitting)
    for part in selection.select(lesson):
        with lease.writing():
            part.save()
    with lease.commit():
        Lesson.objects.filter(pk=lesson.pk).update(selected=True)


def _learn(lease: Lease, lesson: Lesson, part: Part) -> None:
    learned = LearnedPart(lesson, part)
    is_last = not lesson.parts.filter(done=False).exclude(pk=part.pk).exists()
    with lease.commit():
        if is_last:  # its weights are then written once, and not again to make them current
            lessons.lock(lesson.ai)
            weights.retire(lesson.ai.weights.filter(game=part.game, state=Weights.State.DRAFT))
            learned.save(Weights.State.CURRENT)
            _complete(lease, lesson)
        else:
            learned.save(Weights.State.DRAFT)


def _complete(lease: Lease, lesson: Lesson) -> None:
    """Call it in a transaction that has locked the AI."""
    ai = lesson.ai
    drafts = ai.weights.filter(state=Weights.State.DRAFT)
    weights.retire(ai.weights.filter(state=Weights.State.CURRENT, game__in=drafts.values("game")))
    drafts.update(state=Weights.State.CURRENT)
    Lesson.objects.filter(pk=lesson.pk).update(pending=False, learned=lesson.learned or timezone.now())
    if lesson.coaching_id and not lesson.learned:
        coaching.after_lesson(lesson, lease.job.priority)
    lessons.count_pending(ai)
