"""The list of players, a new AI, and avatars."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from common.web import named_or_404, searched_page
from players import avatars, roster
from players.access import for_trainers
from players.forms import AiForm
from players.models import Account, Player


@require_safe
def players(request: HttpRequest) -> HttpResponse:
    rows = Player.objects.select_related("owner__player").order_by("type", "key")
    return render(request, "players/list.html", {"page": searched_page(request, rows)})


@require_safe
def player(request: HttpRequest, name: str) -> HttpResponse:
    found = named_or_404(Player, name)
    return redirect("curriculum" if found.is_ai else "stats", found.name)


@for_trainers
def new_ai(request: HttpRequest, account: Account) -> HttpResponse:
    form = AiForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with form.blaming("name"):
            return redirect("curriculum", roster.create_ai(form.cleaned_data["name"], form.settings, account).name)
    return render(request, "players/new_ai.html", {"form": form})


@require_safe
@cache_control(max_age=86_400, public=True)
def avatar(request: HttpRequest, kind: str, number: int) -> HttpResponse:
    if kind not in ("robot", "person"):
        raise Http404("There is no such picture.")
    return HttpResponse((avatars.robot if kind == "robot" else avatars.person)(number), content_type="image/svg+xml")
