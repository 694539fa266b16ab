from typing import Any

from django.core.management.base import CommandParser

from redscience.management.base import MAX_WORKERS, RedscienceCommand, within
from redscience.server import listening, pool


class Command(RedscienceCommand):
    help = "Run the site and its workers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other computers in")
        parser.add_argument("--port", type=int, default=8000, help="0 takes any free port")
        parser.add_argument("--web", type=int, default=listening.default_count(), help="processes that answer requests")
        parser.add_argument("--workers", type=int, default=pool.default_size(), help="0 runs the site alone")
        parser.add_argument("--no-ready-made", action="store_true", help="do not coach AIs for visitors to play")

    def handle(self, *, host: str, port: int, web: int, workers: int, no_ready_made: bool, **_: Any) -> None:
        from redscience.server.serving import serve

        port, workers = within("--port", port, 0, 65535), within("--workers", workers, 0, MAX_WORKERS)
        serve(host, port, within("--web", web, 1, MAX_WORKERS), workers, not no_ready_made, self.say)
