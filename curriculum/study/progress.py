"""How far an AI has got with its pending curriculum."""

from django.db.models import Q, Sum

from common.progress import Step
from curriculum.study import tuning
from players.models import Player
from tournaments.models import Set, Tournament
from tournaments.running.progress import tournament_step


def study_step(ai: Player) -> Step | None:
    lesson = ai.lessons.filter(pending=True).select_related("tournament", "coaching__game").first()
    if under_way := ai.tunings.filter(finished=None).select_related("game").first():
        return tuning.progress(under_way)
    if lesson is None:
        return tuning.first_step(ai) if tuning.game_is_due(ai) else None
    if lesson.coaching and not lesson.learned:
        run = lesson.coaching
        sets = Set.objects.filter(tournament=lesson.tournament_id)
        return Step(f"Coaching at {run.game}", run.planned - sum(each.planned for each in sets), run.matches, "matches")
    if lesson.selected:
        moves = lesson.parts.aggregate(done=Sum("moves", filter=Q(done=True), default=0), total=Sum("moves", default=0))
        return Step(f"Studying {lesson.title}", moves["done"], moves["total"], "moves")
    if lesson.tournament and lesson.tournament.state == Tournament.State.RUNNING:
        return tournament_step(lesson.tournament)
    return Step(f"Getting ready to study {lesson.title}")
