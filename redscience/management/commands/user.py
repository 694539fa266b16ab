from typing import Any

from django.core.management.base import CommandParser

from players import accounts
from players.models import Account
from redscience.management.base import RedscienceCommand


class Command(RedscienceCommand):
    help = "Create a user, or change their name or role."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")
        parser.add_argument("--name", help="their player's name")
        parser.add_argument("--role", type=str.lower, choices=Account.Role.values, help="a new user is a creator")

    def handle(self, *, email: str, name: str | None, role: str | None, **_: Any) -> None:
        account, new = accounts.enrol(email, name, role)
        self.stdout.write(f"{'Created' if new else 'Updated'} {account.player} ({account.email}), {account.role}.")
