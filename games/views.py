"""The list of games. A game's own page is its leaderboard's, in `tournaments`."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from common.web import searched_page
from games.models import RuleSet


@require_safe
def games(request: HttpRequest) -> HttpResponse:
    return render(request, "games/list.html", {"page": searched_page(request, RuleSet.objects.order_by("pk"))})
