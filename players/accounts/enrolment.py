"""Enrolling a class from a roster: first a preview of what would be stored, and then storing it."""

import secrets
from dataclasses import dataclass
from typing import NamedTuple

from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction

from common.database import bulk
from common.errors import Refusal
from common.names import FreeNames, name_key
from players.accounts import set_sign_up
from players.accounts.roster_files import Listed, PassedOver, read_roster
from players.accounts.roster_words import STUDENT, TEACHER
from players.models import Account, Player

Role = Account.Role
NAMELESS = "Player"  # names are public and addresses are not, so a default name says nothing of the address


class Entry(NamedTuple):
    """A person as they will be once enrolled."""

    email: str
    name: str
    role: str
    existing: Account | None


@dataclass(frozen=True)
class Preview:
    entries: list[Entry]
    passed_over: list[PassedOver]
    warnings: list[str]


def preview(text: str, by: Account | None, class_role: str = Role.CREATOR) -> Preview:
    """What enrolling would do. `by` is None for whoever owns the data."""
    roster = read_roster(text)
    accounts = Account.objects.select_related("player").in_bulk([p.email for p in roster.people], field_name="email")
    names = FreeNames(Player.objects.values_list("key", flat=True))
    entries = []
    for person in roster.people:
        existing = accounts.get(person.email)
        role = _role(person, existing, class_role)
        if by and existing == by and role != by.role:
            roster.passed_over.append(PassedOver(person.row, "You cannot give up your own Admin role."))
        else:
            entries.append(Entry(person.email, _name(person, existing, names), role, existing))
    return Preview(entries, sorted(roster.passed_over), roster.warnings)


def enrol(previewed: Preview) -> list[Account]:
    """Store everyone in a preview, or nobody. The site is then the class's own, so sign-up closes."""
    if not previewed.entries:
        row, reason = previewed.passed_over[0]
        raise Refusal(f"Nobody on the roster can be enrolled. Row {row}: {reason}")
    new = [entry for entry in previewed.entries if not entry.existing]
    try:
        with transaction.atomic():
            accounts = {account.email: account for account in _create(new)}
            changed = [_changed(entry.existing, entry) for entry in previewed.entries if entry.existing]
            accounts |= {account.email: account for account in changed}
            bulk.update(Account, ["role"], changed)
            bulk.update(Player, ["name", "key", "owner"], [account.player for account in accounts.values()])
            set_sign_up(is_open=False)
    except IntegrityError:
        raise Refusal("Someone took one of these names or addresses just now. Nothing was stored; try again.") from None
    return [accounts[entry.email] for entry in previewed.entries]


def _role(person: Listed, existing: Account | None, class_role: str) -> str:
    """Only one of our own words for a role can lower one."""
    if person.role not in (STUDENT, TEACHER):
        return person.role
    meant = Role.TRAINER if person.role == TEACHER else class_role
    return str(max(meant, existing.role if existing else meant, key=Role.values.index))


def _name(person: Listed, existing: Account | None, names: FreeNames) -> str:
    if existing and (not person.name or names.could_give(person.name, existing.player.name)):
        return existing.player.name
    if existing and name_key(person.name) == existing.player.key:
        return person.name
    return names.take(person.name or NAMELESS)


def _create(entries: list[Entry]) -> list[Account]:
    players = Player.objects.bulk_create(
        Player(name=entry.name, key=name_key(entry.name), type=Player.Type.HUMAN, avatar=secrets.randbits(30))
        for entry in entries
    )
    accounts = Account.objects.bulk_create(
        Account(email=entry.email, role=entry.role, player=player, password=make_password(None))
        for entry, player in zip(entries, players, strict=True)
    )
    for account in accounts:
        account.player.owner = account
    return accounts


def _changed(account: Account, entry: Entry) -> Account:
    account.role = entry.role
    account.player.name = entry.name
    account.player.key = name_key(entry.name)
    return account
