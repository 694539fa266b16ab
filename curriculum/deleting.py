"""Tell which tournaments and AIs are being deleted, by the jobs that delete them."""

from typing import Any

from django.db.models import QuerySet

from common import jobs
from common.errors import Refusal
from common.models import Job
from players.models import Player
from tournaments.models import Tournament

DELETE_TOURNAMENT, DELETE_AI = "delete-tournament", "delete-ai"  # kinds of job


def work(doomed: Tournament | Player) -> jobs.Work:
    return jobs.Work(DELETE_AI if isinstance(doomed, Player) else DELETE_TOURNAMENT, doomed.pk)


def tournaments_going() -> QuerySet[Any]:
    """The ids of the tournaments that are being deleted."""
    return Job.objects.filter(kind=DELETE_TOURNAMENT).values("subject")


def check_kept(wanted: Tournament | Player) -> None:
    if jobs.find(work(wanted)):
        raise Refusal(f"{wanted} is being deleted.")
