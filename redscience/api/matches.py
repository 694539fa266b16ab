"""The record: finished matches and their moves."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.models import RuleSet
from players.ai.labels import LABELS, NO_LABEL
from players.models import Player
from redscience.api.base import Cursors, Paged, found, given
from tournaments import models
from tournaments.record.results import SEATS


class MatchFilter(serializers.Serializer):
    game = serializers.CharField(required=False)
    player = serializers.CharField(required=False)
    tournament = serializers.IntegerField(required=False)


class Seat(serializers.Serializer):
    player = serializers.CharField(source="standing.player", allow_null=True, help_text="Null for a guest.")
    adviser = serializers.CharField(allow_null=True)
    outcome = serializers.CharField(source="outcome_name")
    rating, rating_after = serializers.FloatField(), serializers.FloatField()
    version = serializers.IntegerField(allow_null=True, help_text="An agent's.")


class Match(serializers.Serializer):
    id = serializers.IntegerField()
    game = serializers.CharField()
    tournament = serializers.IntegerField(source="set.tournament_id", allow_null=True)
    played = serializers.DateTimeField()
    ending = serializers.CharField()
    reason = serializers.CharField(allow_null=True, help_text="Why an agent forfeited it.")
    length = serializers.IntegerField()
    seats = Seat(many=True, help_text="In the order of play.")


class WholeMatch(Match):
    scores = serializers.ListField(
        child=serializers.IntegerField(), allow_null=True, help_text="Final points, by seat."
    )
    view = serializers.JSONField(help_text="The table at the end.")


class Move(serializers.Serializer):
    move = serializers.CharField()
    seat = serializers.IntegerField(allow_null=True, help_text="From 1; null for chance.")
    seconds = serializers.FloatField()
    predicted = serializers.CharField(allow_null=True, help_text="The outcome that an AI foresaw.")


class Moves(serializers.Serializer):
    moves = Move(many=True)


def _matches() -> QuerySet[models.Match]:
    return models.Match.objects.select_related("game", "set").prefetch_related(SEATS).defer("moves")


class Matches(Paged):
    pagination_class = Cursors

    @extend_schema(summary="List matches, newest first", parameters=[MatchFilter], responses=Match(many=True))
    def get(self, request: Request) -> Response:
        rows = _matches()
        wanted = given(MatchFilter, request.query_params)
        if "game" in wanted:
            rows = rows.filter(game=RuleSet.named(wanted["game"]))
        if "player" in wanted:
            own = models.Seat.objects.filter(standing__player=Player.named(wanted["player"]))
            rows = rows.filter(pk__in=own.values("match"))
        if "tournament" in wanted:
            rows = rows.filter(
                set__tournament=found(models.Tournament.objects.filter(pk=wanted["tournament"]).first(), "tournament")
            )
        return self.paged(rows, lambda match: Match(match).data)


class OneMatch(APIView):
    @extend_schema(summary="A finished match", responses=WholeMatch)
    def get(self, request: Request, id: int) -> Response:
        from games.position import Position  # these load the engine, which most requests do without
        from players.policies.moves import unpack

        match = found(_matches().filter(pk=id).first(), "match")
        end = Position.start(match.game.engine).after(unpack(match.moves)["move"])
        return Response({**Match(match).data, "scores": end.scores, "view": end.view})


class MatchMoves(APIView):
    @extend_schema(summary="Its moves", responses=Moves)
    def get(self, request: Request, id: int) -> Response:
        from players.policies.moves import unpack  # loads NumPy, which most requests do without

        match = found(models.Match.objects.filter(pk=id).first(), "match")
        moves = [
            {"move": match.game.engine.move_text(move), "seat": seat + 1 or None, "seconds": seconds}
            | {"predicted": None if label == NO_LABEL else LABELS[label]}
            for move, seat, label, _, seconds in unpack(match.moves).tolist()
        ]
        return Response({"moves": moves})
