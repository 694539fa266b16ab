"""Understand a download, which stores and runs nothing; and then enter what was understood."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from common.errors import Refusal
from common.names import printable
from players.agents import archives, finding
from players.agents.finding import Found
from tournaments.contests import entries, lifecycle, students
from tournaments.contests.class_lists import ClassList
from tournaments.contests.downloads import items, layouts
from tournaments.contests.downloads.matching import Register
from tournaments.models import Contest, Entry, Student

SEVERAL = "Its members handed in different files, so the agents of all of them play."


@dataclass
class Understood:
    """The hand-in of one student or team."""

    students: list[Student]
    names: list[str]
    origin: str  # what the download calls it
    late: bool
    note: str
    files: list[str] = field(default_factory=list)
    agents: list[Found] = field(default_factory=list)
    problem: str = ""  # why it has no agent


@dataclass
class Reading:
    contest: Contest
    platforms: list[str]
    everyone: list[Student]  # as they will be saved
    replaced: list[Student]  # see `Register`
    hand_ins: list[Understood]
    missing: list[str]  # the names of students who have no hand-in in it
    passed_over: list[str]
    warnings: list[str]

    def summary(self) -> dict[str, Any]:
        """As plain data, for a page or a command to show."""
        hand_ins = [
            {
                "students": each.names,
                "team": each.students[0].team or None,
                "origin": each.origin,
                "late": each.late,
                "files": each.files,
                "agents": [{"name": printable(agent.name), "bytes": agent.size} for agent in each.agents],
                "problem": self._problem(each) or None,
                "note": each.note or None,
            }
            for each in self.hand_ins
        ]
        rest = {"missing": self.missing, "passed_over": self.passed_over, "warnings": self.warnings}
        return {"platforms": self.platforms, "hand_ins": hand_ins} | rest

    def _problem(self, hand_in: Understood) -> str:
        smallest = min((agent.size for agent in hand_in.agents), default=0)
        return hand_in.problem or entries.over_the_cap(self.contest, smallest)


def understand(contest: Contest, top: list[items.Item], class_lists: Sequence[ClassList] = ()) -> Reading:
    grouping = layouts.group(top)
    if not grouping.hand_ins:
        raise Refusal("The download has no hand-ins.")
    students.check_room(len(grouping.hand_ins))
    everyone = students.with_lists(contest, class_lists)
    register = Register(contest, everyone, students.names(contest) if contest.pk else {})
    by_owner: dict[int, Understood] = {}
    unpacked = 0
    for hand_in, owners in zip(grouping.hand_ins, register.match(grouping.hand_ins), strict=True):
        names = [register.name_of(student) or hand_in.name for student in owners.students]
        understood = Understood(owners.students, names, hand_in.name, hand_in.late, owners.note)
        unpacked += _read(hand_in, understood)
        archives.check_unpacked_size(unpacked, items.LIMITS)
        first = by_owner.setdefault(id(owners.students[0]), understood)
        if first is not understood:
            _merge(first, understood)
    students.check_room(len(register.everyone))
    latest = entries.latest_by_student(contest) if contest.pk else {}
    for each in by_owner.values():
        if (last := latest.get(each.students[0].pk)) and not _is_unchanged(each, last):
            each.note = f"{each.note} It takes the place of hand-in {last[0].number}.".strip()
    present = {id(student) for each in by_owner.values() for student in each.students}
    return Reading(
        contest,
        platforms=sorted({each.platform for each in grouping.hand_ins} - {layouts.PLAIN}),
        everyone=register.everyone,
        replaced=register.replaced,
        hand_ins=[*by_owner.values()],
        missing=[register.name_of(student) or "No name" for student in register.everyone if id(student) not in present],
        passed_over=grouping.passed_over,
        warnings=[warning for each in class_lists for warning in each.warnings],
    )


def _read(hand_in: layouts.HandIn, understood: Understood) -> int:
    """Fill in its files and agents, and return how many bytes those take."""
    size = 0
    try:
        files = hand_in.files()
        size = sum(map(len, files.values()))
        understood.files = [*map(printable, files)]
        understood.agents = finding.agents_in(files)
    except Refusal as refusal:
        understood.problem = str(refusal)
    return max([size, *(agent.size for agent in understood.agents)])


def _merge(first: Understood, other: Understood) -> None:
    """A team's members may each have handed in, and mostly the same files."""
    known = {agent.bundle.digest for agent in first.agents}
    new = [agent for agent in other.agents if agent.bundle.digest not in known]
    if new and first.agents:
        first.note = SEVERAL
        taken = Counter(agent.name for agent in first.agents)
        new = [agent._replace(name=f"{other.origin}/{agent.name}") if taken[agent.name] else agent for agent in new]
    first.agents += new
    first.files = [*dict.fromkeys(first.files + other.files)]
    first.late |= other.late
    if len(first.agents) > finding.MOST_AGENTS:
        first.agents = []
        first.problem = f"Between them, its members handed in more than {finding.MOST_AGENTS} agents."
    elif first.agents:
        first.problem = ""


@transaction.atomic
def enter(reading: Reading, uploaded: bool) -> None:
    """A hand-in that is the same as the last keeps its matches, so a later download plays only what is new."""
    contest = reading.contest
    if Contest.objects.select_for_update().filter(pk=contest.pk).exclude(state=Contest.State.RUNNING).first() is None:
        raise Refusal("The final is being played. Enter the download once it is over.")
    for student in reading.replaced:
        lifecycle.remove_student(contest, student.pk)
    try:
        for student in reading.everyone:
            student.save()
    except IntegrityError:
        raise Refusal("Somebody joined the contest just now. Nothing was stored; try again.") from None
    latest = entries.latest_by_student(contest)
    now = timezone.now()
    for hand_in in reading.hand_ins:
        if _is_unchanged(hand_in, latest.get(hand_in.students[0].pk, [])):
            continue
        made = [entries.for_agent(contest, agent, hand_in.origin, uploaded) for agent in hand_in.agents]
        made = made or [entries.refused(Entry(), hand_in.problem)]
        for entry in made:
            entry.late = hand_in.late
        entries.enter(hand_in.students[0], made, now)


def _is_unchanged(hand_in: Understood, last: list[Entry]) -> bool:
    before = sorted(entry.agent_version.digest if entry.agent_version else entry.problem for entry in last)
    return before == (sorted(agent.bundle.digest for agent in hand_in.agents) or [hand_in.problem])
