"""A contest's class: who is in it, how they join, and the one name that each goes by."""

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Coalesce, NullIf
from django.utils import timezone

from common.errors import Refusal
from players.models import Account
from tournaments.models import Contest, Student

if TYPE_CHECKING:
    from players.accounts.roster_files import Listed

MAX_STUDENTS = 500


def add(contest: Contest, people: Iterable["Listed"]) -> None:
    """Give each a row in the gradebook. Whoever could join before still can."""
    for person in people:
        student = contest.students.get_or_create(email=person.email)[0]
        Student.objects.filter(pk=student.pk).update(name=person.name or student.name)
        check_room(contest.students.count())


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
    own.filter(entries=None).delete()
    own.filter(name="").update(name=instance.player.name)
    own.update(email="", extension=None)
