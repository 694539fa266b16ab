"""How every command reads its arguments."""

from typing import NoReturn

from django.core.management.base import CommandParser

from common.errors import Refusal

# These are left out of --help.
DJANGOS_OPTIONS = {
    *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color")
}


class Parser(CommandParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{self.prog}: {message}. See --help.")
