"""Editing a curriculum: adding and removing pending items, starting the study, and forking."""

from collections import defaultdict
from collections.abc import Sequence

from django.db import transaction

from common import jobs
from common.errors import Refusal
from common.seeds import chosen_seed, derive
from curriculum import deleting
from curriculum.models import TUNE, Lesson, Part, Strength
from curriculum.study import forks, tuning
from games.models import RuleSet
from players import directory, weights
from players.ai.settings import Settings
from players.models import Account, Player, Weights
from tournaments.models import Tally, Tournament
from tournaments.running import lifecycle

Source = Lesson.Source


@transaction.atomic
def add(
    ai: Player,
    tournaments: Sequence[Tournament] = (),
    players: Sequence[Player] = (),
    curricula: Sequence[Player] = (),
    seed: int | None = None,
    by: Account | None = None,
) -> list[Lesson]:
    """Add items to the pending curriculum, and return the new ones. One that is pending already is not added again."""
    seed = chosen_seed(seed)
    for other in (*players, *curricula):
        directory.check_shared(other, by)
    for tournament in tournaments:
        deleting.check_kept(tournament)
        lifecycle.check_may_study(tournament, ai)
    lock(ai)
    items = [Lesson(source=Source.TOURNAMENT, tournament=each, title=each.name) for each in tournaments]
    items += [Lesson(source=Source.PLAYER, player=each, title=f"{each}'s experience") for each in players]
    items += [Lesson(source=Source.CURRICULUM, player=each, title=f"{each}'s curriculum") for each in curricula]
    added = []
    for place, lesson in enumerate(items):
        same = ai.lessons.filter(source=lesson.source, tournament=lesson.tournament, player=lesson.player)
        if not same.filter(learned=None).exists():
            lesson.ai = ai
            lesson.seed = derive(seed, "lesson", place)
            lesson.revision = lesson.source == Source.TOURNAMENT and same.exists()
            lesson.save()
            added.append(lesson)
    count_pending(ai)
    return added


@transaction.atomic
def remove(lesson: Lesson) -> None:
    ai = lesson.ai
    lock(ai)
    if not ai.lessons.filter(pk=lesson.pk, pending=True, relearned=False).exists():
        raise Refusal(f"{ai} has already learned {lesson.title}. Fork it from before that lesson instead.")
    if jobs.is_going(directory.study_work(ai)):
        raise Refusal(f"{ai} is studying. Its curriculum can be changed when it has finished.")
    if lesson.parts.filter(done=True).exists():
        raise Refusal(f"{ai} has begun to learn {lesson.title}. Let it finish, or fork it from before that lesson.")
    lesson.delete()
    jobs.cancel(directory.STUDY, [ai.pk])
    count_pending(ai)


@transaction.atomic
def narrow(lesson: Lesson, **choices: object) -> None:
    """Set a pending item's limits, dates or filter."""
    lock(lesson.ai)
    if not Lesson.objects.filter(pk=lesson.pk, selected=False).update(**choices):
        raise Refusal(f"The matches of {lesson.title} are fixed already.")


def study(ai: Player) -> None:
    """Have the workers complete the pending curriculum. A fork that can copy its parent's weights does so at once."""
    with transaction.atomic():
        lock(ai)
        if forks.copy_learning(ai):
            count_pending(ai)
            if not ai.pending:
                return
    jobs.request(directory.study_work(ai))


@transaction.atomic
def stop_tuning(ai: Player) -> None:
    """Give up its tuning, whether under way or still to come. It goes on with the settings that it has."""
    # First, so that a slice that is under way either commits now or never.
    jobs.cancel(TUNE, list(ai.tunings.filter(finished=None).values_list("pk", flat=True)))
    lock(ai)
    tuning.give_up(ai)
    count_pending(ai)


def has_begun(ai: Player) -> bool:
    """Whether learning has begun, which fixes its settings. A lesson that had no matches taught it nothing."""
    learned = Part.objects.filter(lesson__ai=ai, lesson__pending=False)
    return learned.exists() or ai.weights.exists() or bool(jobs.find(directory.study_work(ai)))


@transaction.atomic
def change_options(ai: Player, **options: object) -> None:
    """Set `continuous` or `teachers`; or, until it begins to learn, `tune_curriculum` or `tune_game`."""
    lock(ai)
    changed = {key: value for key, value in options.items() if value != getattr(ai, key)}
    if changed.keys() & {"tune_curriculum", "tune_game"} and has_begun(ai):
        raise Refusal(f"{ai} has begun to learn, so it is too late to tune it. Fork it, and tune the fork.")
    Player.objects.filter(pk=ai.pk).update(**changed)
    ai.refresh_from_db()


@transaction.atomic
def change_settings(ai: Player, settings: Settings) -> None:
    lock(ai)
    if has_begun(ai):
        raise Refusal(f"{ai} has begun to learn, so its settings are fixed. Fork it to try others.")
    ai.algorithm = settings.algorithm
    ai.sliders = settings.sliders
    ai.save(update_fields=["algorithm", "sliders"])


@transaction.atomic
def fork(parent: Player, name: str, lessons: int | None = None, owner: Account | None = None) -> Player:
    """A new AI with the parent's settings, and its first lessons (all, by default) as pending curriculum."""
    lock(parent)
    count_pending(child := forks.create(parent, name, lessons, owner))
    return child


def relearn_outdated() -> None:
    """Have each AI study again the games for which its weights are outdated. Meanwhile it plays the others."""
    live = Weights.objects.exclude(state=Weights.State.PAST)
    outdated = defaultdict(list)
    for version in live.defer("arrays").select_related("player", "game"):
        if weights.is_outdated(version, version.player, version.game):
            outdated[version.player].append(version.game_id)
    for ai, games in outdated.items():
        with transaction.atomic():
            jobs.cancel(directory.STUDY, [ai.pk])
            lock(ai)
            ai.lessons.filter(pending=False, parts__game__in=games).update(pending=True, relearned=True)
            Part.objects.filter(lesson__ai=ai, game__in=games).update(done=False)
            Tally.objects.filter(standing__player=ai, standing__game__in=games, in_play=False).delete()
            Strength.objects.filter(ai=ai, game__in=games).delete()
            ai.proofs.filter(game__family__in=RuleSet.objects.filter(pk__in=games).values("family")).delete()
            weights.retire(live.filter(player=ai, game__in=games))
            weights.prune(ai)
            count_pending(ai)
            study(ai)


def lock(ai: Player) -> None:
    """Hold the AI's row until the transaction ends, so that its curriculum has one editor at a time."""
    Player.objects.select_for_update(no_key=True).get(pk=ai.pk)


def count_pending(ai: Player) -> None:
    pending = ai.lessons.filter(pending=True)
    ai.pending = pending.count()
    ai.relearning = []
    if ai.pending and not pending.filter(relearned=False).exists():
        unlearned = Part.objects.filter(lesson__in=pending, done=False)
        ai.relearning = sorted(set(unlearned.values_list("game__family", flat=True)))
    ai.pending = ai.pending or int(tuning.game_is_due(ai))  # it cannot play while its personality may change
    Player.objects.filter(pk=ai.pk).update(pending=ai.pending, relearning=ai.relearning)
