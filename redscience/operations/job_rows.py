"""The jobs as an Admin sees them: one row for each thing that someone asked for, in plain words."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Value, When

from common import jobs
from common.models import Job
from players.models import Account

_STATES = ("failed", "running", "queued", "waiting")  # in the order of the list
_FAILED, _RUNNING, _QUEUED, _WAITING = range(len(_STATES))
_TITLES = {  # for the kinds whose stored names do not say enough
    "audition": "Finding a game's best judge",
    "check-agent": "Trying a new agent",
    "compare": "Comparison",
    "contest": "Final of a contest",
    "delete-ai": "Deleting an AI",
    "delete-tournament": "Deleting a tournament",
    "experiment": "Training in the lab",
    "feedback": "Finding a hand-in's mistakes",
    "learn-from-play": "Learning from play",
    "move": "An agent's move",
    "practice": "Practice for a contest",
    "ready-made": "Making opponents for visitors",
    "reclaim": "Freeing disk space",
    "report": "Report on a game",
    "review": "Review of a match",
    "strength": "Measuring strength",
    "tune": "Tuning an AI's settings",
    "verify": "Looking for a way to beat a player",
}


def listed() -> QuerySet[Job]:
    """A job that shares out parts stands for them: it is running while any of them is, and queued while they are."""
    is_part = Q(kind__in=[key for key, kind in jobs.KINDS.items() if kind.part_of])
    awaited = Job.objects.filter(awaited_by=OuterRef("pk"))
    state = Case(
        When(failure__gt="", then=Value(_FAILED)),
        When(jobs.LEASED | Exists(awaited.filter(is_part, jobs.LEASED)), then=Value(_RUNNING)),
        When(Exists(awaited.exclude(is_part)), then=Value(_WAITING)),
        default=Value(_QUEUED),
    )
    return Job.objects.exclude(is_part).annotate(state=state).order_by("state", "priority", "pk")


def describe(rows: Sequence[Any]) -> None:
    """Give each job a title, its state in words, its subject's name and its owner's."""
    subjects = defaultdict(list)
    for job in rows:
        subjects[job.kind].append(job.subject)
    names = {key: kind.about.values(subjects[key], kind.about.name) for key, kind in jobs.KINDS.items() if kind.about}
    owners = dict(Account.objects.filter(pk__in=[job.owner for job in rows]).values_list("pk", "player__name"))
    for job in rows:
        kind = jobs.KINDS[job.kind].part_of or job.kind
        job.title = _TITLES.get(kind, kind.capitalize())
        job.words = "cancelled" if job.cancelled else _STATES[getattr(job, "state", _RUNNING)]
        job.name = names.get(job.kind, {}).get(job.subject)
        job.owner_name = owners.get(job.owner)
