from typing import Any

from django.core.management.base import CommandParser

from players import accounts
from redscience import data_folder
from redscience.management.base import RedscienceCommand


class Command(RedscienceCommand):
    help = "Print a one-time sign-in link for a user."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email", help="their address, or their name")

    def handle(self, *, email: str, **_: Any) -> None:
        self.stdout.write(data_folder.address() + accounts.sign_in_path(accounts.account_named(email)))
