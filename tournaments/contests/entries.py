"""Storing and deleting a contest's entries."""

from collections import Counter
from pathlib import Path

from django.db.models import Max, QuerySet

from common import jobs
from common.errors import Refusal
from common.names import printable, quoted
from players.agents import archives, bundles, versions
from players.models import AgentVersion
from tournaments.contests import students
from tournaments.models import Contest, ContestMatch, Entry
from tournaments.models.contests import FINAL, PRACTICE

KEPT = 5  # of each student's, besides the one in the last final


def latest(contest: Contest) -> QuerySet[Entry]:
    """Each student's last entry, which is the one that counts."""
    by_student = contest.entries.exclude(student=None).order_by().values("student")
    return contest.entries.filter(pk__in=by_student.annotate(last=Max("pk")).values("last"))


def enter(entry: Entry) -> None:
    """Save an entry, which takes the place of its student's earlier ones."""
    earlier = Entry.objects.filter(student=entry.student, in_final=False)
    jobs.cancel(PRACTICE, list(earlier.values_list("pk", flat=True)))
    earlier.update(practice=None)
    delete(earlier.filter(number__lte=entry.number - KEPT))
    entry.save()
    jobs.request(jobs.Work(PRACTICE, entry.pk))


def add_folder(contest: Contest, folder: Path, but: Path | None = None) -> None:
    """Enter each file or folder in a folder, as a student of that name. One that cannot be read has a problem."""
    try:
        paths = sorted(path for path in folder.iterdir() if not archives.is_clutter(path.name))
    except OSError as error:
        raise Refusal(f"Cannot read the folder {quoted(str(folder))}: {error.strerror}.") from None
    paths = [path for path in paths if not but or path.absolute() != but.absolute()]
    if not paths:
        raise Refusal(f"The folder {quoted(str(folder))} has no hand-ins.")
    students.check_room(len(paths))
    stems = {path: path.name if path.is_dir() else path.stem for path in paths}
    repeats = Counter(stems.values())
    for path, stem in stems.items():
        name = printable(path.name if repeats[stem] > 1 else stem)
        entry = Entry(contest=contest, student=contest.students.create(name=name))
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
