"""Playing a live match from a script. It is the playground's match: rated, on the clock, and open to watch."""

import uuid

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common.errors import Refusal
from games.models import RuleSet
from games.outcomes import MAX_PLAYERS
from players import directory
from players.accounts.access import account_of
from players.models import Player
from redscience.api.base import given, user
from tournaments.models import LiveSeat
from tournaments.playground import quota, seating
from tournaments.playground.budget import SearchBudget
from tournaments.playground.table import Table, table_or_404
from tournaments.playground.visitors import Visitor


class NewMatch(serializers.Serializer):
    game = serializers.CharField()
    opponents = serializers.ListField(
        child=serializers.CharField(allow_null=True),
        max_length=MAX_PLAYERS - 1,
        help_text="Bots and AIs by name; null is a seat for whoever opens `url`.",
    )
    seat = serializers.IntegerField(default=None, allow_null=True, min_value=1, help_text="From 1; by default, drawn.")
    persona = serializers.CharField(required=False, help_text="One of your personas, to keep a bot's rating apart.")


class Step(serializers.Serializer):
    step = serializers.IntegerField(help_text="As in the last reply, so that a repeated request does nothing twice.")


class NextMove(Step):
    move = serializers.CharField()


class Live(serializers.Serializer):
    id = serializers.UUIDField()
    url = serializers.CharField(help_text="Its page.")
    game = serializers.CharField()
    step = serializers.IntegerField()
    players = serializers.ListField(child=serializers.CharField(allow_null=True), help_text="By seat.")
    seat = serializers.IntegerField(allow_null=True, help_text="Yours, from 1.")
    moves = serializers.ListField(child=serializers.CharField(), help_text="So far, chance included.")
    legal = serializers.ListField(child=serializers.CharField(), help_text="Empty unless it is your turn: ask again.")
    deadline = serializers.DateTimeField(allow_null=True)
    outcomes = serializers.ListField(child=serializers.CharField(), allow_null=True, help_text="By seat, at the end.")
    match = serializers.IntegerField(allow_null=True, help_text="Its id in the record, at the end.")


def _table(request: Request, pk: uuid.UUID, budget: SearchBudget | None = None) -> Table:
    return table_or_404(pk, budget, Visitor(account_of(request)))


def _seat(request: Request, table: Table) -> LiveSeat:
    return table.seat_to_act(Visitor(user(request)))


def _described(request: Request, table: Table, status: int = 200) -> Response:
    live, own = table.live, table.seat_of(Visitor(account_of(request)))
    found = {
        "id": live.pk,
        "url": request.build_absolute_uri(live.get_absolute_url()),
        "game": table.game.name,
        "step": live.step,
        "players": [seat.player.name if seat.player else None for seat in table.seats],
        "seat": own.seat + 1 if own else None,
        "moves": [*map(table.game.engine.move_text, table.moves["move"].tolist())],
        "legal": table.position.moves if own and table.chooser is own else [],
        "deadline": live.deadline,
        "outcomes": [seat.outcome_name for seat in table.recorded()] or None,
        "match": live.match_id,
    }
    return Response(found, status)


class Begin(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="Start a match", request=NewMatch, responses={201: Live})
    def post(self, request: Request) -> Response:
        new, account = given(NewMatch, request.data), user(request)
        person = Player.named(new["persona"]) if "persona" in new else account.player
        if not person.is_human or person.owner_id != account.pk:
            raise Refusal(f"{person} is not one of your personas.")
        opponents = [None if name is None else Player.named(name) for name in new["opponents"]]
        for opponent in filter(None, opponents):
            directory.check_bot(opponent)
        quota.spend(Visitor(account), request.META["REMOTE_ADDR"])
        seating.forfeit_abandoned(Visitor(account), budget := SearchBudget())
        seat = new["seat"] and new["seat"] - 1
        live = seating.begin(RuleSet.named(new["game"]), person, opponents, seat=seat, budget=budget)
        return _described(request, _table(request, live.pk, budget), 201)


class OneLive(APIView):
    @extend_schema(summary="The match as it stands", responses=Live)
    def get(self, request: Request, id: uuid.UUID) -> Response:
        return _described(request, _table(request, id))


class MakeMove(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="Move, and get the bots' replies", request=NextMove, responses=Live)
    def post(self, request: Request, id: uuid.UUID) -> Response:
        seat, sent = _seat(request, table := _table(request, id)), given(NextMove, request.data)
        table.move(seat, sent["step"], sent["move"])
        return _described(request, table)


class Resign(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="Resign", request=Step, responses=Live)
    def post(self, request: Request, id: uuid.UUID) -> Response:
        table = _table(request, id)
        table.resign(_seat(request, table), given(Step, request.data)["step"])
        return _described(request, table)
