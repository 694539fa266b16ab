"""A player's Favoritism tab, and the Social tournaments that are made from it."""

from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from common.errors import Refusal
from common.names import name_key
from common.web import csv_download, named_or_404, number_in, page_of
from players.accounts.access import for_trainers
from players.models import Account, Player
from tournaments.models import Favoritism, Standing
from tournaments.record import sheets
from tournaments.running import lifecycle, round_robins

ROWS = 15
COLUMNS = {
    "opponent": "Opponent",
    "preference": "Preference",
    "last_match": "Last match",
    "win_boost": "Win boost",
    "draw_boost": "Draw boost",
    "kick_back": "Kick back",
    "relative_rating": "Relative rating",
    "favors_owed": "Favors owed",
}


@require_safe
def favoritism(request: HttpRequest, name: str) -> HttpResponse:
    return _page(request, named_or_404(Player, name), number_in(request.GET.get("standing", "")))


@require_safe
def csv(request: HttpRequest, name: str) -> HttpResponseBase:
    player = named_or_404(Player, name)
    return csv_download(f"{player}-favoritism.csv", sheets.favoritism(player))


def social(request: HttpRequest, name: str) -> HttpResponseBase:
    """Run a Social tournament. A refusal draws the tab at this address, so a GET shows the tab."""
    return _run_social(request, name) if request.method == "POST" else favoritism(request, name)


@for_trainers
def _run_social(request: HttpRequest, account: Account, name: str) -> HttpResponse:
    player = named_or_404(Player, name)
    standing = get_object_or_404(Standing, player=player, pk=number_in(request.POST.get("standing", "")))
    try:
        with transaction.atomic():
            others = [other for other in map(Player.named, request.POST.getlist("check")) if other != player]
            tournament = round_robins.create_social(standing, others, account)
            lifecycle.start(tournament, by=account)
    except Refusal as refusal:
        return _page(request, player, standing.pk, str(refusal))
    return redirect(tournament)


def _page(request: HttpRequest, player: Player, chosen: int | None, error: str = "") -> HttpResponse:
    own = list(player.standings.filter(rated__gt=0).select_related("game").order_by("-last_match"))
    standing = next((each for each in own if each.pk == chosen), own[0] if own else None)
    rows: list[dict[str, Any]] = []
    for pair in Favoritism.objects.filter(a=standing).select_related("b__player").defer("b__player__sliders"):
        pair.a = standing or pair.a  # or it is fetched again for each row
        rows.append(sheets.favoritism_figures(pair) | {"pair": pair, "opponent": pair.b.player.key})
    sort = request.GET.get("sort", "")
    sort = sort if sort.removeprefix("-") in COLUMNS else "-preference"
    column = sort.removeprefix("-")
    descending = sort.startswith("-")
    known = sorted((row for row in rows if row[column] is not None), key=lambda row: row[column], reverse=descending)
    context = {
        "player": player,
        "standings": own,
        "standing": standing,
        "page": page_of(request, known + [row for row in rows if row[column] is None], ROWS),
        "columns": [
            (label, key if key == "opponent" != sort or sort == f"-{key}" else f"-{key}", key == column)
            for key, label in COLUMNS.items()
        ],
        "descending": descending,
        "checked": {name_key(each) for each in request.POST.getlist("check")},
        "error": error,
    }
    return render(request, "tournaments/favoritism.html", context)
