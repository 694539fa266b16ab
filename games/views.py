"""The list of games, and their pictures. A game's own page is its leaderboard's, in `tournaments`."""

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from common.names import name_key
from common.web import page_of
from games import registry
from games.models import RuleSet, familiar_names

GAMES_A_PAGE = 40
WORDS_SEARCHED = 8


@require_safe
def games(request: HttpRequest) -> HttpResponse:
    found = RuleSet.best_known_first()
    for word in name_key(request.GET.get("q", "")).split()[:WORDS_SEARCHED]:
        known_so = [digest for digest, names in familiar_names().items() if word in name_key(" ".join(names))]
        found = found.filter(Q(key__contains=word) | Q(digest__in=known_so))
    return render(request, "games/list.html", {"page": page_of(request, found, GAMES_A_PAGE)})


@require_safe
@cache_control(public=True, max_age=7 * 24 * 3600)
def picture(request: HttpRequest, digest: str) -> HttpResponse:
    """A game's picture. Its address names the rules, which never change, and not the game's name, which may."""
    rules = get_object_or_404(RuleSet, digest=digest).rules
    return HttpResponse(registry.picture(rules), content_type="image/svg+xml")
