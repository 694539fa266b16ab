"""How to connect a remote player, and the tab that says whether one is connected."""

import shlex

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from common.web import named_or_404
from players.accounts.access import account_of
from players.models import Player
from players.remote import timing
from players.remote.client.site import is_exposed
from players.remote.models import RemoteTurn


def command_for(request: HttpRequest, name: str = "Mine", contest: str = "") -> str:
    """What to type to connect a player to this site."""
    address = request.build_absolute_uri("/").rstrip("/")
    words = ["redscience", "connect", address, "my_agent.py", "--name", name]
    if contest:
        words += ["--contest", contest]
    if is_exposed(address):
        words.append("--allow-http")
    return f"REDSCIENCE_TOKEN=your-token {shlex.join(words)}"


@require_safe
def how_to_connect(request: HttpRequest) -> HttpResponse:
    return render(request, "players/connect.html", {"command": command_for(request)})


@require_safe
def tab(request: HttpRequest, name: str) -> HttpResponse:
    player = named_or_404(Player, name)
    if not player.is_remote:
        raise Http404(f"{player} is not a remote agent.")
    account = account_of(request)
    context = {
        "player": player,
        "waiting": RemoteTurn.open.filter(player=player).count(),
        "patience_hours": timing.PATIENCE // 3600,
        "command": command_for(request, player.name) if account and account.pk == player.owner_id else "",
    }
    return render(request, "players/connection.html", context)
