"""Uploaded agents: their versions and, for the owner, their logs."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common import jobs
from common.web import named_or_404
from players.accounts.access import check_manages
from players.agents import checking, versions
from players.models import AgentVersion, Player
from redscience.api.base import Paged, Trainers, found, given, user


class AgentUpload(serializers.Serializer):
    name = serializers.CharField(help_text="If it is that of one of your agents, this is a new version.")
    file = serializers.FileField(allow_empty_file=True)


class Version(serializers.Serializer):
    name = serializers.CharField(source="player.name")
    number = serializers.IntegerField()
    created = serializers.DateTimeField()


class OwnVersion(Version):
    origin = serializers.CharField(help_text="The name of its file.")
    checking = serializers.BooleanField(help_text="Whether a worker has yet to try if it loads.")
    problem = serializers.CharField(allow_null=True, help_text="Why it does not load.")
    log = serializers.CharField(help_text="The end of what it has printed, and why it forfeited.")


def _agent(name: str) -> Player:
    player = named_or_404(Player, name)
    return found(player if player.is_agent else None, "agent")


def _for_its_owner(version: AgentVersion) -> dict[str, Any]:
    return Version(version).data | {
        "origin": version.origin,
        "checking": jobs.is_going(checking.work(version)),
        "problem": checking.load_problem(version) or None,
        "log": versions.log_of(version),
    }


class Agents(APIView):
    permission_classes = [Trainers]
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(summary="Upload an agent, or a new version", request=AgentUpload, responses={201: OwnVersion})
    def post(self, request: Request) -> Response:
        sent = given(AgentUpload, request.data)
        bundle = versions.read_upload(sent["file"], user(request))
        return Response(_for_its_owner(checking.upload(sent["name"], bundle, sent["file"].name, user(request))), 201)


class AgentVersions(Paged):
    @extend_schema(summary="An agent's versions, newest first", responses=Version(many=True))
    def get(self, request: Request, name: str) -> Response:
        return self.paged(_agent(name).agent_versions.order_by("-number"), lambda version: Version(version).data)


class OneAgentVersion(APIView):
    permission_classes = [Trainers]

    @extend_schema(summary="Whether a version loads, and its log", responses=OwnVersion)
    def get(self, request: Request, name: str, number: int) -> Response:
        agent = _agent(name)
        check_manages(request, agent.owner_id, agent)
        return Response(_for_its_owner(found(agent.agent_versions.filter(number=number).first(), "version")))
