"""A contest's students, and what they hand in."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from common import jobs
from common.errors import Refusal
from common.names import printable, quoted
from players import directory
from players.accounts.roster_files import Listed
from players.agents import bundles, versions
from players.models import Account, AgentVersion, Player
from tournaments.models import Contest, ContestMatch, Entry, Student
from tournaments.models.contests import FINAL, PRACTICE

MAX_STUDENTS = 500
ENTRIES_KEPT = 5  # of each student's, besides the one in the last final


def list_students(contest: Contest, people: Iterable[Listed]) -> None:
    """Add a class list to the gradebook. From then on, nobody else may enter."""
    for person in people:
        student = contest.students.get_or_create(email=person.email)[0]
        Student.objects.filter(pk=student.pk).update(name=person.name or student.name)
        _check_room(contest.students.count())
    Contest.objects.filter(pk=contest.pk).update(listed_only=True)


def student_of(contest: Contest, account: Account | None) -> Student | None:
    return contest.students.filter(email=account.email).first() if account else None


def why_closed(contest: Contest, student: Student | None) -> str | None:
    """Why someone cannot join or hand in now."""
    if student is None and contest.listed_only:
        return (
            "Only those on the class list can enter. Ask the contest's owner to add the address that you sign in with."
        )
    return "The deadline has passed." if timezone.now() >= (student or contest).deadline else None


@transaction.atomic
def join(contest: Contest, account: Account) -> Student:
    """Get a row in the gradebook. The contest stays locked, so a hand-in is either before the freeze or too late."""
    contest = Contest.objects.select_for_update().get(pk=contest.pk)
    student = student_of(contest, account)
    if reason := why_closed(contest, student):
        raise Refusal(reason)
    if student is None:
        _check_room(contest.students.count() + 1)
        student = Student(contest=contest, email=account.email)
    student.name = student.name or account.player.name
    student.save()
    return student


def hand_in_file(contest: Contest, account: Account, file: UploadedFile) -> Entry:
    if contest.takes == Contest.Takes.AIS:
        raise Refusal("This contest takes only AIs.")
    bundle = versions.read_upload(file, account)
    with transaction.atomic():
        entry = _next_entry(contest, account)
        entry.pinned = versions.store(bundle, file.name or "", uploaded=True, number=entry.number)
        return _enter(entry)


@transaction.atomic
def hand_in_ai(contest: Contest, account: Account, ai: Player) -> Entry:
    """It plays with what it has learned so far, whatever it studies later."""
    if contest.takes == Contest.Takes.AGENTS:
        raise Refusal("This contest takes only agents.")
    if not ai.is_ai or ai.owner_id != account.pk:
        raise Refusal(f"{ai} is not one of your AIs.")
    directory.check_ready_for(ai, contest.game)
    entry = _next_entry(contest, account)
    entry.player, entry.pinned = ai, ai.kind.version(contest.game)
    return _enter(entry)


def _next_entry(contest: Contest, account: Account) -> Entry:
    last = (student := join(contest, account)).entries.last()
    return Entry(contest=contest, student=student, name=account.player.name, number=last.number + 1 if last else 1)


def _enter(entry: Entry) -> Entry:
    """Save an entry, which takes the place of its student's earlier ones."""
    earlier = Entry.objects.filter(student=entry.student, in_final=False)
    jobs.cancel(PRACTICE, list(earlier.values_list("pk", flat=True)))
    earlier.update(practice=None)
    delete(earlier.filter(number__lte=entry.number - ENTRIES_KEPT))
    entry.save()
    jobs.request(jobs.Work(PRACTICE, entry.pk))
    return entry


def add_folder(contest: Contest, folder: Path, but: Path | None = None) -> None:
    """Enter each file or folder in a folder, as a student of that name. One that cannot be read has a problem."""
    try:
        paths = sorted(path for path in folder.iterdir() if not bundles.is_clutter(path.name))
    except OSError as error:
        raise Refusal(f"Cannot read the folder {quoted(str(folder))}: {error.strerror}.") from None
    paths = [path for path in paths if not but or path.absolute() != but.absolute()]
    if not paths:
        raise Refusal(f"The folder {quoted(str(folder))} has no hand-ins.")
    _check_room(len(paths))
    stems = {path: path.name if path.is_dir() else path.stem for path in paths}
    repeats = Counter(stems.values())
    for path, stem in stems.items():
        name = printable(path.name if repeats[stem] > 1 else stem)
        entry = Entry(contest=contest, student=contest.students.create(name=name), name=name)
        try:
            if path.is_symlink() or not (path.is_file() or path.is_dir()):
                raise Refusal("It is a link or a special file.")
            entry.pinned = versions.store(bundles.from_path(str(path)), path.name, uploaded=False)
        except Refusal as refusal:
            entry.loads, entry.problem, entry.practice = False, str(refusal), None
        entry.save()


def delete(doomed: QuerySet[Entry]) -> None:
    """Delete entries, with their jobs, matches and files."""
    ids = list(doomed.values_list("pk", flat=True))
    files = list(doomed.filter(player=None).exclude(agent_version=None).values_list("agent_version", flat=True))
    for kind in (PRACTICE, FINAL):
        jobs.cancel(kind, ids)
    ContestMatch.objects.filter(entry__in=ids).delete()
    Entry.objects.filter(pk__in=ids).delete()
    AgentVersion.objects.filter(pk__in=files).delete()


def _check_room(students: int) -> None:
    if students > MAX_STUDENTS:
        raise Refusal(f"A contest has at most {MAX_STUDENTS} students.")
