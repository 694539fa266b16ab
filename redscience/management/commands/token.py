from typing import Any

from django.core.management.base import CommandParser

from players import accounts
from redscience.management.base import RedscienceCommand


class Command(RedscienceCommand):
    help = "Print a new API token for a user."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="their name, or their address")

    def handle(self, *, name: str, **_: Any) -> None:
        self.stdout.write(accounts.issue_token(accounts.account_named(name)))
