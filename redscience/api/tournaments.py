"""Tournaments: planning, starting and aborting them, and their results."""

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from curriculum.storage import removal
from games.outcomes import MAX_PLAYERS
from players.accounts.access import check_manages, may_see_seed
from players.policies.forfeits import MOVE_TIME
from redscience.api.base import Paged, Trainers, TrainersWrite, found, given, user
from tournaments.models import Tournament
from tournaments.record.results import results
from tournaments.running import lifecycle, planning, progress


class SetPlan(serializers.Serializer):
    game = serializers.CharField()
    players = serializers.ListField(child=serializers.CharField(), max_length=MAX_PLAYERS)
    matches = serializers.IntegerField()
    opening = serializers.IntegerField(default=0, help_text="Each match opens with up to this many random moves.")
    move_time = serializers.FloatField(
        default=MOVE_TIME,
        help_text="An agent's seconds for a move: of processor time or, if it is remote, by the clock.",
    )


class Start(serializers.Serializer):
    seed = serializers.IntegerField(default=None, allow_null=True)


class Plan(Start):
    name = serializers.CharField()
    sets = SetPlan(many=True, max_length=planning.MAX_SETS)  # type: ignore[call-arg]
    start = serializers.BooleanField(default=False, help_text="Hand it to the workers at once.")


class ListedTournament(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    state = serializers.CharField()
    owner = serializers.CharField(source="owner.player", allow_null=True)
    archived = serializers.BooleanField()


class Counts(serializers.Serializer):
    wins, draws, losses = (serializers.IntegerField() for _ in range(3))
    score = serializers.FloatField(allow_null=True)
    intervals = serializers.DictField(child=serializers.ListField(child=serializers.FloatField()), help_text="95%.")


class PlayerResults(Counts):
    name = serializers.CharField()
    remote = serializers.BooleanField()
    by_seat = Counts(many=True)
    forfeits = serializers.DictField(child=serializers.IntegerField(), help_text="By cause: time, illegal and crash.")
    forfeit_reason = serializers.CharField(allow_null=True, help_text="Of the first.")
    cut_short = serializers.IntegerField(help_text="Its moves whose search ran out of work.")


class SetResults(serializers.Serializer):
    game = serializers.CharField()
    planned, matches, opening = (serializers.IntegerField() for _ in range(3))
    move_time = serializers.FloatField()
    rated = serializers.BooleanField()
    moves_a_match = serializers.FloatField(allow_null=True)
    seconds = serializers.FloatField()
    distinct = serializers.IntegerField(allow_null=True)
    advice = serializers.CharField(allow_null=True)
    players = PlayerResults(many=True)


class Results(serializers.Serializer):
    id, planned, matches, moves = (serializers.IntegerField() for _ in range(4))
    played = serializers.IntegerField(help_text="The matches, and those that wait to be recorded with their wave.")
    name, type = serializers.CharField(), serializers.CharField()
    state = serializers.ChoiceField(Tournament.State.values)
    seed = serializers.IntegerField(allow_null=True, help_text="Until it is over, only its owner is told.")
    paused = serializers.CharField(allow_null=True, help_text="Which remote player it waits for, and until when.")
    failure = serializers.CharField(allow_null=True)
    seconds = serializers.FloatField()
    sets = SetResults(many=True)


def _tournament(pk: int) -> Tournament:
    return found(Tournament.objects.filter(pk=pk).first(), "tournament")


def _results(request: Request, pk: int, status: int = 200) -> Response:
    tournament = _tournament(pk)
    shown = {"id": pk, **results(tournament), "paused": progress.pause(tournament) or None}
    if not may_see_seed(request, tournament.owner_id, tournament.over):
        shown["seed"] = None
    return Response(shown, status)


class Tournaments(Paged):
    permission_classes = [TrainersWrite]

    @extend_schema(summary="List the tournaments, newest first", responses=ListedTournament(many=True))
    def get(self, request: Request) -> Response:
        rows = Tournament.objects.select_related("owner__player").order_by("-pk")
        return self.paged(rows, lambda each: ListedTournament(each).data)

    @extend_schema(summary="Plan a tournament", request=Plan, responses={201: Results})
    def post(self, request: Request) -> Response:
        plan = given(Plan, request.data)
        names = planning.Names()
        sets = [names.set_plan(**each) for each in plan["sets"]]
        with transaction.atomic():
            tournament = planning.create(plan["name"], sets, user(request))
            if plan["start"]:
                lifecycle.start(tournament, plan["seed"], user(request))
        return _results(request, tournament.pk, 201)


class OneTournament(APIView):
    permission_classes = [TrainersWrite]

    @extend_schema(summary="Its state and results", responses=Results)
    def get(self, request: Request, id: int) -> Response:
        return _results(request, id)

    @extend_schema(summary="Delete one that nothing depends on, with its matches", responses={204: None, 202: None})
    def delete(self, request: Request, id: int) -> Response:
        tournament = _tournament(id)
        check_manages(request, tournament.owner_id, tournament)
        return Response(status=204 if removal.delete_tournament(tournament) else 202)


class StartTournament(APIView):
    permission_classes = [Trainers]

    @extend_schema(summary="Hand it to the workers", request=Start, responses={202: Results})
    def post(self, request: Request, id: int) -> Response:
        tournament = _tournament(id)
        if not lifecycle.may_start(tournament, user(request)):
            check_manages(request, tournament.owner_id, tournament)
        lifecycle.start(tournament, given(Start, request.data)["seed"], user(request))
        return _results(request, id, 202)


class AbortTournament(APIView):
    permission_classes = [Trainers]

    @extend_schema(summary="Stop it, and keep its matches", request=None, responses=Results)
    def post(self, request: Request, id: int) -> Response:
        tournament = _tournament(id)
        check_manages(request, tournament.owner_id, tournament)
        lifecycle.abort(tournament)
        return _results(request, id)
