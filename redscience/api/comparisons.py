"""Comparisons: whether one player is stronger than another."""

from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from curriculum import models
from curriculum.evaluation import comparisons
from games.models import RuleSet
from players.accounts.access import check_manages, may_see_seed
from players.models import Player
from redscience.api.base import Paged, Trainers, TrainersWrite, found, given, user
from tournaments.arithmetic import evidence


class Rivals(serializers.Serializer):
    game, a, b = (serializers.CharField() for _ in range(3))
    margin = serializers.FloatField(default=evidence.DEFAULT_MARGIN, help_text="The least that matters, in Elo.")
    seed = serializers.IntegerField(default=None, allow_null=True)


class Comparison(serializers.Serializer):
    id, matches = (serializers.IntegerField() for _ in range(2))
    seed = serializers.IntegerField(allow_null=True, help_text="Until it has ended, only its owner is told.")
    game, a, b = (serializers.CharField() for _ in range(3))
    state = serializers.CharField(help_text=f"One of {', '.join(comparisons.STATES)}.")
    failure, note = (serializers.CharField(allow_null=True) for _ in range(2))
    verdict = serializers.CharField(
        allow_null=True, help_text="Whether a is stronger, weaker or equal; null until clear."
    )
    score, elo, margin = (serializers.FloatField() for _ in range(3))
    interval = serializers.ListField(
        child=serializers.FloatField(), help_text=f"Of the score: {evidence.CONFIDENCE:.0%}, whenever it is read."
    )
    forfeits = serializers.ListField(child=serializers.IntegerField(), help_text="By a, and by b.")
    warnings = serializers.ListField(child=serializers.CharField(), help_text="What held either player back.")
    cut_short = serializers.ListField(child=serializers.IntegerField(), help_text="Moves whose search ran out of work.")
    openings = serializers.IntegerField(allow_null=True, help_text="How many there are to draw from.")


def _comparison(pk: int) -> models.Comparison:
    return found(models.Comparison.objects.filter(pk=pk).first(), "comparison")


def _shown(request: Request, rows: Sequence[models.Comparison]) -> list[dict[str, Any]]:
    return [
        each if may_see_seed(request, row.owner_id, row.ended) else each | {"seed": None}
        for row, each in zip(rows, comparisons.each_described(rows), strict=True)
    ]


class Comparisons(Paged):
    permission_classes = [TrainersWrite]

    @extend_schema(summary="List the comparisons, newest first", responses=Comparison(many=True))
    def get(self, request: Request) -> Response:
        paginator = self.pagination_class()
        rows = paginator.paginate_queryset(comparisons.newest_first(), request) or []
        return paginator.get_paginated_response(_shown(request, rows))

    @extend_schema(summary="Have the workers compare two players", request=Rivals, responses={202: Comparison})
    def post(self, request: Request) -> Response:
        asked = given(Rivals, request.data)
        rivals = RuleSet.named(asked["game"]), Player.named(asked["a"]), Player.named(asked["b"])
        comparison = comparisons.request(*rivals, asked["margin"], asked["seed"], user(request))
        return Response(comparisons.described(comparison.pk), 202)


class OneComparison(APIView):
    @extend_schema(summary="Its evidence so far, and its verdict", responses=Comparison)
    def get(self, request: Request, id: int) -> Response:
        return Response(_shown(request, [_comparison(id)])[0])


class StopComparison(APIView):
    permission_classes = [Trainers]

    @extend_schema(summary="Stop it, and keep its evidence", request=None, responses=Comparison)
    def post(self, request: Request, id: int) -> Response:
        comparison = _comparison(id)
        check_manages(request, comparison.owner_id, "this comparison")
        comparisons.stop(comparison)
        return Response(comparisons.described(id))
