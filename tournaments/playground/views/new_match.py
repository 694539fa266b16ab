"""Starting a match in the playground."""

import secrets

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from common import readiness
from common.web import page_of, telling
from players.accounts.access import account_of
from tournaments.models import LiveMatch
from tournaments.playground import levels, quota, seating
from tournaments.playground.budget import SearchBudget
from tournaments.playground.levels import Level
from tournaments.playground.match import PlaygroundMatch
from tournaments.playground.views.forms import GUEST, MatchForm
from tournaments.playground.visitors import Visitor

UNFINISHED_SHOWN = 10
LEVEL = "level"  # a field that starts a match in one press; and, in the session, the level last asked for


def visitor_of(request: HttpRequest) -> Visitor:
    return Visitor(account_of(request), request.session.get("guest", ""))


def guest_secret(request: HttpRequest) -> str:
    return request.session.setdefault("guest", secrets.token_hex(16))


def unfinished(request: HttpRequest) -> QuerySet[LiveMatch]:
    return visitor_of(request).unfinished()


def new_match(request: HttpRequest) -> HttpResponse:
    form = _form(request)
    if request.method == "POST" and form.is_valid():
        readiness.require(form.game.family)
        visitor = visitor_of(request)
        budget = SearchBudget()
        in_one_press = LEVEL in request.POST
        seating.forfeit_abandoned(visitor, budget)
        person = form.person or guest_secret(request)
        opponents = [guest_secret(request) if each == GUEST else each for each in form.opponents]
        with form.blaming("game"):
            quota.spend(visitor, request.META["REMOTE_ADDR"])
            if in_one_press:
                visitor.unplayed().filter(game=form.game).delete()
            with form.blaming("seat"):
                seated = (form.game, person, opponents, form.adviser, form.seat, form.augmentation)
                live = seating.begin(*seated, budget, unhurried=in_one_press)
                if first_move := request.POST.get("pick"):
                    _open_with(request, PlaygroundMatch(live.pk, budget), first_move)
                return redirect(live)
    page = page_of(request, unfinished(request), UNFINISHED_SHOWN)
    return render(request, "tournaments/new_match.html", {"form": form, "page": page})


def _form(request: HttpRequest) -> MatchForm:
    account = account_of(request)
    if request.method != "POST":
        return MatchForm.prefilled(account, request.GET.dict())
    if LEVEL not in request.POST:
        return MatchForm(account, request.POST)
    if request.POST[LEVEL] in Level.values:
        request.session[LEVEL] = request.POST[LEVEL]
    return MatchForm.at_level(account, Level(request.session.get(LEVEL, levels.USUAL)), request.POST.dict())


def _open_with(request: HttpRequest, match: PlaygroundMatch, move: str) -> None:
    """Make the move that was clicked on the home page's board."""
    [seat, *_] = visitor_of(request).seats(match.seats)
    with telling(request):
        match.move(seat, match.live.step, move)
