"""The playground's page, and the moves made on it."""

import contextlib
import uuid
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from common.errors import Refusal
from common.web import number_in, telling
from players import weights
from players.access import account_of
from players.ai import context, labels
from players.ai.analysis import choice
from tournaments.models import LiveMatch, LiveSeat, Seat
from tournaments.playground import Table
from tournaments.views.new_match import rematch_fields


@require_safe
@never_cache
def playground(request: HttpRequest, pk: uuid.UUID) -> HttpResponse:
    table = _table(pk)
    own = _own_seat(request, table)
    recorded = list(Seat.objects.filter(match=table.live.match_id).order_by("seat")) if table.live.match_id else []
    to_move = own is not None and not recorded and table.position.mover == own.seat
    turn = _turn(table, own, request.GET.get("pick")) if own and to_move else {}
    engine, made = table.game.engine, table.moves["move"].tolist()
    page = {
        "live": table.live,
        "game": table.game,
        "own": own,
        "to_move": to_move,
        "chairs": _chairs(table, own, recorded),
        "impulses": context.impulse_names(own.context) if own else None,
        "result": recorded[own.seat] if own and recorded else None,
        "outcome": recorded[own.seat].outcome_name if own and recorded else None,
        "rematch": rematch_fields(table, own) if own and recorded else None,
        "history": [engine.move_text(move) for move in made],
        "board": engine.board(
            table.position.state, made[-1] if made else None, turn.get("offered", {}), turn.get("pick", "")
        ),
        "board_template": engine.board_template,
    }
    return render(request, "tournaments/playground.html", page | turn)


@require_POST
def move(request: HttpRequest, pk: uuid.UUID) -> HttpResponse:
    table = _table(pk)
    own, seen = _seat_to_act(request, table), number_in(request.POST.get("length", ""))
    with telling(request):
        table.move(own, request.POST.get("move", ""), seen)
    return redirect(table.live)


@require_POST
def resign(request: HttpRequest, pk: uuid.UUID) -> HttpResponse:
    table = _table(pk)
    own = _seat_to_act(request, table)
    with telling(request):
        table.resign(own)
    return redirect(table.live)


def _table(pk: uuid.UUID) -> Table:
    return Table(get_object_or_404(LiveMatch.objects.select_related("game"), pk=pk))


def _own_seat(request: HttpRequest, table: Table) -> LiveSeat | None:
    account, guest = account_of(request), request.session.get("guest")
    for seat in table.seats:
        if (seat.guest and seat.guest == guest) or (
            account and seat.player and seat.is_human and seat.player.owner_id == account.pk
        ):
            return seat
    return None


def _seat_to_act(request: HttpRequest, table: Table) -> LiveSeat:
    if own := _own_seat(request, table):
        return own
    raise PermissionDenied("You have no seat in this match.")


def _turn(table: Table, own: LiveSeat, pick: str | None) -> dict[str, Any]:
    """The moves on offer and the one selected: the person's pick, or else their adviser's proposal."""
    position = table.position
    judgements = table.viewpoint(own).judgements() if own.adviser else []
    proposal = position.game.move_text(choice(judgements, table.tie_breaker()).move) if judgements else ""
    pick, selected = proposal if pick is None else pick, None
    with contextlib.suppress(Refusal):  # half a move, such as a piece that has been picked up
        selected = position.read(pick)
        pick = position.game.move_text(selected)
    judged = next((each for each in judgements if each.move == selected), None)
    return {
        "offered": dict.fromkeys(position.legal.tolist()) | {each.move: each.score for each in judgements},
        "pick": pick,
        "selected": selected is not None,
        "proposal": proposal,
        "judged": judged if judged and judged.label != labels.NO_LABEL else None,
        "chances": labels.by_outcome(judged.probabilities) if judged else None,
        "advice_note": weights.note(own.adviser, own.weights, table.game) if own.adviser else None,
    }


def _chairs(table: Table, own: LiveSeat | None, recorded: list[Seat]) -> list[dict[str, Any]]:
    count = len(table.seats)
    flags = context.flags_of(own.context, count) if own else []
    return [
        {
            "seat": seat,
            "name": table.game.engine.seat_name(seat.seat),
            "flag": context.FLAGS[flags[(seat.seat - own.seat - 1) % count]] if own and seat is not own else None,
            "outcome": recorded[seat.seat].outcome_name if recorded else None,
            "note": weights.note(seat.player, seat.weights, table.game) if seat.player and not recorded else None,
        }
        for seat in table.seats
    ]
