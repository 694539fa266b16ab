"""A contest's class: who is in it, how they join, and the one name that each goes by."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Coalesce, NullIf
from django.utils import timezone

from common.errors import Refusal
from players.models import Account
from tournaments.contests.class_lists import ClassList, Detail, Member
from tournaments.models import Contest, Student

MAX_STUDENTS = 500
_IDS = Detail.CANVAS_ID, Detail.MOODLE_ID, Detail.LOGIN, Detail.ID_NUMBER  # no two students share one


def add(contest: Contest, class_list: ClassList) -> None:
    """Give each a row in the gradebook. Whoever could join before still can."""
    for student in with_lists(contest, [class_list]) if class_list.members else ():
        student.save()


def with_lists(contest: Contest, class_lists: Sequence[ClassList]) -> list[Student]:
    """The class as these lists would leave it, unsaved. A later list adds to what is known of a student."""
    everyone = list(contest.students.all()) if contest.pk else []
    for class_list in class_lists:
        check_room(len(class_list.members))
        known = defaultdict(list)
        for student in everyone:
            for key in _keys(student):
                known[key].append(student)
        taken: set[int] = set()
        for member in class_list.members:
            student = _already_listed(member, known, taken) or Student(contest=contest)
            if not (student.pk or student.name or student.email or student.details):
                everyone.append(student)
            taken.add(id(student))
            student.name = member.name or student.name
            student.email = student.email or member.email
            student.team = member.team or student.team
            student.details |= member.details
            student.details.pop(Detail.HAND_IN, None)
    check_room(len(everyone))
    spellings = {"": ""}
    for student in everyone:
        student.team = spellings.setdefault(" ".join(words_of(student.team)), student.team)
    return everyone


def _keys(person: Student | Member) -> list[tuple[str, str]]:
    """What a person can be known by, surest first."""
    keys = [("email", person.email), *((str(each), person.details.get(each, "")) for each in _IDS)]
    keys.append(("name", folded(person.name)))
    return [key for key in keys if key[1]]


def _already_listed(member: Member, known: dict[tuple[str, str], list[Student]], taken: set[int]) -> Student | None:
    for kind, value in _keys(member):
        found = known.get((kind, value), [])
        if kind != "email":
            found = [student for student in found if id(student) not in taken]
        if kind == "name":
            found = [student for student in found if not _differ(student, member)]
        if len(found) == 1:
            return found[0]
    return None


def _differ(student: Student, member: Member) -> bool:
    own = dict(_keys(student))
    return any(kind != "name" and own.get(kind, value) != value for kind, value in _keys(member))


def words_of(name: str) -> list[str]:
    """With no case, accents or punctuation, which platforms drop from the names of files."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", plain)


def folded(name: str) -> str:
    return "".join(words_of(name))


def teams(contest: Contest) -> dict[int, tuple[int, ...]]:
    """For each student, all who share their mark, themselves among them."""
    members = defaultdict(list)
    for pk, team in contest.students.values_list("pk", "team"):
        members[team or pk].append(pk)
    return {pk: team for team in map(tuple, members.values()) for pk in team}


def teammates(student: Student) -> QuerySet[Student]:
    """With the student."""
    if student.team:
        return Student.objects.filter(contest=student.contest_id, team=student.team)
    return Student.objects.filter(pk=student.pk)


def joined_names(team: Iterable[int], known: dict[int, str]) -> str:
    return " & ".join(filter(None, map(known.get, team)))


def check_room(size: int) -> None:
    if size > MAX_STUDENTS:
        raise Refusal(f"A contest has at most {MAX_STUDENTS} students.")


def described(rows: QuerySet[Student]) -> QuerySet[Any]:
    """The students, each with a `shown_name`, and with the `role` of their account if they have one.

    A name from the class list comes first. Otherwise it is their account's, as that is now.
    """
    account = Account.objects.filter(email=OuterRef("email"))
    own_name = Subquery(account.values("player__name"))
    shown_name = Coalesce(NullIf("name", Value("")), own_name, Value(""), output_field=TextField())
    return rows.annotate(shown_name=shown_name, role=Subquery(account.values("role")))


def names(contest: Contest) -> dict[int, str]:
    return dict(described(contest.students.all()).values_list("pk", "shown_name"))


def find(contest: Contest, account: Account) -> Student | None:
    return contest.students.filter(email=account.email).first()


def why_closed(contest: Contest, student: Student | None, at: datetime) -> str | None:
    """Why someone who may see a contest cannot join it, or hand in, at that moment."""
    if student is None and not contest.invitation:
        return "Only those on the class list can enter. Ask the contest's owner to add your email address."
    return "The deadline has passed." if at >= (student or contest).deadline else None


@transaction.atomic
def join(contest: Contest, account: Account, at: datetime | None = None) -> Student:
    """Get a row in the gradebook. The caller has checked that they may see the contest, or have its link."""
    contest = Contest.objects.select_for_update().get(pk=contest.pk)
    student = find(contest, account)
    if reason := why_closed(contest, student, at or timezone.now()):
        raise Refusal(reason)
    if student is None:
        check_room(contest.students.count() + 1)
        student = contest.students.create(email=account.email)
    return student


def forget_address(instance: Account, **_: Any) -> None:
    """An account is being deleted. Its marks stay, under its name, so that the other students' marks still add up."""
    own = Student.objects.filter(email=instance.email)
    own.filter(entries=None, team="").delete()
    own.filter(name="").update(name=instance.player.name)
    own.update(email="", extension=None, details={})
