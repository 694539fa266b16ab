"""The Admin's page of what takes the space, and the pages that ask before a tournament, an AI or a game is deleted."""

from collections.abc import Callable, Sequence
from typing import Any

from django.contrib import messages
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from common import jobs
from common.database import space
from common.web import telling
from common.wording import counted
from curriculum import deleting
from curriculum.storage import dependants, removal, usage
from curriculum.storage.dependants import Dependant
from games.models import RuleSet
from players.accounts.access import check_manages, for_admins, for_trainers, own_ai, own_game, signed_in
from players.models import Account, Player
from tournaments.models import Match, Standing, Tournament

LISTED = 30  # dependants


@require_safe
@for_admins
def storage(request: HttpRequest, admin: Account) -> HttpResponse:
    found = usage.usage()
    size = space.size()
    measurable = space.tables_can_be_measured_in_a_request()
    asked = "tables" in request.GET
    context = {
        "size": size,
        "kinds": {**found.kinds, "Everything else, and free space": max(size - sum(found.kinds.values()), 0)},
        "lists": [
            ("Tournaments", found.tournaments),
            ("AIs, with their coaching", found.ais),
            ("Games", found.games),
            ("Owners", found.owners),
        ],
        "offers_tables": measurable and not asked,
        "tables": space.table_sizes() if measurable and asked else [],
        "shrinks": space.shrinks_by_itself(),
    }
    return render(request, "curriculum/storage.html", context)


@for_trainers
def delete_tournament(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    tournament = get_object_or_404(Tournament, pk=pk)
    check_manages(request, tournament.owner_id, tournament)
    if gone := _delete(request, tournament, removal.delete_tournament, "tournaments"):
        return gone
    row = Tournament.objects.filter(pk=pk)
    matches = _recorded(row)
    return _ask(
        request,
        tournament,
        dependants.of_tournament(tournament),
        goes=["Its plan", *([f"Its results, and {counted(matches, 'match')}"] if matches else [])],
        stays="Ratings, counts of wins and favoritism stay as they were earned." if matches else "",
        size=usage.of_tournaments(row),
    )


@for_trainers
def delete_ai(request: HttpRequest, account: Account, name: str) -> HttpResponse:
    ai = own_ai(request, name)
    if gone := _delete(request, ai, removal.delete_ai, "players"):
        return gone
    own = dependants.own_tournaments(ai)
    goes = [f"Its curriculum of {counted(ai.lessons.count(), 'lesson')}, and all that it has learned"]
    goes.append("Its ratings, curves and proofs")
    for first in own.exclude(sequel_to__in=own).order_by("pk"):
        series = own.filter(pk=first.pk) | own.filter(sequel_to=first)
        later = f" and {counted(more, 'later generation')}" if (more := series.count() - 1) else ""
        goes.append(f"The tournament {first}{later}, with {counted(_recorded(series), 'match')}")
    stays = "Other players keep their ratings. Its matches in the playground stay, with a guest in its seat."
    return _ask(
        request,
        ai,
        dependants.of_ai(ai),
        goes=goes,
        stays=stays,
        size=usage.of_learning(ai) + usage.of_tournaments(own),
    )


@signed_in
def delete_game(request: HttpRequest, account: Account, name: str) -> HttpResponse:
    game = own_game(account, name)
    if gone := _delete(request, game, removal.delete_game, "games"):
        return gone
    goes = ["Its rules"]
    found = dependants.of_game(game)
    if not found and (matches := Match.objects.filter(game=game).count()):
        goes.append(f"{counted(matches, 'match')} from the playground, or unrated between bots")
    if Standing.objects.filter(game=game).exists():
        goes.append("Its leaderboard")
    return _ask(request, game, found, goes=goes)


def _delete(request: HttpRequest, doomed: Any, delete: Callable[[Any], bool], listing: str) -> HttpResponse | None:
    """Do what a POST asks, and lead to the list that the thing was in. None if there is nothing to lead away from."""
    if request.method == "POST":
        with telling(request):
            later = f"Deleting {doomed}. It has many matches, so it stays archived until the workers have finished."
            messages.success(request, f"Deleted {doomed}." if delete(doomed) else later)
            return redirect(listing)
        return redirect(request.path)
    return None


def _ask(
    request: HttpRequest, doomed: Tournament | Player | RuleSet, found: Sequence[Dependant], **context: Any
) -> HttpResponse:
    context |= {
        "doomed": doomed,
        "dependants": found[:LISTED],
        "more": max(len(found) - LISTED, 0),
        "job": None if isinstance(doomed, RuleSet) else jobs.find(deleting.work(doomed)),
    }
    return render(request, "curriculum/delete.html", context)


def _recorded(tournaments: Any) -> int:
    return tournaments.aggregate(matches=Sum("sets__recorded"))["matches"] or 0
