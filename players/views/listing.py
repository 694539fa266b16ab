"""The list of players, and a new AI."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from common.web import named_or_404, shelved
from players import directory
from players.accounts.access import for_trainers
from players.forms import NewAiForm
from players.models import Account, Player


@require_safe
def players(request: HttpRequest) -> HttpResponse:
    rows = Player.shown().select_related("owner__player", "connection").order_by("type", "key")
    return render(request, "players/list.html", shelved(request, rows))


@require_safe
def player(request: HttpRequest, name: str) -> HttpResponse:
    found = named_or_404(Player, name)
    return redirect("curriculum" if found.is_ai else "stats", found.name)


@for_trainers
def new_ai(request: HttpRequest, account: Account) -> HttpResponse:
    form = NewAiForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with form.blaming("name"):
            ai = directory.create_ai(form.cleaned_data["name"], form.settings, account, **form.options())
            return redirect("curriculum", ai.name)
    return render(request, "players/new_ai.html", {"form": form})
