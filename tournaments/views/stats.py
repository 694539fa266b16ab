"""A player's Stats tab."""

from statistics import fmean
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from common.web import csv_download, named_or_404
from players.models import Player
from tournaments.record import sheets, standings

_TOTALS = ("played", "won", "drawn", "self_play", "seconds_a_move")
_AVERAGED = (*_TOTALS, "rating", "top_burst", "accuracy", "f1", "long_game")


@require_safe
def stats(request: HttpRequest, name: str) -> HttpResponse:
    player = named_or_404(Player, name)
    own = list(player.standings.select_related("game").order_by("game__key", "augmentation"))
    tops = standings.top_ratings([standing.game_id for standing in own])
    rows: list[dict[str, Any]] = [
        {key: getattr(standing, key) for key in ("last_match", *_TOTALS)}
        | {key: getattr(standing, key) if standing.rated else None for key in ("rating", "top_burst")}
        | standing.figures
        | {"standing": standing, "near_top": standings.near_top(standing, tops)}
        for standing in own
    ]
    columns = {key: [row[key] for row in rows if row[key] is not None] for key in _AVERAGED}
    average = {key: fmean(values) if values else None for key, values in columns.items()}
    return render(request, "tournaments/stats.html", {"player": player, "rows": rows, "average": average})


@require_safe
def csv(request: HttpRequest, name: str) -> HttpResponseBase:
    player = named_or_404(Player, name)
    return csv_download(f"{player}-stats.csv", sheets.stats(player))
