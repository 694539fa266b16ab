from typing import Any

from redscience.management.base import RedscienceCommand


class Command(RedscienceCommand):
    help = "Create or migrate the database, and do nothing else. Every other command does this first."

    def handle(self, **_: Any) -> None:
        self.stdout.write("The database is ready.")
