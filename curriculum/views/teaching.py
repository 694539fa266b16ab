"""What an AI has learned from a match in the playground, for its end screen."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from common.models import Job
from curriculum.models import Experience
from curriculum.study import continuous
from players.models import LEARN_FROM_PLAY
from tournaments.models import LiveSeat, Seat


def context(match: int) -> dict[str, Any]:
    found = list(Experience.objects.filter(match=match, tournament=None, watched=True).select_related("ai"))
    new = [each.ai_id for each in found if each.state == Experience.State.NEW]
    coming = bool(new) and Job.objects.filter(kind=LEARN_FROM_PLAY, subject__in=new, failure="").exists()
    seats = list(LiveSeat.objects.filter(live__match=match).select_related("player"))
    outcomes = list(Seat.objects.filter(match=match).order_by("seat").values_list("outcome", flat=True))
    untaught = [ai for ai in continuous.untaught(seats, outcomes) if all(each.ai != ai for each in found)]
    return {"match": match, "experiences": found, "coming": coming, "untaught": untaught}


@require_safe
def learned(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "curriculum/taught.html", context(pk))
