import os
from typing import Any

from django.core.management.base import CommandParser

from common.files import write_file
from redscience.management.base import RedscienceCommand


class Command(RedscienceCommand):
    help = "Write the whole database to a file. The site can go on running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file")

    def handle(self, *, file: str, **_: Any) -> None:
        from redscience.operations.backups import backup

        usual = os.umask(0o077)  # it holds people's addresses
        try:
            write_file(file, backup())
        finally:
            os.umask(usual)
