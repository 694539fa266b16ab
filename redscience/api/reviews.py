"""Reviews, of a recorded match or of any moves."""

from typing import TYPE_CHECKING, Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common import jobs
from games.models import RuleSet
from players.accounts.access import account_of
from redscience.api.base import found, given
from redscience.api.policies import Analyses
from tournaments.models import Match
from tournaments.review import models

if TYPE_CHECKING:
    from tournaments.review.reviewing import Played


def _texts(about: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), help_text=about)


class MovesToReview(serializers.Serializer):
    game = serializers.CharField()
    moves = _texts("With what chance brought.")


class ReviewedMove(serializers.Serializer):
    number = serializers.IntegerField(help_text="Among the players' moves, from 1.")
    move = serializers.CharField()
    seat = serializers.IntegerField(help_text="From 1.")
    mark = serializers.CharField(allow_null=True, help_text="inaccuracy, mistake or blunder.")
    better = serializers.CharField(allow_null=True)
    loss = serializers.FloatField(help_text="Of the chance to win, from 0 to 1, with a draw as half.")
    proved = serializers.BooleanField(help_text="Whether the exact values of the position and the move are known.")
    chance = serializers.FloatField(help_text="The mover's, after the move.")
    punishment = _texts("The moves that should follow a marked one.")
    reasons = _texts("What the better move does.")
    faults = _texts("What is certainly wrong with this one.")


class Review(serializers.Serializer):
    finished = serializers.BooleanField(help_text="Until it is, the findings are left out.")
    failure = serializers.CharField(allow_blank=True, help_text="Why it stopped, if it did. Post again to go on.")
    headline = serializers.CharField(required=False)
    turning = serializers.IntegerField(required=False, allow_null=True, help_text="The move that decided the match.")
    moves = ReviewedMove(many=True, required=False)
    accuracy = serializers.ListField(child=serializers.FloatField(allow_null=True), required=False)
    luck = serializers.ListField(child=serializers.FloatField(), required=False, allow_null=True)
    judge = serializers.CharField(required=False, help_text="Who made the estimates.")
    advice = serializers.CharField(required=False, allow_null=True, help_text="How to get better estimates.")


class Reviews(APIView):
    permission_classes = [AllowAny]
    throttle_classes = [Analyses]

    @extend_schema(
        summary="Review some moves; post again until it is finished",
        request=MovesToReview,
        responses={200: Review, 202: Review},
    )
    def post(self, request: Request) -> Response:
        from tournaments.review.reviewing import Played  # loads the engine, which most requests do without

        asked = given(MovesToReview, request.data)
        return _asked_for(request, Played.typed(RuleSet.named(asked["game"]), asked["moves"]))


class MatchReview(APIView):
    permission_classes = [AllowAny]
    throttle_classes = [Analyses]

    @extend_schema(summary="Its review, once that has been asked for", responses=Review)
    def get(self, request: Request, id: int) -> Response:
        from tournaments.review import reviewing

        if not (review := reviewing.find(_played(id))):
            raise NotFound("Nobody has asked for a review of this match. Post to this address to ask.")
        return Response(_described(review))

    @extend_schema(summary="Ask for its review", request=None, responses={200: Review, 202: Review})
    def post(self, request: Request, id: int) -> Response:
        return _asked_for(request, _played(id))


def _played(match: int) -> "Played":
    from tournaments.review.reviewing import Played

    return Played.recorded(found(Match.objects.filter(pk=match).select_related("game").first(), "match"))


def _asked_for(request: Request, played: "Played") -> Response:
    from tournaments.review import reviewing

    review = reviewing.request(played, account_of(request))
    return Response(_described(review), 200 if review.findings else 202)


def _described(review: models.Review) -> dict[str, Any]:
    from tournaments.review import reviewing

    state = {"finished": bool(review.findings), "failure": jobs.failure(review.work)}
    return state | (reviewing.described(review) if review.findings else {})
