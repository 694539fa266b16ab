"""The job that completes an AI's pending curriculum, strictly in order.

For each lesson it runs the tournament if need be, fixes the matches, learns them a part at a time into draft weights,
and at last makes the drafts current. A part is marked done in the transaction that saves what it taught.
"""

from collections import defaultdict
from collections.abc import Iterator

from django.utils import timezone

from common.jobs import Lease
from common.seeds import derive
from curriculum.evaluation import strength
from curriculum.models import Lesson, Part
from curriculum.study import coaching, entries, lessons, selection
from players import weights
from players.ai import examples
from players.models import Player, Weights
from players.policies.moves import unpack
from tournaments.models import Match, Seat, Tally
from tournaments.record import standings
from tournaments.record.standings import Key
from tournaments.running import lifecycle

FIRST_CHECKPOINT = 1_000  # and then each time that the moves studied in a game double


def step(lease: Lease) -> None:
    ai = Player.objects.get(pk=lease.subject)
    lesson = ai.lessons.filter(pending=True).first()
    if lesson is None:
        with lease.commit() as then:
            then.done = True
    elif not lesson.selected and lesson.tournament and not lesson.tournament.over:
        lifecycle.check_may_study(lesson.tournament, ai)
        if lesson.coaching and coaching.before_lesson(lease, lesson, lesson.coaching):
            return
        with lease.commit() as then:
            lifecycle.start_for_lesson(lesson.tournament, derive(lesson.seed, "tournament"), lease.job.priority)
            then.after = [lesson.tournament.work]
    elif not lesson.selected:
        _select(lease, lesson)
    elif part := lesson.parts.filter(done=False).first():
        _learn(lease, lesson, part)
    else:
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
    ai, game = lesson.ai, part.game
    own = weights.versions(ai).filter(game=game)
    latest = own.filter(state=Weights.State.DRAFT).first() or own.filter(state=Weights.State.CURRENT).first()
    training = weights.training(ai, latest, game)
    last_part = not lesson.parts.filter(game=game, pk__gt=part.pk).exists()
    end = training.moves_studied + part.moves
    tallies, marks, checkpoints = [], b"", []
    for chunk in examples.chunks(game.engine, _matches(part)):
        tallies.append(Tally(in_play=False, moves_studied=training.moves_studied))
        tallies[-1].add_marks(chunk_marks := training.study(chunk, lesson.seed))
        marks += chunk_marks
        doubled = _doublings(training.moves_studied) > _doublings(tallies[-1].moves_studied)
        if doubled or (last_part and training.moves_studied == end):
            training.calibrate()
            checkpoints.append(weights.draft(ai, game, training.arrays()))
    saved = checkpoints
    if not checkpoints or checkpoints[-1].moves_studied < end:
        saved = [*checkpoints, weights.draft(ai, game, training.arrays())]
    newest = Match.objects.values_list("played", flat=True).get(pk=part.highest_match)
    with lease.commit():
        for version in saved:
            weights.retire(own.filter(state=Weights.State.DRAFT))
            version.save()
        if latest is None:
            strength.plan(ai, game, None)
        for point in checkpoints if lesson.checkpoint else ():
            if not lesson.coaching_id or (last_part and point.moves_studied == end):
                strength.plan(ai, game, point)
        [standing] = standings.locked([Key(ai.pk, game.pk)]).values()
        standing.last_match = max(newest, standing.last_match or newest)
        standing.add_marks(marks)
        standing.save()
        for tally in tallies:
            tally.standing = standing
        Tally.objects.bulk_create(tallies)
        Part.objects.filter(pk=part.pk).update(done=True)
        weights.prune(ai)


def _doublings(moves_studied: int) -> int:
    return (moves_studied // FIRST_CHECKPOINT).bit_length()


def _matches(part: Part) -> Iterator[examples.Studied]:
    listed = entries.unpack(part.matches)
    for start in range(0, len(listed), selection.PAGE):
        page = listed[start : start + selection.PAGE]
        ids = page["match"].tolist()
        rows = {row[0]: row for row in Match.objects.filter(pk__in=ids).values_list("pk", "moves", "played")}
        contexts = defaultdict(list)
        for pk, context in Seat.objects.filter(match__in=ids).order_by("match", "seat").values_list("match", "context"):
            contexts[pk].append(context)
        for pk, labels in zip(ids, page["labels"].tolist(), strict=True):
            _, moves, played = rows[pk]
            yield examples.Studied(unpack(moves)["move"], contexts[pk], labels, int(played.timestamp()))


def _complete(lease: Lease, lesson: Lesson) -> None:
    ai = lesson.ai
    with lease.commit():
        lessons.lock(ai)
        drafts = ai.weights.filter(state=Weights.State.DRAFT)
        weights.retire(ai.weights.filter(state=Weights.State.CURRENT, game__in=drafts.values("game")))
        drafts.update(state=Weights.State.CURRENT)
        weights.prune(ai)
        Lesson.objects.filter(pk=lesson.pk).update(pending=False, learned=lesson.learned or timezone.now())
        if lesson.coaching_id and not lesson.learned:
            coaching.after_lesson(lesson, lease.job.priority)
        lessons.count_pending(ai)
