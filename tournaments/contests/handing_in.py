"""A student hands in a file or an AI. It counts from when it reached the site, however long it then had to wait."""

from datetime import datetime

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from common.errors import Refusal
from players import directory
from players.agents import bundles, finding, versions
from players.models import Account, Player
from tournaments.contests import entries, students
from tournaments.models import Contest, Entry, Student


def hand_in_file(contest: Contest, account: Account, file: UploadedFile, arrived: datetime) -> None:
    """Each agent in it plays."""
    if contest.takes == Contest.Takes.AIS:
        raise Refusal("This contest takes only AIs.")
    versions.check_upload(account)
    if (file.size or 0) > bundles.MAX_BYTES:
        raise Refusal(f"The file is larger than {bundles.MAX_BYTES >> 20} MB, which is the limit for an agent.")
    name = file.name or ""
    agents = finding.agents_in({name: file.read()})
    if problem := entries.over_the_cap(contest, min(agent.size for agent in agents)):
        raise Refusal(problem)
    with transaction.atomic():
        student = students.join(contest, account, arrived)
        _enter(student, [entries.for_agent(contest, agent, name, uploaded=True) for agent in agents], arrived)


@transaction.atomic
def hand_in_ai(contest: Contest, account: Account, ai: Player, arrived: datetime) -> None:
    """It plays with what it has learned so far, whatever it studies later."""
    if contest.takes == Contest.Takes.AGENTS:
        raise Refusal("This contest takes only agents.")
    if not ai.is_ai or ai.owner_id != account.pk:
        raise Refusal(f"{ai} is not one of your AIs.")
    directory.check_ready_for(ai, contest.game)
    student = students.join(contest, account, arrived)
    entry = Entry(player=ai)
    entry.pinned = ai.kind.version(contest.game)
    _enter(student, [entry], arrived)


@transaction.atomic
def hand_in_remote(contest: Contest, account: Account, agent: Player, arrived: datetime) -> None:
    """If it is their last hand-in already, nothing changes, so that they can connect it again for the final."""
    student = students.find(contest, account)
    last = entries.of_team(student).last() if student else None
    if last and last.player_id == agent.pk:
        return
    if contest.remote_move_time is None:
        raise Refusal(f"{contest} does not allow remote agents.")
    if not agent.is_remote or agent.owner_id != account.pk:
        raise Refusal(f"{agent} is not one of your remote agents.")
    _enter(students.join(contest, account, arrived), [Entry(player=agent)], arrived)


def _enter(student: Student, hand_in: list[Entry], arrived: datetime) -> None:
    """Joining has locked the contest. If the final began while the hand-in waited its turn, the final is due again.

    The matches that it has played stand.
    """
    entries.enter(student, hand_in, arrived)
    begun = Contest.State.RUNNING, Contest.State.FINISHED
    overtaken = Contest.objects.filter(pk=student.contest_id, state__in=begun, deadline__gt=arrived)
    overtaken.update(state=Contest.State.OPEN)
