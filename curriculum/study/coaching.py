"""Coaching: generations of self-play, each studied before the next is played.

Only one generation is planned at a time. The transaction that completes its lesson plans the next, so the AI stays
pending, and a tournament that has entered it waits, until the whole run is over.
"""

import contextlib
import math

from django.db import transaction
from django.db.models import F

from common import jobs
from common.errors import Refusal
from common.seeds import chosen_seed, derive
from curriculum.evaluation import proofs, strength
from curriculum.models import Coaching, Lesson
from curriculum.study import lessons
from games.models import RuleSet
from players import directory, weights
from players.models import Player
from tournaments.models import Tournament
from tournaments.running import planning

SUGGESTED_MATCHES, MAX_MATCHES = 20_000, 1_000_000
GENERATION = 500
FEWEST_GENERATIONS, MOST_GENERATIONS = 5, 200
LONGER_OPENING = 2  # with search, it can afford to learn from stranger positions
LAST_PACE = 1 / 20
CHECKPOINTS = 18  # with the points before a run and at an early stop, 20


@transaction.atomic
def begin(ai: Player, game: RuleSet, matches: int, seed: int | None = None, priority: int = jobs.NORMAL) -> Coaching:
    """Have the workers complete what is pending, and then coach the AI."""
    if not 1 <= matches <= MAX_MATCHES:
        raise Refusal(f"The number of matches must be from 1 to {MAX_MATCHES:,}, not {matches}.")
    lessons.lock(ai)
    if running := under_way(ai):
        raise Refusal(f"{ai} is being coached at {running.game}. Let that finish first.")
    run = Coaching.objects.create(ai=ai, game=game, matches=matches, seed=chosen_seed(seed))
    _plan_generation(run)
    lessons.count_pending(ai)
    jobs.request(directory.study_work(ai), priority)
    return run


def under_way(ai: Player) -> Coaching | None:
    return ai.coachings.filter(lessons__pending=True, lessons__learned=None).select_related("game").first()


def stop(ai: Player) -> None:
    """End the run once the generation in progress has been learned."""
    if run := under_way(ai):
        Coaching.objects.filter(pk=run.pk).update(stopped=True)


def after_lesson(lesson: Lesson, priority: int) -> None:
    """Call it in the transaction that completes a generation's lesson."""
    run = Coaching.objects.select_related("ai", "game").get(lessons=lesson)
    goes_on = run.planned < run.matches and not run.stopped
    if not (proofs.why_not(run.ai, run.game) or (lesson.searched and goes_on)):  # following a search is slow
        proofs.request(run.ai, run.game, priority)
    if goes_on:
        _plan_generation(run)
    else:
        _measure_last(run)


def before_lesson(lease: jobs.Lease, lesson: Lesson, run: Coaching) -> bool:
    """Wait for the last generation's proof, and drop this one if it is not needed. True if that took the slice."""
    proof = lesson.ai.proofs.filter(game=run.game).first()
    if proof is None or proof.losing_line or not proofs.is_current(proof, weights.studied(proof.player_id)):
        return False
    if not run.lessons.filter(pending=False).exists():  # whoever coaches an unbeatable AI gets one generation
        return False
    with lease.commit() as then:
        if not proof.finished:
            then.after = [proof.work]
        else:
            lessons.lock(run.ai)
            unneeded = Tournament.objects.get(lesson=lesson)
            planned = F("planned") - sum(each.planned for each in unneeded.sets.all())
            Coaching.objects.filter(pk=run.pk).update(stopped=True, planned=planned)
            lesson.delete()
            with contextlib.suppress(Refusal):  # somebody has put it to a use of their own
                planning.delete(unneeded)
            lessons.count_pending(run.ai)
            _measure_last(run)
    return True


def _measure_last(run: Coaching) -> None:
    strength.plan(run.ai, run.game, weights.current(run.ai, run.game))


def _plan_generation(run: Coaching) -> None:
    size = max(min(GENERATION, math.ceil(run.matches / FEWEST_GENERATIONS)), math.ceil(run.matches / MOST_GENERATIONS))
    number = run.planned // size + 1
    generations = math.ceil(run.matches / size)
    matches = min(size, run.matches - run.planned)
    rules = run.game.rules
    searched = run.ai.settings.lookahead > 0
    opening = rules.practice_opening + LONGER_OPENING * searched
    plan = planning.SetPlan(run.game, [run.ai] * rules.players, matches, opening, practice=searched)
    name = Tournament.free_name(f"{run.ai} coached at {run.game}, generation {number}")
    tournament = planning.create(name, [plan], run.ai.owner)
    if first := run.lessons.first():
        Tournament.objects.filter(pk=tournament.pk).update(sequel_to=first.tournament_id)
    # Checkpoints crowd towards the start, where the curve is steep.
    measured = {math.ceil(generations * (k / CHECKPOINTS) ** 2) for k in range(1, CHECKPOINTS + 1)}
    Lesson.objects.create(
        ai=run.ai,
        source=Lesson.Source.TOURNAMENT,
        tournament=tournament,
        coaching=run,
        checkpoint=number in measured or generations <= CHECKPOINTS,
        searched=searched,
        pace=1 - (1 - LAST_PACE) * (number - 1) / max(generations - 1, 1),
        title=name,
        seed=derive(run.seed, "generation", number),
    )
    Coaching.objects.filter(pk=run.pk).update(planned=run.planned + matches)
