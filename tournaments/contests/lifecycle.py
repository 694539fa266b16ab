"""Making and changing a contest, starting its final, and deleting it."""

import contextlib
import math
import secrets
from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from common import jobs
from common.errors import Refusal
from common.names import checked_title
from common.progress import Step
from common.seeds import chosen_seed
from players import directory
from players.agents import archives
from players.models import Player
from players.policies.forfeits import MOST_MOVE_TIME, MOST_REMOTE_MOVE_TIME, MOST_SITE_MOVE_TIME, checked_move_time
from tournaments.contests import entries, pairings, students
from tournaments.contests.class_lists import ClassList
from tournaments.models import Contest, ContestMatch, Entry, Student
from tournaments.models.contests import CONTEST, FINAL
from tournaments.running.planning import MAX_OPENING

MATCHES = 10  # of each pair
OPENING = 2
MAX_MATCHES = 10_000
MAX_REFERENCES = 8
MOST_BYTES = archives.FOR_AN_AGENT.unpacked_bytes
MOST_POINTS = 10_000
State = Contest.State


@transaction.atomic
def create(contest: Contest, references: Sequence[Player]) -> None:
    """Check and save a new contest. Its reference bots are pinned as they are now."""
    if len(references := [*dict.fromkeys(references)]) > MAX_REFERENCES:
        raise Refusal(f"A contest has at most {MAX_REFERENCES} reference bots.")
    contest.seed = chosen_seed(contest.seed)
    _check_and_save(contest)
    for bot in references:
        directory.check_ready_for(bot, contest.game, by_worker=True)
        entry = Entry(contest=contest, player=bot, name=bot.name, loads=True, practice=None)
        entry.pinned = bot.kind.version(contest.game)
        entry.save()


@transaction.atomic
def create_for_class(contest: Contest, references: Sequence[Player], class_list: ClassList) -> None:
    """With nobody on the list, it gets a link to join it by."""
    create(contest, references)
    set_link(contest, working=not class_list.members)
    students.add(contest, class_list)


@transaction.atomic
def change(contest: Contest) -> None:
    """Save changed settings. A deadline that is moved to the future opens the contest again."""
    now = _locked(contest.pk)
    if now.state == State.RUNNING:
        raise Refusal("The final is being played. Change the contest once it is over.")
    contest.state = State.OPEN if contest.deadline > timezone.now() else now.state
    contest.frozen = now.frozen
    contest.invitation = now.invitation
    _check_and_save(contest)
    played = ContestMatch.objects.filter(entry__contest=contest, final=True)
    if (contest.move_time, contest.opening) != (now.move_time, now.opening):  # the next final cannot count them
        played.delete()
    elif contest.remote_move_time != now.remote_move_time:
        played.filter(Q(entry__player__type=Player.Type.REMOTE) | Q(opponent__player__type=Player.Type.REMOTE)).delete()
    if now.state == State.FAILED:  # what was stopped is not the final of these settings, so it cannot be retried
        jobs.cancel(CONTEST, [contest.pk])


def _check_and_save(contest: Contest) -> None:
    if not 1 <= contest.matches <= MAX_MATCHES:
        raise Refusal(f"The matches of a pair must be from 1 to {MAX_MATCHES:,}, not {contest.matches}.")
    if not 0 <= contest.opening <= MAX_OPENING:
        raise Refusal(f"The opening must be from 0 to {MAX_OPENING} moves, not {contest.opening}.")
    checked_move_time(contest.move_time, MOST_SITE_MOVE_TIME if contest.owner_id else MOST_MOVE_TIME)
    if contest.max_bytes is not None and not 1 <= contest.max_bytes <= MOST_BYTES:
        raise Refusal(f"The cap on an agent's bytes must be from 1 to {MOST_BYTES:,}, not {contest.max_bytes}.")
    if contest.max_bytes is not None and contest.takes != Contest.Takes.AGENTS:
        raise Refusal("An AI has no files to measure, so a contest with a cap on bytes takes only agents.")
    _check_remote_agents(contest)
    if contest.points is not None and not 0 < contest.points <= MOST_POINTS:
        raise Refusal(f"The points must be above 0 and at most {MOST_POINTS:,}, not {contest.points:g}.")
    contest.name = checked_title(contest.name)
    contest.matches = _whole_rounds(contest, contest.matches)
    contest.save()


def _check_remote_agents(contest: Contest) -> None:
    if contest.remote_move_time is not None:
        checked_move_time(contest.remote_move_time, MOST_REMOTE_MOVE_TIME)
        if contest.max_bytes is not None:
            raise Refusal("A remote agent's files cannot be measured, so a contest with a cap on bytes allows none.")
        if contest.takes == Contest.Takes.AIS:
            raise Refusal("A contest that takes only AIs allows no remote agents.")
    elif contest.pk and entries.latest(contest).filter(player__type=Player.Type.REMOTE).exists():
        raise Refusal("A student's last hand-in is a remote agent, so the contest must go on allowing those.")


