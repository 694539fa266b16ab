"""Playing a live match from a script. It is the playground's match: rated, on the clock, and open to watch."""

import uuid
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common import readiness
from common.errors import Refusal
from common.web import holding
from common.web.links import link_to_share
from games.models import RuleSet
from games.outcomes import MAX_PLAYERS
from games.position import Position
from games.records.replay import play_numbered
from players import directory
from players.accounts.access import account_of
from players.models import Account, Player
from redscience.api.base import Paged, given, user
from tournaments.models import LiveSeat
from tournaments.playground import quota, seating, waiting
from tournaments.playground.budget import SearchBudget
from tournaments.playground.match import PlaygroundMatch, match_or_404
from tournaments.playground.visitors import Visitor

MAX_MOVES = 20_000


class Persona(serializers.Serializer):
    persona = serializers.CharField(required=False, help_text="One of your personas, to keep a bot's rating apart.")


class NewMatch(Persona):
    game = serializers.CharField()
    opponents = serializers.ListField(
        child=serializers.CharField(allow_null=True),
        max_length=MAX_PLAYERS - 1,
        help_text="Bots, AIs and agents by name; null is a seat for whoever opens `url`.",
    )
    seat = serializers.IntegerField(default=None, allow_null=True, min_value=1, help_text="From 1; by default, drawn.")


class Step(serializers.Serializer):
    step = serializers.IntegerField(help_text="As in the last reply, so that a repeated request does nothing twice.")


class NextMove(Step):
    move = serializers.CharField()


class Patience(serializers.Serializer):
    seconds = serializers.FloatField(default=waiting.MOST_SECONDS, min_value=0, max_value=waiting.MOST_SECONDS)


class Moment(serializers.Serializer):
    game = serializers.CharField()
    moves = serializers.ListField(child=serializers.CharField(), default=list, max_length=MAX_MOVES)


class Seen(serializers.Serializer):
    view = serializers.JSONField(help_text="What is on the table, as in Python: its lists by seat count from 0.")
    chances = serializers.DictField(child=serializers.FloatField(), allow_null=True, help_text="If chance is next.")
    scores = serializers.ListField(child=serializers.IntegerField(), allow_null=True, help_text="Points, by seat.")
    mover = serializers.IntegerField(allow_null=True, help_text="From 1; null for chance, and at the end.")


class Reached(Seen):
    legal = serializers.ListField(child=serializers.CharField(), help_text="The moves, or the events of chance.")
    outcomes = serializers.ListField(child=serializers.CharField(), allow_null=True)


class OpenMatch(serializers.Serializer):
    id = serializers.UUIDField()
    game = serializers.CharField()
    step = serializers.IntegerField()
    waiting = serializers.BooleanField(help_text="For somebody to take a seat.")
    your_move = serializers.BooleanField(source="their_move")
    deadline = serializers.DateTimeField(allow_null=True)


class Live(Seen):
    id = serializers.UUIDField()
    url = serializers.CharField(help_text="Its page.")
    game = serializers.CharField()
    step = serializers.IntegerField()
    players = serializers.ListField(child=serializers.CharField(allow_null=True), help_text="By seat.")
    seat = serializers.IntegerField(allow_null=True, help_text="Yours, from 1.")
    moves = serializers.ListField(child=serializers.CharField(), help_text="So far, chance included.")
    legal = serializers.ListField(child=serializers.CharField(), help_text="Empty unless it is your turn.")
    deadline = serializers.DateTimeField(allow_null=True)
    outcomes = serializers.ListField(child=serializers.CharField(), allow_null=True, help_text="By seat, at the end.")
    match = serializers.IntegerField(allow_null=True, help_text="Its id in the record, at the end.")
    fault = serializers.CharField(allow_null=True, help_text="The mistake in a game's file that has made it void.")


def _match(request: Request, pk: uuid.UUID, budget: SearchBudget | None = None) -> PlaygroundMatch:
    return match_or_404(pk, budget, Visitor(account_of(request)))


def _seat(request: Request, match: PlaygroundMatch) -> LiveSeat:
    return match.seat_to_act(Visitor(user(request)))


def _person(account: Account, sent: dict[str, Any]) -> Player:
    person = Player.named(sent["persona"]) if "persona" in sent else account.player
    if not person.is_human or person.owner_id != account.pk:
        raise Refusal(f"{person} is not one of your personas.")
    return person


