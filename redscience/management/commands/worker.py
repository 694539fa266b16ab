from typing import Any

from django.core.management.base import CommandParser

from common.wording import counted
from redscience.management.base import MAX_WORKERS, RedscienceCommand, within
from redscience.server import building, pool
from redscience.server.stopping import exit_on_signals


class Command(RedscienceCommand):
    help = "Run workers alone."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--concurrency", type=int, default=pool.default_size(), help="how many worker processes")

    def handle(self, *, concurrency: int, **_: Any) -> None:
        within("--concurrency", concurrency, 1, MAX_WORKERS)
        exit_on_signals()
        with building.writable_cache(), building.builders() as builders, pool.workers(concurrency) as workers:
            builders.start()
            self.say(f"Running {counted(concurrency, 'worker')}. Ctrl-C stops them.")
            workers.supervise().join()
