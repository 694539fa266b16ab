"""Storing and deleting a contest's entries. A hand-in has one for each of its agents, all with one number."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from django.db.models import Max, QuerySet

from common import jobs
from common.names import printable
from players.agents import versions
from players.agents.finding import Found
from players.models import AgentVersion
from tournaments.contests import students
from tournaments.models import Contest, ContestMatch, Entry, Student
from tournaments.models.contests import FINAL, PRACTICE

KEPT = 5  # hand-ins of each student or team, besides the one in the last final


def latest_by_student(contest: Contest) -> dict[int, list[Entry]]:
    """The entries of the hand-in that counts for each student: their last, or their team's."""
    teams = students.teams(contest)
    by_hand_in = defaultdict(list)
    last = {}
    for entry in contest.entries.filter(student__in=teams).defer("practice", "final"):
        hand_in = entry.student_id, entry.number
        by_hand_in[hand_in].append(entry)
        last[teams[entry.student_id or 0]] = hand_in
    return {student: by_hand_in[hand_in] for team, hand_in in last.items() for student in team}


def latest(contest: Contest) -> QuerySet[Entry]:
    return contest.entries.filter(pk__in={each.pk for found in latest_by_student(contest).values() for each in found})


def of_team(student: Student) -> QuerySet[Entry]:
    return Entry.objects.filter(student__in=students.teammates(student))


def over_the_cap(contest: Contest, size: int) -> str:
    """Why an agent of this size cannot play; empty if it can."""
    if contest.max_bytes is None or size <= contest.max_bytes:
        return ""
    return f"Its files have {size:,} bytes, and this contest allows {contest.max_bytes:,}."


def for_agent(contest: Contest, agent: Found, origin: str, uploaded: bool) -> Entry:
    """Store an agent's files, and return its entry, unsaved."""
    entry = Entry(agent=printable(agent.name), size=agent.size)
    entry.pinned = versions.store(agent.bundle, origin, uploaded)
    return refused(entry, problem) if (problem := over_the_cap(contest, agent.size)) else entry


def refused(entry: Entry, problem: str) -> Entry:
    entry.loads = False
    entry.problem = problem
    entry.practice = None
    return entry


def enter(student: Student, hand_in: Sequence[Entry], arrived: datetime) -> None:
    """Save a hand-in, which takes the place of the earlier ones of its student and their team."""
    number = (of_team(student).aggregate(last=Max("number"))["last"] or 0) + 1
    earlier = of_team(student).filter(in_final=False)
    jobs.cancel(PRACTICE, list(earlier.values_list("pk", flat=True)))
    earlier.update(practice=None)
    delete(earlier.filter(number__lte=number - KEPT))
    for entry in hand_in:
        entry.contest = student.contest
        entry.student = student
        entry.number = number
        entry.created = arrived
        entry.save()
        if entry.practice is not None:
            jobs.request(jobs.Work(PRACTICE, entry.pk))


def delete(doomed: QuerySet[Entry]) -> None:
    """Delete entries, with their jobs, matches and files."""
    ids = list(doomed.values_list("pk", flat=True))
    files = list(doomed.filter(player=None).exclude(agent_version=None).values_list("agent_version", flat=True))
    for kind in (PRACTICE, FINAL):
        jobs.cancel(kind, ids)
    ContestMatch.objects.filter(entry__in=ids).delete()
    Entry.objects.filter(pk__in=ids).delete()
    AgentVersion.objects.filter(pk__in=files).delete()
