"""Contests: making and joining one, handing in, the final and the standings. Each is private to its class."""

from typing import Any

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, permissions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common.errors import Refusal
from common.web import arrivals
from common.web.links import link_to_share
from games.models import RuleSet
from players.agents import versions
from players.models import RANDOM, Player
from players.policies.forfeits import MOVE_TIME
from redscience.api.base import Paged, TrainersWrite, found, given, user
from tournaments import models
from tournaments.contests import access, entries, handing_in, lifecycle, showing, standings, students
from tournaments.contests.class_lists import ClassList, read_class_list


class ContestSettings(serializers.Serializer):
    name = serializers.CharField()
    game = serializers.CharField()
    deadline = serializers.DateTimeField(help_text="In UTC, unless it names its offset.")
    takes = serializers.ChoiceField(models.Contest.Takes.values, default=models.Contest.Takes.AGENTS.value)
    move_time = serializers.FloatField(default=MOVE_TIME, help_text="An agent's seconds of processor time for a move.")
    remote_move_time = serializers.FloatField(
        default=None, allow_null=True, help_text="A remote agent's, by the clock. With null, none may enter."
    )
    matches = serializers.IntegerField(default=lifecycle.MATCHES, help_text="Against each opponent.")
    opening = serializers.IntegerField(default=lifecycle.OPENING)
    max_bytes = serializers.IntegerField(default=None, allow_null=True)
    points = serializers.FloatField(default=None, allow_null=True, help_text="The gradebook's maximum.")
    publish_names = serializers.BooleanField(default=False)


class NewContest(ContestSettings):
    references = serializers.ListField(
        child=serializers.CharField(), default=[RANDOM], max_length=lifecycle.MAX_REFERENCES
    )
    class_list = serializers.CharField(default="", allow_blank=True, help_text="As CSV. With none, it gets a link.")


class ContestChanges(ContestSettings):
    """Its game, reference bots and cap on bytes are fixed, since students work to them."""

    game = None  # type: ignore[assignment]
    max_bytes = None  # type: ignore[assignment]
    class_list = serializers.CharField(help_text="As CSV. Its students are added to the class.")


class ListedContest(ContestSettings):
    id = serializers.IntegerField()
    state = serializers.CharField(help_text=f"One of {', '.join(models.Contest.State.values)}.")


class ContestStanding(serializers.Serializer):
    name = serializers.CharField(help_text="Another student's is empty, unless the contest publishes names.")
    own = serializers.BooleanField()
    remote = serializers.BooleanField()
    rank = serializers.IntegerField(allow_null=True)
    score = serializers.FloatField(allow_null=True)
    interval = serializers.ListField(child=serializers.FloatField(), help_text="95%.")
    exact = serializers.FloatField(allow_null=True)
    matches = serializers.IntegerField()
    against = serializers.DictField(child=serializers.FloatField(allow_null=True), help_text="By reference bot.")
    forfeits = serializers.DictField(child=serializers.IntegerField())
    forfeit_reason = serializers.CharField(allow_null=True)
    problem = serializers.CharField(allow_null=True)


class Contest(ListedContest):
    references = serializers.ListField(child=serializers.CharField())
    progress = serializers.CharField(allow_null=True, help_text="What the final is doing, or waiting for.")
    link = serializers.CharField(allow_null=True, help_text="By which students join. Only its owner is told.")
    standings = ContestStanding(many=True, allow_null=True, help_text="Of the last final to finish.")


class HandIn(serializers.Serializer):
    file = serializers.FileField(required=False, allow_empty_file=True, help_text="An agent.")
    ai = serializers.CharField(required=False, help_text="Or the name of one of your AIs.")


class Practice(serializers.Serializer):
    name = serializers.CharField(help_text="The reference bot's.")
    score = serializers.FloatField()
    wins, draws, losses = (serializers.IntegerField() for _ in range(3))


class Entry(serializers.Serializer):
    id = serializers.IntegerField()
    student = serializers.CharField()
    number = serializers.IntegerField(help_text="Of its hand-in.")
    created = serializers.DateTimeField()
    agent = serializers.CharField(allow_null=True, help_text="Its file or class; or the name of its player.")
    remote = serializers.BooleanField()
    loads = serializers.BooleanField(allow_null=True, help_text="Null until a worker has tried.")
    problem = serializers.CharField(allow_null=True)
    practice = Practice(many=True)
    log = serializers.CharField()


def _class_list(text: str) -> ClassList:
    return read_class_list(text) if text else ClassList()


def _described(request: Request, pk: int) -> dict[str, Any]:
    account = user(request)
    contest = access.contest_for(account, pk)
    step = showing.final_step(account, contest)
    final = contest.finals.last()
    rows = showing.final_context(account, final, students.find(contest, account))["standings"] if final else None
    link = None
    if contest.invitation and access.manages(account, contest):
        link = link_to_share(request, reverse("contest-join", args=[contest.invitation]))
    return ListedContest(contest).data | {
        "references": [bot.name for bot in contest.references()],
        "progress": step.doing if step else None,
        "link": link,
        "standings": None if rows is None else ContestStanding(rows, many=True).data,
    }


