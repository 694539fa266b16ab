from typing import Any

from django.core.management.base import CommandParser

from common.errors import Refusal
from common.files import opened
from redscience.management.base import RedscienceCommand


class Command(RedscienceCommand):
    help = "Fill an empty site from a backup, which may come from either kind of database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file")
        parser.add_argument("--replace", action="store_true", help="discard all that this site holds; stop it first")

    def handle(self, *, file: str, replace: bool, **_: Any) -> None:
        from redscience.operations import backups

        with opened(file) as source:
            if backups.has_data() and not replace:
                raise Refusal("This site is not empty. To discard all that it holds, stop it and add --replace.")
            self.stdout.write(f"Restored {backups.restore(source):,} rows. Unfinished work goes on when workers start.")
