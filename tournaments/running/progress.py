"""How far a tournament has got."""

from django.db.models import Sum

from common.progress import Step
from tournaments.models import Tournament
from tournaments.running import lifecycle


def tournament_step(tournament: Tournament) -> Step:
    counts = tournament.sets.aggregate(done=Sum("recorded"), total=Sum("planned"))
    if tournament.is_imported:
        done = (counts["done"] or 0) + tournament.left_out.count()
        left = tournament.pieces.aggregate(left=Sum("count", default=0))["left"]
        return Step(f"Importing {tournament}", done, done + left, "matches")
    if counts["done"] or Tournament.objects.filter(pk=tournament.pk).exclude(started=None).exists():
        return Step(f"Playing {tournament}", counts["done"] + tournament.unrecorded(), counts["total"], "matches")
    if not tournament.needed and (studying := lifecycle.unready(tournament)):
        return Step(f"Waiting for {studying[0]} to complete its curriculum")
    return Step(f"Waiting for a worker to start {tournament}")