def _entry(entry: models.Entry, names: dict[int, str]) -> dict[str, Any]:
    return {
        "id": entry.pk,
        "student": names[entry.student_id or 0],
        "number": entry.number,
        "created": entry.created,
        "agent": entry.player.name if entry.player else entry.agent or None,
        "remote": entry.is_remote,
        "loads": entry.loads,
        "problem": entry.problem or None,
        "practice": standings.practice_table(entry),
        "log": versions.log_of(entry.agent_version) if entry.agent_version else "",
    }


class Contests(Paged):
    permission_classes = [permissions.IsAuthenticated, TrainersWrite]

    @extend_schema(summary="List your contests, newest first", responses=ListedContest(many=True))
    def get(self, request: Request) -> Response:
        return self.paged(access.visible_to(user(request)).order_by("-pk"), lambda each: ListedContest(each).data)

    @extend_schema(summary="Make a contest", request=NewContest, responses={201: Contest})
    def post(self, request: Request) -> Response:
        asked = given(NewContest, request.data)
        if asked["deadline"] <= timezone.now():
            raise Refusal("The deadline is in the past.")
        references = [*map(Player.named, asked.pop("references"))]
        class_list = _class_list(asked.pop("class_list"))
        contest = models.Contest(owner=user(request), game=RuleSet.named(asked.pop("game")), **asked)
        lifecycle.create_for_class(contest, references, class_list)
        return Response(_described(request, contest.pk), 201)


class OneContest(APIView):
    permission_classes = [permissions.IsAuthenticated]

    @extend_schema(summary="Its settings and standings", responses=Contest)
    def get(self, request: Request, id: int) -> Response:
        return Response(_described(request, id))

    @extend_schema(summary="Change its settings, or add students", request=ContestChanges, responses=Contest)
    @transaction.atomic
    def patch(self, request: Request, id: int) -> Response:
        contest = access.managed_contest(user(request), id)
        changes = given(ContestChanges, request.data, partial=True)
        class_list = _class_list(changes.pop("class_list", ""))
        deadline = changes.get("deadline", contest.deadline)
        if deadline != contest.deadline and deadline <= timezone.now():
            raise Refusal(f"The deadline is in the past. To stop hand-ins now, POST to contests/{id}/final/.")
        for setting, value in changes.items():
            setattr(contest, setting, value)
        lifecycle.change(contest)
        students.add(contest, class_list)
        return Response(_described(request, id))

    @extend_schema(summary="Delete it, with its hand-ins and grades", responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        lifecycle.delete(access.managed_contest(user(request), id))
        return Response(status=204)


class JoinContest(APIView):
    @extend_schema(summary="Join one, by the last part of its link", request=None, responses=Contest)
    def post(self, request: Request, invitation: str) -> Response:
        contest = found(access.invited_by(invitation), "contest")
        with transaction.atomic():
            if not students.find(contest, user(request)):
                students.join(contest, user(request), arrivals.arrival_of(request))
        return Response(_described(request, contest.pk))


class RunFinal(APIView):
    @extend_schema(summary="Run the final now", request=None, responses={202: Contest})
    def post(self, request: Request, id: int) -> Response:
        lifecycle.start_final(access.managed_contest(user(request), id))
        return Response(_described(request, id), 202)


class Entries(Paged):
    permission_classes = [permissions.IsAuthenticated]
    parser_classes = [parsers.JSONParser, parsers.MultiPartParser]

    @extend_schema(summary="Your hand-ins, newest first; for its owner, everyone's", responses=Entry(many=True))
    def get(self, request: Request, id: int) -> Response:
        account = user(request)
        contest = access.contest_for(account, id)
        rows = contest.entries.exclude(student=None)
        if not access.manages(account, contest):
            student = students.find(contest, account)
            rows = entries.of_team(student) if student else rows.none()
        names = students.names(contest)
        return self.paged(rows.select_related("player").order_by("-pk"), lambda entry: _entry(entry, names))

    @extend_schema(summary="Hand in a file or an AI", request=HandIn, responses={202: Entry})
    def post(self, request: Request, id: int) -> Response:
        account = user(request)
        arrived = arrivals.arrival_of(request)
        contest = access.contest_for(account, id)
        sent = given(HandIn, request.data)
        if ("file" in sent) == ("ai" in sent):
            raise Refusal("Hand in either a file or an AI.")
        if "file" in sent:
            handing_in.hand_in_file(contest, account, sent["file"], arrived)
        else:
            handing_in.hand_in_ai(contest, account, Player.named(sent["ai"]), arrived)
        last = contest.entries.filter(student__email=account.email).latest("pk")
        return Response(_entry(last, students.names(contest)), 202)
