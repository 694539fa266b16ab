"""A student hands in a file or an AI. It counts from when it reached the site, however long it then had to wait."""

from datetime import datetime

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from common.errors import Refusal
from players import directory
from players.agents import versions
from players.models import Account, Player
from tournaments.contests import entries, students
from tournaments.models import Contest, Entry


def hand_in_file(contest: Contest, account: Account, file: UploadedFile, arrived: datetime) -> Entry:
    if contest.takes == Contest.Takes.AIS:
        raise Refusal("This contest takes only AIs.")
    bundle = versions.read_upload(file, account)
    with transaction.atomic():
        entry = _next_entry(contest, account, arrived)
        entry.pinned = versions.store(bundle, file.name or "", uploaded=True, number=entry.number)
        _enter(entry)
    return entry


@transaction.atomic
def hand_in_ai(contest: Contest, account: Account, ai: Player, arrived: datetime) -> Entry:
    """It plays with what it has learned so far, whatever it studies later."""
    if contest.takes == Contest.Takes.AGENTS:
        raise Refusal("This contest takes only agents.")
    if not ai.is_ai or ai.owner_id != account.pk:
        raise Refusal(f"{ai} is not one of your AIs.")
    directory.check_ready_for(ai, contest.game)
    entry = _next_entry(contest, account, arrived)
    entry.player = ai
    entry.pinned = ai.kind.version(contest.game)
    _enter(entry)
    return entry


def _next_entry(contest: Contest, account: Account, arrived: datetime) -> Entry:
    """Joining locks the contest, so no final begins until the entry is saved."""
    student = students.join(contest, account, arrived)
    last = student.entries.last()
    return Entry(contest=contest, student=student, number=last.number + 1 if last else 1, created=arrived)


def _enter(entry: Entry) -> None:
    """If the final began while the entry waited its turn, it is due again. The matches that it has played stand."""
    entries.enter(entry)
    begun = Contest.State.RUNNING, Contest.State.FINISHED
    overtaken = Contest.objects.filter(pk=entry.contest_id, state__in=begun, deadline__gt=entry.created)
    overtaken.update(state=Contest.State.OPEN)
