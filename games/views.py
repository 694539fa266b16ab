"""The list of games, and their pictures. A game's own page is its leaderboard's, in `tournaments`."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from common.web import searched_page
from games import registry
from games.models import RuleSet


@require_safe
def games(request: HttpRequest) -> HttpResponse:
    return render(request, "games/list.html", {"page": searched_page(request, RuleSet.objects.order_by("pk"))})


@require_safe
@cache_control(public=True, max_age=7 * 24 * 3600)
def picture(request: HttpRequest, digest: str) -> HttpResponse:
    """A game's picture. Its address names the rules, which never change, and not the game's name, which may."""
    rules = get_object_or_404(RuleSet, digest=digest).rules
    return HttpResponse(registry.picture(rules), content_type="image/svg+xml")
