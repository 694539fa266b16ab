"""Fork an AI: copy its lessons, and where studying them would give the same weights, those too."""

from typing import Any

from django.db.models import Count

from common import jobs
from common.errors import Refusal
from common.wording import counted
from curriculum.evaluation import strength
from curriculum.models import Part, Strength
from players import directory, weights
from players.models import Account, Player, Weights
from tournaments.models import Tally
from tournaments.record import standings
from tournaments.record.standings import Key


def create(parent: Player, name: str, lessons: int | None, owner: Account | None) -> Player:
    learned = list(parent.lessons.filter(pending=False))
    if lessons is not None and not 0 <= lessons <= len(learned):
        raise Refusal(
            f"{parent} has learned {counted(len(learned), 'lesson')}, so it cannot be forked after {lessons}."
        )
    directory.check_shared(parent, owner)
    inherited = {"shared": parent.shared, "continuous": parent.continuous}
    child = directory.create_ai(name, parent.settings, owner, forked_from=parent, **inherited)
    for lesson in learned[:lessons]:
        parts = Part.objects.filter(lesson=lesson.pk)
        lesson.pk = None
        lesson.ai = child
        lesson.sitting = None
        lesson.pending = True
        lesson.relearned = False
        lesson.coaching = None
        lesson.save()
        for part in parts.iterator(chunk_size=20):
            part.pk = None
            part.lesson = lesson
            part.done = False
            part.save()
    return child


def copy_learning(fork: Player) -> bool:
    """Give a fork that has not begun what its parent learned from the same lessons, if it learns in the same way.

    Call it in a transaction. Returns whether it did.
    """
    # The parent's row is held, so that no lesson of its is completed between these reads.
    parent = Player.objects.select_for_update(no_key=True).filter(pk=fork.forked_from_id or 0).first()
    if not parent or fork.tune_curriculum or fork.weights.exists() or jobs.find(directory.study_work(fork)):
        return False
    theirs, own = _outline(parent, pending=False), _outline(fork)
    alike = (fork.algorithm, fork.settings.parameters) == (parent.algorithm, parent.settings.parameters)
    if not (alike and theirs and not parent.relearning and [*own.values()][: len(theirs)] == [*theirs.values()]):
        return False
    copied = [*own][: len(theirs)]
    fork.lessons.filter(pk__in=copied).update(pending=False)
    Part.objects.filter(lesson__in=copied).update(done=True)
    for version in weights.studied(parent.pk):
        _copy_game(parent, fork, Weights.objects.get(pk=version.pk))
    return True


def _outline(ai: Player, **which: bool) -> dict[int, tuple[Any, ...]]:
    """By id, what tells its lessons from any others."""
    rows = ai.lessons.filter(**which).annotate(size=Count("parts")).order_by("pk")
    return {row[0]: row[1:] for row in rows.values_list("pk", "seed", "learned", "size")}


def _copy_game(parent: Player, fork: Player, version: Weights) -> None:
    game = version.game
    source = parent.standings.get(game=version.game_id)
    version.pk = None
    version.player = fork
    version.save()
    [standing] = standings.locked([Key(fork.pk, game.pk)]).values()
    standing.marks = source.marks
    standing.last_match = source.last_match
    standing.save()
    tallies = list(source.tallies.filter(in_play=False, moves_studied__lt=version.moves_studied))
    points = parent.strengths.filter(game=game, measured=True, moves_studied__lte=version.moves_studied)
    points_kept = list(points) if fork.settings == parent.settings else []  # it plays as the parent did
    for tally in tallies:
        tally.pk = None
        tally.standing = standing
    for point in points_kept:
        point.pk = None
        point.ai = fork
    Tally.objects.bulk_create(tallies)
    Strength.objects.bulk_create(points_kept)
    strength.plan(fork, game, None)
    strength.plan(fork, game, version)
