"""Remote players: connecting one, fetching its turns and answering them."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import permissions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common.names import printable
from common.web import arrivals, holding, named_or_404
from players.models import Player
from players.policies.forfeits import CAUSES, MOST_REMOTE_MOVE_TIME
from players.remote import timing, turns
from redscience.api.base import found, given, user
from tournaments.contests import access, handing_in


class Greeting(serializers.Serializer):
    name = serializers.CharField(help_text="The first connection makes the player.")
    contest = serializers.CharField(default=None, allow_null=True, help_text="The name of one to hand it in to.")
    move_time = serializers.FloatField(
        default=timing.MOVE_TIME, help_text="Its seconds for a move in Compare, the exam and the playground."
    )
    at_once = serializers.IntegerField(
        default=timing.MOST_AT_ONCE,
        min_value=1,
        max_value=timing.MOST_AT_ONCE,
        help_text="The most matches that one tournament has under way with it.",
    )


class RemotePlayer(serializers.Serializer):
    name = serializers.CharField()
    connected = serializers.BooleanField(source="connection.is_connected")
    last_seen = serializers.DateTimeField(source="connection.seen")
    move_time = serializers.FloatField(source="connection.move_time")


class Patience(serializers.Serializer):
    wait = serializers.FloatField(
        default=0, min_value=0, max_value=timing.LONGEST_WAIT, help_text="With no turn, wait so many seconds for one."
    )


class Turn(serializers.Serializer):
    id = serializers.IntegerField(help_text="Answer with this.")
    match = serializers.CharField(help_text="The same in all the turns of one seat in one match.")
    game_name = serializers.CharField()
    game = serializers.JSONField(help_text="The rule set, as `games.start` takes it.")
    rules = serializers.CharField(help_text="In words.")
    seat = serializers.IntegerField(help_text="From 0.")
    seed = serializers.IntegerField(help_text="For the player's own random choices. Chance does not follow from it.")
    seconds = serializers.FloatField(help_text="For this move, by the clock, after those of the turns before it.")
    board = serializers.CharField(help_text="As text.")
    view = serializers.JSONField(help_text="What is on the table, as data.")
    moves = serializers.ListField(child=serializers.CharField(), help_text="The legal moves.")
    history = serializers.ListField(child=serializers.CharField(), help_text="The moves so far, chance included.")
    own_moves = serializers.ListField(child=serializers.IntegerField(), help_text="This seat's places in `history`.")
    opening = serializers.IntegerField(help_text="So many moves at the start of `history` were made for the players.")


class Turns(serializers.Serializer):
    turns = Turn(many=True)


class Answer(serializers.Serializer):
    id = serializers.IntegerField(min_value=0, max_value=2**63 - 1, help_text="The turn's.")
    move = serializers.CharField(required=False, allow_blank=True, max_length=100, help_text="An illegal one forfeits.")
    seconds = serializers.FloatField(
        default=0, min_value=0, max_value=2 * MOST_REMOTE_MOVE_TIME, help_text="How long it thought, for the record."
    )
    forfeit = serializers.ChoiceField(
        CAUSES, required=False, help_text="In place of a move: why it gives the match up."
    )
    reason = serializers.CharField(default="It gave up.", allow_blank=True, max_length=200, help_text="It is public.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("move" in attrs) == ("forfeit" in attrs):
            raise serializers.ValidationError("Give either a move or a forfeit.")
        return attrs


class Answers(serializers.Serializer):
    answers = Answer(many=True, max_length=turns.MOST_TURNS)  # type: ignore[call-arg]


class Taken(serializers.Serializer):
    taken = serializers.ListField(
        child=serializers.IntegerField(), help_text="The ids of the turns that still waited. The rest are ignored."
    )


def _remote_player(name: str) -> Player:
    player = named_or_404(Player, name)
    return found(player if player.is_remote else None, "remote player")


def _own_player(request: Request, name: str) -> Player:
    player = _remote_player(name)
    if player.owner_id != user(request).pk:
        raise PermissionDenied(f"Only the owner of {player} can play for it.")
    return player


class RemotePlayers(APIView):
    @extend_schema(summary="Connect a remote player", request=Greeting, responses=RemotePlayer)
    def post(self, request: Request) -> Response:
        asked = given(Greeting, request.data)
        account = user(request)
        contest = access.contest_named(account, asked["contest"]) if asked["contest"] else None
        with transaction.atomic():
            player = turns.connect(asked["name"], account, asked["move_time"], asked["at_once"], contest is not None)
            if contest:
                handing_in.hand_in_remote(contest, account, player, arrivals.arrival_of(request))
        return Response(RemotePlayer(player).data)


class OneRemotePlayer(APIView):
    @extend_schema(summary="Whether it is connected", responses=RemotePlayer)
    def get(self, request: Request, name: str) -> Response:
        return Response(RemotePlayer(_remote_player(name)).data)


class RemoteTurns(APIView):
    permission_classes = [permissions.IsAuthenticated]

    @extend_schema(summary="All the turns that wait for it", parameters=[Patience], responses=Turns)
    def get(self, request: Request, name: str) -> Response:
        player = _own_player(request, name)
        seconds = holding.seconds_left(request, given(Patience, request.query_params)["wait"])
        waiting = turns.fetch(player)
        response = Response({"turns": waiting})
        if seconds > 0 and not waiting:
            holding.hold(request, response, holding.Awaited(turns.players_with_turns, player.pk, seconds))
        return response


class RemoteAnswers(APIView):
    @extend_schema(summary="Answer turns; or, with none, show that it is here", request=Answers, responses=Taken)
    def post(self, request: Request, name: str) -> Response:
        player = _own_player(request, name)
        answers = {each["id"]: _answer(each) for each in reversed(given(Answers, request.data)["answers"])}
        return Response({"taken": turns.answer(player, answers)})


def _answer(sent: dict[str, Any]) -> turns.Answer:
    if "move" in sent:
        return turns.Answer(printable(sent["move"]), sent["seconds"])
    return turns.Answer(cause=sent["forfeit"], reason=printable(sent["reason"]))
