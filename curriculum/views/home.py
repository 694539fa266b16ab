"""The home page: start a match; for a trainer, the steps to a first AI."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from players.access import account_of
from players.models import Player
from tournaments.views.match_forms import MatchForm
from tournaments.views.new_match import unfinished


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    context: dict[str, object] = {"form": MatchForm(account_of(request)), "unfinished": unfinished(request)[:5]}
    if account := account_of(request):
        own = Player.objects.filter(type=Player.Type.AI, owner=account, archived=False).order_by("-pk")
        context |= {
            "ais": list(own[:6]),
            "has_studied": own.filter(lessons__pending=False).exists(),
            "has_played": own.filter(standings__rated__gt=0).exists(),
        }
    return render(request, "home.html", context)
