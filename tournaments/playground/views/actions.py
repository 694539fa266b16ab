"""The playground's page, and all that is done on it."""

import uuid
from collections.abc import Callable
from typing import Any, NamedTuple

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from common.errors import Refusal
from common.web import number_in, telling
from common.web.links import link_to_share
from tournaments.models import LiveMatch, LiveSeat
from tournaments.playground import automation, offers, quota, seating, trials
from tournaments.playground.match import PlaygroundMatch, match_or_404, whole_move
from tournaments.playground.offers import Offer
from tournaments.playground.views import page
from tournaments.playground.views.forms import SeatForm
from tournaments.playground.views.new_match import guest_secret, visitor_of
from tournaments.playground.visitors import Visitor

ONE_CLICK = "one_click"  # in the session
MOVES_SEEN = "Moves-Seen"  # the header in which a page says how many moves it shows
PAGE_HIDDEN = "Page-Hidden"  # the header of a request that a tab makes while nobody looks at it


class _Request(NamedTuple):
    """What an action works with."""

    http: HttpRequest
    match: PlaygroundMatch
    visitor: Visitor
    seat: LiveSeat
    step: int | None
    given: QueryDict

    @property
    def turn(self) -> tuple[PlaygroundMatch, LiveSeat, int | None]:
        return self.match, self.seat, self.step

    def text(self, key: str) -> str:
        return str(self.given.get(key, ""))


@require_safe
@never_cache
def playground(request: HttpRequest, pk: uuid.UUID) -> HttpResponse:
    viewer = None if PAGE_HIDDEN in request.headers else visitor_of(request)
    return _page(request, match_or_404(pk, viewer=viewer), number_in(request.GET.get("at", "")))


@require_safe
@never_cache
def news(request: HttpRequest, pk: uuid.UUID) -> HttpResponse:
    """Answer a waiting page's poll with the match's version, which is null once it has been cancelled."""
    return JsonResponse({"version": LiveMatch.objects.filter(pk=pk).values_list("version", flat=True).first()})


@require_POST
def join(request: HttpRequest, pk: uuid.UUID) -> HttpResponse:
    match = match_or_404(pk)
    form = _seat_form(request, match, request.POST)
    if not form.is_valid():
        return _page(request, match, form=form)
    with telling(request):
        person = form.person or guest_secret(request)
        seat = number_in(request.POST.get("seat", ""))
        seating.join(pk, seat, person, form.adviser, form.augmentation)
    return redirect(match.live)


@require_POST
def act(request: HttpRequest, pk: uuid.UUID, action: str) -> HttpResponse:
    """Do one of the page's actions. It may answer with where to go: another page, or a move of the open trial."""
    if action not in _ACTIONS:
        raise Http404("There is nothing at this address.")
    visitor = visitor_of(request)
    match = match_or_404(pk, viewer=visitor)
    seat = match.seat_to_act(visitor)
    then = None
    try:
        then = _ACTIONS[action](
            _Request(request, match, visitor, seat, number_in(request.POST.get("step", "")), request.POST)
        )
    except Refusal as refusal:
        messages.error(request, str(refusal))
        match = match_or_404(pk, match.budget)
    if isinstance(then, HttpResponse):
        return then
    if request.htmx:  # type: ignore[attr-defined]
        return _page(request, match, then)
    return redirect(match.live.get_absolute_url() + (f"?at={then}" if then else ""))


def _seat_form(request: HttpRequest, match: PlaygroundMatch, data: QueryDict | None = None) -> SeatForm:
    account = visitor_of(request).account
    seated = {seat.player_id for seat in match.seats}
    people = [each for each in (account.humans() if account else ()) if data is not None or each.pk not in seated]
    return SeatForm(match.game, people, data)


