"""The job of continuous learning. It adds a part to the day's lesson, and learns that in the same slice.

So the AI is never pending, and its lessons still give its weights. While it has other lessons pending, this waits.
"""

from collections import defaultdict

import numpy as np
from django.db.models import F, QuerySet
from django.utils import timezone

from common.jobs import Lease
from common.seeds import chosen_seed
from curriculum.models import TAUGHT, Experience, Lesson
from curriculum.study import entries, lessons, selection
from curriculum.study.learning import LearnedPart, matches_of
from curriculum.study.parts import new_part
from games.outcomes import LOSE
from players.ai import examples, labels, rows, scorer
from players.models import Player, Weights
from players.policies.ai import AiPolicy
from tournaments.arithmetic import verdicts
from tournaments.models import Seat

MATCHES_A_PART = 200
TEACHERS_NAMED = 20
State = Experience.State


def step(lease: Lease) -> None:
    ai = Player.objects.filter(pk=lease.subject, pending=0).first()
    if ai and (whole := ai.experiences.exclude(tournament=None).first()):
        _list_matches(lease, whole)
    elif ai and (due := _due(ai)):
        _learn(lease, ai, due)
    else:
        lease.finish()


def _own_seats(ai: Player) -> QuerySet[Seat]:
    return Seat.objects.filter(standing__player=ai)


def _list_matches(lease: Lease, whole: Experience) -> None:
    """Give some more of a tournament's matches rows of their own."""
    seats = _own_seats(whole.ai).filter(match__set__tournament=whole.tournament_id, match__gt=whole.match)
    ids = list(seats.order_by("match").values_list("match", flat=True).distinct()[: 10 * entries.PAGE])
    with lease.commit():
        new = [Experience(ai=whole.ai, match=pk, teachers=whole.teachers) for pk in ids]
        Experience.objects.bulk_create(new, ignore_conflicts=True)
        if ids:
            Experience.objects.filter(pk=whole.pk).update(match=ids[-1])
        else:
            whole.delete()


def _due(ai: Player) -> list[Experience]:
    """New matches; or else those whose verdicts are in. Somebody's match in the playground is learned alone."""
    due = list(ai.experiences.filter(state=State.NEW)[:MATCHES_A_PART])
    if not due:
        waiting = ai.experiences.filter(state=State.AWAITS_VERDICT)
        early = _own_seats(ai).filter(
            match__in=waiting.values("match"), number__gt=F("standing__rated") - verdicts.AFTER
        )
        return list(waiting.exclude(match__in=early.values("match"))[:MATCHES_A_PART])
    return due[:1] if due[0].watched else [each for each in due if not each.watched]


def _learn(lease: Lease, ai: Player, due: list[Experience]) -> None:
    seats: dict[int, list[Seat]] = defaultdict(list)
    for seat in _own_seats(ai).filter(match__in=[each.match for each in due]).select_related("standing"):
        seats[seat.match_id].append(seat)
    pages = list(selection.labelled(np.array([*seats], np.int64), defaultdict(lambda: TAUGHT)))
    game, listed = pages[0] if pages else (0, np.empty(0, entries.ENTRY))
    if pages:
        listed = listed[: np.searchsorted(np.cumsum(listed["moves"].sum(axis=1)), selection.part_size(game)) + 1]
    due = [each for each in due if each.match in listed["match"] or each.match not in seats]
    taken = _wanted(ai, listed.copy(), seats, again=due[0].state != State.NEW)
    lesson = _lesson_of_the_day(ai)
    learned = LearnedPart(lesson, new_part(lesson, game, taken)) if len(taken) else None
    if learned and due[0].watched and due[0].state == State.NEW:
        due[0].worst_move = _worst_move(learned, seats[due[0].match][0].seat)
    with lease.commit():
        lessons.lock(ai)
        if learned and not _save(
            learned, [name for each in due if each.match in taken["match"] for name in each.teachers]
        ):
            return
        for each in due:
            # A verdict that was in already is in the label that it has just been studied under.
            own = seats.get(each.match, [])
            awaits = any(
                seat.number and seat.standing and seat.number + verdicts.AFTER > seat.standing.rated for seat in own
            )
            each.state = State.AWAITS_VERDICT if awaits and each.match in taken["match"] else State.DONE
        Experience.objects.bulk_update(due, ["state", "worst_move"])
        ai.experiences.filter(state=State.DONE, watched=False).delete()


def _wanted(ai: Player, listed: np.ndarray, seats: dict[int, list[Seat]], again: bool) -> np.ndarray:
    """The entries to study. A match comes again only for the AI's own moves, and if its verdict changed their label."""
    for entry in listed:
        own = seats[int(entry["match"])]
        if again:
            kept = np.isin(range(len(entry["labels"])), [seat.seat for seat in own])
            kept &= np.isin(entry["labels"], labels.ANOMALIES)
            entry["labels"][~kept] = labels.NO_LABEL
            entry["moves"][~kept] = 0
        elif ai.continuous == Player.Continuous.LOSSES and all(seat.outcome != LOSE for seat in own):
            entry["moves"] = 0
    return listed[listed["moves"].any(axis=1)]


def _lesson_of_the_day(ai: Player) -> Lesson:
    now = timezone.now()
    last = ai.lessons.last()
    if last and last.source == Lesson.Source.TAUGHT and last.learned and last.learned.date() == now.date():
        return last
    fixed = {"selected": True, "pending": False, "checkpoint": False, "learned": now}
    return Lesson(
        ai=ai, source=Lesson.Source.TAUGHT, title=f"Its matches of {now:%Y-%m-%d}", seed=chosen_seed(), **fixed
    )


def _save(learned: LearnedPart, teachers: list[str]) -> bool:
    """False if another lesson has come in between. The next slice then sees to that."""
    lesson, ai = learned.lesson, learned.lesson.ai
    current = ai.weights.filter(game=learned.part.game, state=Weights.State.CURRENT).values_list("pk", flat=True)
    later = ai.lessons.filter(pk__gt=lesson.pk) if lesson.pk else ai.lessons.filter(pending=True)
    if later.exists() or current.first() != (learned.before and learned.before.pk):
        return False
    lesson.teachers = [*dict.fromkeys(lesson.teachers + teachers)][:TEACHERS_NAMED]
    lesson.save()
    learned.part.lesson = lesson
    learned.part.save()
    learned.save(Weights.State.CURRENT)
    return True


def _worst_move(learned: LearnedPart, seat: int) -> dict[str, object] | None:
    """The AI's move whose score fell most."""
    ai, game = learned.lesson.ai, learned.part.game
    [match] = matches_of(learned.lesson, learned.part)
    own = [label if place == seat else labels.NO_LABEL for place, label in enumerate(match.labels)]
    made = examples.examples_of(game.engine, match._replace(labels=own))
    if not len(made.moves):
        return None
    moves = rows.Moves(made.states, made.moves, made.contexts)
    now = int(timezone.now().timestamp())
    earlier = ai.kind.policy(game, learned.before)
    later = AiPolicy(learned.training.scorer())
    before, after = (
        each.judge(game.engine, moves, now)[:, scorer.SCORE]
        if isinstance(each, AiPolicy)
        else np.zeros(len(made.moves))
        for each in (earlier, later)
    )
    worst = int(np.argmin(after - before))
    text = game.engine.move_text(int(made.moves[worst]))
    return {"number": worst + 1, "move": text, "before": float(before[worst]), "after": float(after[worst])}
