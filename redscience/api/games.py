"""Games and their leaderboards."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common.web import named_or_404
from curriculum.storage import removal
from games.models import RuleSet, save_rule_set
from games.rule_files import described
from players.accounts.access import own_game
from redscience.api.base import Paged, given, user
from tournaments.record import standings


class NewGame(serializers.Serializer):
    name = serializers.CharField()
    family = serializers.CharField(default="line")
    rules = serializers.DictField(help_text="A rule set's record. A field that is left out is as in Tic-Tac-Toe.")


class Game(NewGame):
    players = serializers.IntegerField()
    words = serializers.ListField(child=serializers.CharField(), help_text="The rules, in sentences.")


class Leader(serializers.Serializer):
    player = serializers.CharField()
    augmentation = serializers.CharField()
    rating = serializers.FloatField()
    mu = serializers.FloatField()
    sigma = serializers.FloatField()
    played = serializers.IntegerField()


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


class Leaderboard(Paged):
    @extend_schema(summary="A game's ratings, best first", responses=Leader(many=True))
    def get(self, request: Request, name: str) -> Response:
        return self.paged(standings.leaders(named_or_404(RuleSet, name)), lambda standing: Leader(standing).data)
