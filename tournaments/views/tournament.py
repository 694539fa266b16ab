"""The list of tournaments, and one tournament's page."""

from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from common.web import progress_response, searched_page, telling
from players.access import account_of, check_manages, for_trainers, may_manage
from players.models import Account
from tournaments import lifecycle
from tournaments.models import Tournament
from tournaments.progress import tournament_step
from tournaments.results import results


@require_safe
def tournaments(request: HttpRequest) -> HttpResponse:
    rows = Tournament.objects.select_related("owner__player").annotate(matches=Sum("sets__planned")).order_by("-pk")
    return render(request, "tournaments/list.html", {"page": searched_page(request, rows)})


@require_safe
def tournament(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Tournament, pk=pk)
    shown, players = results(found), {player.name: player for player in lifecycle.entrants(found)}
    for each in shown["sets"]:
        for entry in each["players"]:
            entry["player"] = players[entry["name"]]
    context = {
        "tournament": found,
        "results": shown,
        "step": tournament_step(found) if found.state == Tournament.State.RUNNING else None,
        "may_start": _may_start(request, found),
        "may_abort": may_manage(request, found.owner_id),
    }
    return render(request, "tournaments/tournament.html", context)


@require_safe
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Tournament, pk=pk)
    return progress_response(request, tournament_step(found) if found.state == Tournament.State.RUNNING else None)


@require_POST
@for_trainers
def start(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    found = get_object_or_404(Tournament, pk=pk)
    if not _may_start(request, found):
        check_manages(request, found.owner_id, found)
    with telling(request):
        lifecycle.start(found, by=account)
    return redirect(found)


@require_POST
@for_trainers
def abort(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    found = get_object_or_404(Tournament, pk=pk)
    check_manages(request, found.owner_id, found)
    with telling(request):
        lifecycle.abort(found)
    return redirect(found)


def _may_start(request: HttpRequest, found: Tournament) -> bool:
    """Any Trainer may start a plan that has no owner, as they could by having an AI study it."""
    account = account_of(request)
    return bool(account and account.is_trainer and (found.owner_id is None or account.owns(found.owner_id)))