def _whole_rounds(contest: Contest, matches: int) -> int:
    size = pairings.round_size(contest)
    return math.ceil(matches / size) * size


def set_link(contest: Contest, working: bool) -> None:
    """Give a contest a new link to join it by, or none. An earlier link stops working."""
    contest.invitation = secrets.token_hex(12) if working else ""
    Contest.objects.filter(pk=contest.pk).update(invitation=contest.invitation)


@transaction.atomic
def remove_student(contest: Contest, student_id: int) -> None:
    """Delete a student's row, with their hand-ins and matches. Those of a team stay with its other members."""
    if _locked(contest.pk).state == State.RUNNING:
        raise Refusal("The final is being played. Remove the student once it is over.")
    handed_in = contest.entries.filter(student=student_id)
    if teammates := [pk for pk in students.teams(contest).get(student_id, ()) if pk != student_id]:
        handed_in.update(student=teammates[0])
    entries.delete(handed_in)
    if not contest.students.filter(pk=student_id).delete()[0]:
        raise Refusal("That student has been removed already.")
    contest.entries.filter(final__isnull=False).update(final={})  # a stopped final may have been playing them


def extend(student: Student, until: datetime) -> None:
    if until <= max(student.contest.deadline, timezone.now()):
        raise Refusal("An extension must end in the future, and after the contest's own deadline.")
    Student.objects.filter(pk=student.pk).update(extension=until)


def start_due() -> None:
    """Start the final of each contest whose deadline has come."""
    for contest in Contest.objects.filter(state=State.OPEN, deadline__lte=timezone.now()):
        with contextlib.suppress(Refusal), transaction.atomic():  # another worker may have seen it too
            if _locked(contest.pk).state == State.OPEN:
                start_final(contest)


@transaction.atomic
def start_final(contest: Contest) -> None:
    """Freeze each student's last entry, and hand the final to the workers. A later deadline is brought forward.

    The matches of earlier finals stand, so only those that these entries lack are played.
    """
    contest = _locked(contest.pk)
    if contest.state == State.RUNNING:
        raise Refusal("The final is already being played.")
    handed_in = contest.entries.exclude(student=None)
    jobs.cancel(FINAL, list(handed_in.values_list("pk", flat=True)))
    handed_in.update(in_final=False, final=None)
    handed_in.filter(exact=None).update(exact_against=None)  # it may only have been too slow that time
    entries.latest(contest).update(in_final=True, final={})
    now = timezone.now()
    Contest.objects.filter(pk=contest.pk).update(
        state=State.RUNNING,
        failure="",
        frozen=now,
        deadline=min(contest.deadline, now),
        matches=_whole_rounds(contest, contest.matches),
    )
    jobs.request(contest.work)


def can_play_more(contest: Contest) -> bool:
    return contest.state == State.FINISHED and contest.matches < MAX_MATCHES - pairings.round_size(contest)


@transaction.atomic
def play_more(contest: Contest) -> None:
    """Run the final again with twice the matches, of which the first half stand."""
    contest = _locked(contest.pk)
    if not can_play_more(contest):
        raise Refusal(f"More matches can be played only after a final, and up to {MAX_MATCHES:,} for each pair.")
    most = MAX_MATCHES - MAX_MATCHES % pairings.round_size(contest)
    Contest.objects.filter(pk=contest.pk).update(matches=min(2 * contest.matches, most))
    start_final(contest)


def final_step(contest: Contest) -> Step:
    frozen = contest.entries.filter(in_final=True)
    if unchecked := frozen.filter(loads=None).count():
        return Step("Loading the entries", frozen.count() - unchecked, frozen.count(), "entries")
    players = frozen.filter(loads=True).count()
    pairs = players * (players - 1) // 2 + players * contest.entries.filter(student=None).count()
    played = pairings.final_matches(contest).count()
    if played == pairs * contest.matches:
        return Step(
            "Working out the marks",
            players - frozen.filter(loads=True, final__isnull=False).count(),
            players,
            "entries",
        )
    return Step("Playing the final", played, pairs * contest.matches, "matches")


def fail(contest_id: int, cause: str) -> None:
    Contest.objects.filter(pk=contest_id).update(state=State.FAILED, failure=cause)
    jobs.cancel(FINAL, list(Entry.objects.filter(contest=contest_id).values_list("pk", flat=True)))


def retry(contest_id: int) -> None:
    Contest.objects.filter(pk=contest_id, state=State.FAILED).update(state=State.RUNNING, failure="")


@transaction.atomic
def delete(contest: Contest) -> None:
    """Delete a contest, with its hand-ins, matches and grades."""
    jobs.cancel(CONTEST, [contest.pk])
    entries.delete(contest.entries.all())
    Contest.objects.filter(pk=contest.pk).delete()


def _locked(pk: int) -> Contest:
    if not (contest := Contest.objects.select_for_update().filter(pk=pk).first()):
        raise Refusal("That contest has been deleted.")
    return contest