def _page(request: HttpRequest, match: PlaygroundMatch, trial: int | None = None, **refused: Any) -> HttpResponse:
    """Render the match. `refused` holds what was entered and refused, to be shown in place of what is stored."""
    partial = request.htmx  # type: ignore[attr-defined]
    seen = number_in(request.headers.get(MOVES_SEEN, str(len(match.moves)))) if partial else None
    context = page.context(match, visitor_of(request), trial, request.GET.get("look", request.GET.get("pick")), seen)
    context["one_click"] = context["own"] and _moves_at_once(request, context["own"])
    if match.live.waiting:
        context |= {"form": _seat_form(request, match), "link": link_to_share(request, context["address"])}
    context |= refused
    return render(request, f"tournaments/playground{'/table' if partial else ''}.html", context | {"partial": partial})


def _moves_at_once(request: HttpRequest, seat: LiveSeat) -> bool:
    """Whether one tap plays a move. Until the visitor says otherwise, it does if they have no adviser to consult."""
    return bool(request.session.get(ONE_CLICK, seat.adviser is None))


def _select(it: _Request) -> None:
    text = it.text("look") or it.text("pick")
    at_once = _moves_at_once(it.http, it.seat) and "pick" in it.given and "small" not in it.given
    if at_once and whole_move(it.match.position, text) is not None:
        it.match.move(it.seat, it.step, text)
    else:
        it.match.select(it.seat, it.step, text)


def _set_one_click(it: _Request) -> None:
    it.http.session[ONE_CLICK] = "on" in it.given


def _set_threshold(it: _Request) -> HttpResponse | None:
    typed = it.text("threshold")
    automation.check_has_threshold(it.seat)
    try:
        automation.set_threshold(it.match, it.seat, typed)
    except Refusal as refusal:
        return _page(it.http, it.match, typed_threshold=typed, threshold_error=str(refusal))
    return None


def _offer(kind: Offer) -> Callable[[_Request], None]:
    def make(it: _Request) -> None:
        if declining := offers.make(it.match, it.visitor, it.seat, it.step, kind):
            messages.info(it.http, f"{declining.player} declines the draw.")

    return make


def _try(it: _Request) -> int:
    trials.begin(*it.turn, it.text("move"))
    return 1


def _overrule(it: _Request) -> int:
    at = number_in(it.text("at"))
    trials.overrule(*it.turn, at, it.text("move"))
    return (at or 0) + 1


def _go_on(it: _Request) -> int:
    trials.go_on(*it.turn)
    return number_in(it.text("at")) or 1


def _rematch(it: _Request) -> HttpResponse:
    quota.spend(it.visitor, it.http.META["REMOTE_ADDR"])
    return redirect(seating.rematch(it.match.live.pk, it.visitor))


def _sit_down(it: _Request) -> HttpResponse:
    seating.sit_down(it.match.live.pk, it.visitor)
    return redirect(it.match.live)


def _cancel(it: _Request) -> HttpResponse:
    return redirect(page.after_cancelling(seating.cancel(it.match.live.pk, it.visitor)))


_ACTIONS: dict[str, Callable[[_Request], HttpResponse | int | None]] = {
    "select": _select,
    "move": lambda it: it.match.move(it.seat, it.step, it.text("move")),
    "one-click": _set_one_click,
    "resign": lambda it: it.match.resign(it.seat, it.step),
    "offer-draw": _offer(Offer.DRAW),
    "undo": _offer(Offer.UNDO),
    "stop-clock": _offer(Offer.CLOCK),
    "start-clock": lambda it: offers.start_clock(it.match, it.seat),
    "answer": lambda it: offers.answer(it.match, it.visitor, it.text("kind"), "accept" in it.given),
    "threshold": _set_threshold,
    "automatic": lambda it: automation.play_proposal(*it.turn),
    "pause": lambda it: automation.pause(it.visitor.seats(it.match.seats)),
    "resume": lambda it: automation.resume(it.seat),
    "try": _try,
    "overrule": _overrule,
    "go-on": _go_on,
    "forget": lambda it: trials.forget(*it.turn),
    "rematch": _rematch,
    "sit-down": _sit_down,
    "cancel": _cancel,
}
