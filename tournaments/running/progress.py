"""How far a tournament has got."""

from django.db.models import Sum

from common.progress import Step
from players.models import Player
from players.remote import turns
from tournaments.models import Tournament
from tournaments.running import lifecycle


def pause(tournament: Tournament) -> str:
    """Why it is paused; empty if it is not."""
    if tournament.state != Tournament.State.RUNNING:
        return ""
    return turns.pause_words(lifecycle.entrants(tournament).filter(type=Player.Type.REMOTE))


def tournament_step(tournament: Tournament) -> Step:
    counts = tournament.sets.aggregate(done=Sum("recorded"), total=Sum("planned"))
    if tournament.is_imported:
        done = (counts["done"] or 0) + tournament.left_out.count()
        left = tournament.pieces.aggregate(left=Sum("count", default=0))["left"]
        return Step(f"Importing {tournament}", done, done + left, "matches")
    if counts["done"] or Tournament.objects.filter(pk=tournament.pk).exclude(started=None).exists():
        doing = pause(tournament) or f"Playing {tournament}"
        return Step(doing, counts["done"] + tournament.unrecorded(), counts["total"], "matches")
    if not tournament.needed and (studying := lifecycle.unready(tournament)):
        return Step(f"Waiting for {studying[0]} to complete its curriculum")
    return Step(f"Waiting for a worker to start {tournament}")
