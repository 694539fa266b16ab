from contextlib import nullcontext, suppress
from typing import Any

from django.core.management.base import CommandParser
from django.db import DatabaseError

from common.errors import Refusal
from common.files import opened
from redscience.management.base import RedscienceCommand
from redscience.operations import occupancy
from redscience.preparation import prepare


class Command(RedscienceCommand):
    help = "Fill an empty site from a backup, which may come from either kind of database."
    needs_a_ready_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file")
        parser.add_argument("--replace", action="store_true", help="discard all that this site holds; stop it first")

    def handle(self, *, file: str, replace: bool, **_: Any) -> None:
        from redscience.operations import backups, damage

        with opened(file) as source, occupancy.alone():
            if not replace:
                prepare()
                if backups.has_data():
                    raise Refusal("This site is not empty. To discard all that it holds, stop it and add --replace.")
            with damage.new_database() if replace and damage.is_damaged() else nullcontext() as aside:
                if replace and not aside:
                    with suppress(DatabaseError):  # so that its tables have today's names, unless some are spoiled
                        prepare()
                count = backups.restore(source)
        self.stdout.write(f"Restored {count:,} rows. Unfinished work goes on when workers start.")
        if aside:
            self.stdout.write(f"The damaged database is kept as {aside}.")
