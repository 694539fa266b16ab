"""Games and their leaderboards."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common import jobs
from common.web import named_or_404
from curriculum.storage import removal
from games.models import RuleSet, save_rule_set
from games.rule_files import described
from players.accounts.access import own_game
from redscience.api.base import Paged, given, user
from tournaments.record import standings
from tournaments.report import models, reports


class NewGame(serializers.Serializer):
    name = serializers.CharField()
    family = serializers.CharField(default="line")
    rules = serializers.DictField(help_text="A rule set's record. A field that is left out is as in Tic-Tac-Toe.")


class Game(NewGame):
    players = serializers.IntegerField()
    words = serializers.ListField(child=serializers.CharField(), help_text="The rules, in sentences.")


class Leader(serializers.Serializer):
    remote = serializers.BooleanField(source="player.is_remote")
    player = serializers.CharField()
    augmentation = serializers.CharField()
    rating = serializers.FloatField()
    mu = serializers.FloatField()
    sigma = serializers.FloatField()
    played = serializers.IntegerField()


class Report(serializers.Serializer):
    finished = serializers.BooleanField(help_text="Until it is, the figures are left out.")
    failure = serializers.CharField(allow_blank=True, help_text="Why it stopped, if it did. Post again to go on.")
    first_seat = serializers.FloatField(required=False, help_text="Its score at the highest skill.")
    draws = serializers.FloatField(required=False)
    moves_a_match = serializers.FloatField(required=False)
    choices = serializers.FloatField(required=False, help_text="Legal moves a turn.")
    depth = serializers.IntegerField(required=False, help_text="The gains of each doubling of a search, in Elo.")
    solved = serializers.CharField(required=False, allow_null=True, help_text="first, second or draw.")
    words = serializers.ListField(child=serializers.CharField(), required=False)
    to_try = serializers.ListField(child=serializers.CharField(), required=False)
    intervals = serializers.DictField(child=serializers.ListField(child=serializers.FloatField()), required=False)
    simulations = serializers.IntegerField(required=False, help_text="The highest skill, as simulations a move.")
    seed = serializers.IntegerField(required=False)


class Games(Paged):
    @extend_schema(summary="List the games", responses=Game(many=True))
    def get(self, request: Request) -> Response:
        return self.paged(RuleSet.objects.order_by("pk"), described)

    @extend_schema(summary="Save a new game", request=NewGame, responses={201: Game})
    def post(self, request: Request) -> Response:
        new = given(NewGame, request.data)
        return Response(described(save_rule_set(new["name"], new["family"], new["rules"], user(request))), 201)


class OneGame(APIView):
    @extend_schema(summary="A game's rules", responses=Game)
    def get(self, request: Request, name: str) -> Response:
        return Response(described(named_or_404(RuleSet, name)))

    @extend_schema(summary="Delete a game that nothing depends on", responses={204: None})
    def delete(self, request: Request, name: str) -> Response:
        removal.delete_game(own_game(user(request), name))
        return Response(status=204)


class GameReport(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(summary="A game's report, once it has been asked for", responses=Report)
    def get(self, request: Request, name: str) -> Response:
        if not (report := reports.find(named_or_404(RuleSet, name).rules)):
            raise NotFound("Nobody has asked for a report on this game. Post to this address to ask.")
        return Response(_report(report))

    @extend_schema(summary="Ask for a game's report", request=None, responses={200: Report, 202: Report})
    def post(self, request: Request, name: str) -> Response:
        report = reports.request(named_or_404(RuleSet, name).rules, user(request))
        return Response(_report(report), 200 if report.finished else 202)


def _report(report: models.Report) -> dict[str, Any]:
    state = {"finished": report.finished, "failure": jobs.failure(report.work)}
    return state | (reports.described(report) if report.finished else {})


class Leaderboard(Paged):
    @extend_schema(summary="A game's ratings, best first", responses=Leader(many=True))
    def get(self, request: Request, name: str) -> Response:
        return self.paged(standings.leaders(named_or_404(RuleSet, name)), lambda standing: Leader(standing).data)