def _seen(position: Position) -> dict[str, Any]:
    mover = None if position.mover is None else position.mover + 1
    return {"view": position.view, "chances": position.chances, "scores": position.scores, "mover": mover}


def _described(request: Request, match: PlaygroundMatch, status: int = 200) -> Response:
    live = match.live
    own = match.seat_of(Visitor(account_of(request)))
    found = {
        "id": live.pk,
        "url": link_to_share(request, live.get_absolute_url()),
        "game": match.game.name,
        "step": live.step,
        "players": [seat.player.name if seat.player else None for seat in match.seats],
        "seat": own.seat + 1 if own else None,
        "moves": [*map(match.game.engine.move_text, match.moves["move"].tolist())],
        "legal": match.position.moves if own and match.chooser is own else [],
        "deadline": live.deadline,
        "outcomes": [seat.outcome_name for seat in match.recorded()] or None,
        "match": live.match_id,
        "fault": match.fault,
        **_seen(match.position),
        **({} if match.in_play else {"mover": None}),
    }
    return Response(found, status)


class Begin(Paged):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="List your open matches, the latest first", responses=OpenMatch(many=True))
    def get(self, request: Request) -> Response:
        return self.paged(Visitor(user(request)).unfinished(), lambda live: OpenMatch(live).data)

    @extend_schema(summary="Start a match", request=NewMatch, responses={201: Live})
    def post(self, request: Request) -> Response:
        new = given(NewMatch, request.data)
        account = user(request)
        person = _person(account, new)
        opponents = [None if name is None else Player.named(name) for name in new["opponents"]]
        for opponent in filter(None, opponents):
            directory.check_bot(opponent)
        game = RuleSet.named(new["game"])
        readiness.require(game.family)
        quota.spend(Visitor(account), request.META["REMOTE_ADDR"])
        seating.forfeit_abandoned(Visitor(account), budget := SearchBudget())
        seat = new["seat"] and new["seat"] - 1
        live = seating.begin(game, person, opponents, seat=seat, budget=budget)
        return _described(request, _match(request, live.pk, budget), 201)


class OneLive(APIView):
    @extend_schema(summary="The match as it stands", responses=Live)
    def get(self, request: Request, id: uuid.UUID) -> Response:
        return _described(request, _match(request, id))


class Join(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="Take a free seat, or one that is kept for you", request=Persona, responses=Live)
    def post(self, request: Request, id: uuid.UUID) -> Response:
        person = _person(user(request), given(Persona, request.data))
        match = match_or_404(id)
        if not any(seat.player == person for seat in match.seats):
            seating.join(id, None, person, None, None)
        seating.sit_down(id, Visitor(user(request)))
        return _described(request, _match(request, id))


class Wait(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="Wait for your turn or the end, for some seconds", parameters=[Patience], responses=Live)
    def get(self, request: Request, id: uuid.UUID) -> Response:
        patience = given(Patience, request.query_params)["seconds"]
        visitor = Visitor(user(request))
        match = match_or_404(id, viewer=visitor)
        match.seat_to_act(visitor)
        response = _described(request, match)
        if awaited := waiting.awaited_by(visitor, match, holding.seconds_left(request, patience)):
            holding.hold(request, response, awaited)
        return response


class Positions(APIView):
    permission_classes = [AllowAny]

    @extend_schema(summary="The position after some moves, with chance's", request=Moment, responses=Reached)
    def post(self, request: Request) -> Response:
        sent = given(Moment, request.data)
        position = Position.start(RuleSet.named(sent["game"]).engine)
        for number, move in enumerate(sent["moves"], 1):
            position = play_numbered(position, number, move)
        return Response(_seen(position) | {"legal": position.moves, "outcomes": position.outcomes})


class MakeMove(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="Move, and get the bots' replies", request=NextMove, responses=Live)
    def post(self, request: Request, id: uuid.UUID) -> Response:
        seat, sent = _seat(request, match := _match(request, id)), given(NextMove, request.data)
        match.move(seat, sent["step"], sent["move"])
        return _described(request, match)


class Resign(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="Resign", request=Step, responses=Live)
    def post(self, request: Request, id: uuid.UUID) -> Response:
        match = _match(request, id)
        match.resign(_seat(request, match), given(Step, request.data)["step"])
        return _described(request, match)
