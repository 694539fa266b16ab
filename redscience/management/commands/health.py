from typing import Any

from django.core.management.base import CommandParser

from common import jobs
from common.errors import Refusal
from common.jobs import heartbeats
from redscience.management.base import RedscienceCommand, add_json
from redscience.operations import health


class Command(RedscienceCommand):
    help = "Check the database, the queue and the workers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--here", action="store_true", help="count only the workers on this host")
        add_json(parser)

    def handle(self, *, here: bool, **options: Any) -> None:
        found = health.report()
        if here:
            found["workers"] = heartbeats.alive().filter(name__startswith=jobs.host_prefix()).count()
        if not found["queue"]:
            raise Refusal("Redis does not answer.")
        if not found["workers"]:
            raise Refusal(f"No worker is running{' on this host' if here else ''}.")
        if options["json"]:
            self.write_json(found)
        else:
            self.stdout.write(f"The database and the queue answer. Workers running: {found['workers']}.")
