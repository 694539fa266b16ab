"""Who may see what of a contest. It is private to its students, its owner and Admins."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from common.names import name_key, quoted
from players.models import Account
from tournaments.models import Contest, Entry, Student

PRIVATE = (
    "A contest is private to its class. To join one, open the link that its owner sent you, "
    "or ask them to add the email address that you sign in with."
)


def visible_to(account: Account | None) -> QuerySet[Contest]:
    contests = Contest.objects.select_related("game", "owner__player")
    if account is None:
        return contests.none()
    if account.is_admin:
        return contests
    joined = Student.objects.filter(email=account.email).values("contest")
    return contests.filter(Q(owner=account) | Q(pk__in=joined))


def contest_for(account: Account, pk: int) -> Contest:
    if contest := visible_to(account).filter(pk=pk).first():
        return contest
    get_object_or_404(Contest, pk=pk)
    raise PermissionDenied(PRIVATE)


def contest_named(account: Account, name: str) -> Contest:
    """The refusal does not say whether there is such a contest."""
    if contest := visible_to(account).filter(key=name_key(name)).first():
        return contest
    raise PermissionDenied(f"You are in no contest named {quoted(name)}. {PRIVATE}")


def invited_by(invitation: str) -> Contest | None:
    return Contest.objects.filter(invitation=invitation).first() if invitation.isalnum() else None


def manages(account: Account, contest: Contest) -> bool:
    return account.is_trainer and account.owns(contest.owner_id)


def managed_contest(account: Account, pk: int) -> Contest:
    contest = contest_for(account, pk)
    if not manages(account, contest):
        raise PermissionDenied("Only the contest's owner or an Admin can do that.")
    return contest


def may_open(account: Account, contest: Contest, entry: Entry) -> bool:
    """Whether they may see an entry's code, log and matches."""
    if manages(account, contest) or (entry.student and entry.student.email == account.email):
        return True
    team = entry.student.team if entry.student else ""
    return bool(team) and contest.students.filter(team=team, email=account.email).exists()


def entry_for(account: Account, pk: int, among: QuerySet[Entry] | None = None) -> Entry:
    """A reference bot's entry is not shown: its code and log are its own owner's."""
    hand_ins = (Entry.objects.all() if among is None else among).exclude(student=None)
    entry = get_object_or_404(hand_ins.select_related("contest__game", "student"), pk=pk)
    if not may_open(account, entry.contest, entry):
        raise PermissionDenied("Only its students, the contest's owner and Admins can see a hand-in.")
    return entry


def shown_name(account: Account, contest: Contest, entry: Entry, names: dict[int, str]) -> str:
    """An entry's name, as this viewer may know it. `names` are the contest's students'."""
    if entry.student is None:
        return entry.name
    if contest.publish_names or may_open(account, contest, entry):
        return entry.student.team or names[entry.student.pk]
    return "Another student"
