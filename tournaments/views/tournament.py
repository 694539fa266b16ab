"""The list of tournaments, and one tournament's page."""

from itertools import islice

from django.contrib import messages
from django.db.models import Count, Q, Sum
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from common.web import csv_download, page_of, progress_response, shelved, telling
from players.accounts.access import account_of, check_manages, for_trainers, may_manage, may_see_seed
from players.models import Account
from tournaments.models import Tournament
from tournaments.record import sheets, winner
from tournaments.record.results import crosstable, results
from tournaments.running import lifecycle, planning
from tournaments.running.progress import tournament_step

SETS_SHOWN, CROSSTABLE_ROWS = 6, 24


@require_safe
def tournaments(request: HttpRequest) -> HttpResponse:
    rows = Tournament.objects.filter(sequel_to=None).select_related("owner__player").order_by("-pk")
    context = shelved(
        request, rows.annotate(played=Sum("sets__recorded", default=0), planned=Sum("sets__planned", default=0))
    )
    sequels = Tournament.objects.filter(sequel_to__in=[each.pk for each in context["page"]]).values_list("sequel_to")
    sums = sequels.annotate(Count("pk", distinct=True), Sum("sets__recorded"), Sum("sets__planned"))
    totals = {pk: rest for pk, *rest in sums}
    for each in context["page"]:
        each.more, played, planned = totals.get(each.pk, (0, 0, 0))
        each.played = each.played + played
        each.planned = each.planned + planned
    return render(request, "tournaments/list.html", context)


@require_safe
def tournament(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Tournament, pk=pk)
    shown = results(found)
    players = {player.name: player for player in lifecycle.entrants(found)}
    for each, set_id in zip(shown["sets"], found.sets.values_list("pk", flat=True), strict=True):
        each["id"] = set_id
        for entry in each["players"]:
            entry["player"] = players.get(entry["name"])
    first = found.sequel_to_id or found.pk
    table = dict(islice(crosstable(shown).items(), CROSSTABLE_ROWS))
    context = {
        "sets": shown["sets"] if found.is_imported else page_of(request, shown["sets"], SETS_SHOWN),
        "entrants": len(players),
        "series": Tournament.objects.filter(Q(pk=first) | Q(sequel_to=first)).order_by("pk").only("pk"),
        "crosstable": [
            (players[name], [row[other][0] / row[other][1] if other in row else None for other in ("", *table)])
            for name, row in table.items()
        ],
        "most_seats": max((len(each["players"]) for each in shown["sets"] if each["rated"]), default=2),
        "tournament": found,
        "left_out": page_of(request, found.left_out.all()) if found.is_imported else None,
        "results": shown,
        "verdict": winner.verdict(shown),
        "step": tournament_step(found) if found.state == Tournament.State.RUNNING else None,
        "may_start": lifecycle.may_start(found, account_of(request)),
        "seed": found.seed if may_see_seed(request, found.owner_id, found.over) else None,
        "may_manage": may_manage(request, found.owner_id),
    }
    return render(request, f"tournaments/{'imported' if found.is_imported else 'tournament'}.html", context)


@require_safe
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Tournament, pk=pk)
    return progress_response(request, tournament_step(found) if found.state == Tournament.State.RUNNING else None)


@require_safe
@for_trainers  # it may read millions of matches
def matches_csv(request: HttpRequest, account: Account, pk: int) -> HttpResponseBase:
    found = get_object_or_404(Tournament, pk=pk)
    return csv_download(f"{found}-matches.csv", sheets.matches(found))


@require_safe
@for_trainers
def moves_csv(request: HttpRequest, account: Account, pk: int) -> HttpResponseBase:
    found = get_object_or_404(Tournament, pk=pk)
    return csv_download(f"{found}-moves.csv", sheets.tournament_moves(found))


@require_POST
@for_trainers
def act(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    found = get_object_or_404(Tournament, pk=pk)
    action = request.POST.get("do")
    if action != "copy" and not (action == "start" and lifecycle.may_start(found, account_of(request))):
        check_manages(request, found.owner_id, found)
    with telling(request):
        match action:
            case "copy":
                return redirect("tournament-edit", planning.copy(found, account).pk)
            case "start":
                lifecycle.start(found, by=account)
            case "abort":
                lifecycle.abort(found)
            case "archive" | "restore":
                Tournament.objects.filter(pk=pk).update(archived=action == "archive")
            case "delete":
                planning.delete(found)
                messages.success(request, f"Deleted {found}.")
                return redirect("tournaments")
    return redirect(found)
