"""Starting a match in the playground."""

import secrets

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from common.web import page_of, telling
from players.accounts.access import account_of
from tournaments.models import LiveMatch
from tournaments.playground import quota, seating
from tournaments.playground.budget import SearchBudget
from tournaments.playground.match import PlaygroundMatch
from tournaments.playground.views.forms import GUEST, MatchForm
from tournaments.playground.visitors import Visitor

UNFINISHED_SHOWN = 10


def visitor_of(request: HttpRequest) -> Visitor:
    return Visitor(account_of(request), request.session.get("guest", ""))


def guest_secret(request: HttpRequest) -> str:
    return request.session.setdefault("guest", secrets.token_hex(16))


def unfinished(request: HttpRequest) -> QuerySet[LiveMatch]:
    return visitor_of(request).unfinished()


def new_match(request: HttpRequest) -> HttpResponse:
    account, sent = account_of(request), request.method == "POST"
    form = MatchForm(account, request.POST) if sent else MatchForm.prefilled(account, request.GET.dict())
    if sent and form.is_valid():
        seating.forfeit_abandoned(visitor_of(request), budget := SearchBudget())
        person = form.person or guest_secret(request)
        opponents = [guest_secret(request) if each == GUEST else each for each in form.opponents]
        with form.blaming("game"):
            quota.spend(visitor_of(request), request.META["REMOTE_ADDR"])
            with form.blaming("seat"):
                live = seating.begin(form.game, person, opponents, form.adviser, form.seat, form.augmentation, budget)
                if first_move := request.POST.get("pick"):
                    _open_with(request, PlaygroundMatch(live.pk, budget), first_move)
                return redirect(live)
    page = page_of(request, unfinished(request), UNFINISHED_SHOWN)
    return render(request, "tournaments/new_match.html", {"form": form, "page": page})


def _open_with(request: HttpRequest, match: PlaygroundMatch, move: str) -> None:
    """Make the move that was clicked on the home page's board."""
    [seat, *_] = visitor_of(request).seats(match.seats)
    with telling(request):
        match.move(seat, match.live.step, move)
