"""Starting a match in the playground."""

import secrets

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from players.access import account_of
from tournaments.models import LiveMatch
from tournaments.playground import allowance, seating
from tournaments.playground.visitors import Visitor
from tournaments.views.match_forms import GUEST, MatchForm

UNFINISHED_SHOWN = 10


def visitor_of(request: HttpRequest) -> Visitor:
    return Visitor(account_of(request), request.session.get("guest", ""))


def guest_secret(request: HttpRequest) -> str:
    return request.session.setdefault("guest", secrets.token_hex(16))


def unfinished(request: HttpRequest) -> QuerySet[LiveMatch]:
    return visitor_of(request).unfinished()


def new_match(request: HttpRequest) -> HttpResponse:
    form = MatchForm(account_of(request), request.POST if request.method == "POST" else None, request.GET.dict())
    if form.is_valid():
        seating.forfeit_abandoned(visitor_of(request))
        person = form.person or guest_secret(request)
        opponents = [guest_secret(request) if each == GUEST else each for each in form.opponents]
        with form.blaming("game"):
            allowance.spend(visitor_of(request), request.META["REMOTE_ADDR"])
            with form.blaming("seat"):
                return redirect(seating.begin(form.game, person, opponents, form.adviser, form.seat, form.augmentation))
    page = Paginator(unfinished(request), UNFINISHED_SHOWN).get_page(request.GET.get("page"))
    return render(request, "tournaments/new_match.html", {"form": form, "page": page})
