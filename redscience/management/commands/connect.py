import signal
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from players.remote import timing
from players.remote.client import playing
from redscience.management.parser import DJANGOS_OPTIONS, Parser


class Command(BaseCommand):
    """It runs with Django not set up, since the settings would make a data folder."""

    help = "Run an agent on this computer, as a remote player on a site. REDSCIENCE_TOKEN holds your token."
    requires_system_checks = []
    suppressed_base_arguments = DJANGOS_OPTIONS

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("address", help="of the site, such as https://games.example.org")
        parser.add_argument("file", nargs="?", metavar="FILE[:Class]", help="a Python file, program, zip or folder")
        parser.add_argument("--command", help="runs a program that speaks the agents' protocol")
        parser.add_argument("--name", required=True, help="of the player; the first connection makes it")
        parser.add_argument("--contest", metavar="NAME", help="hand it in to a contest that allows remote agents")
        words = f"its time for a move in Compare, the exam and the playground (default {timing.MOVE_TIME:g})"
        parser.add_argument("--move-time", type=float, default=timing.MOVE_TIME, metavar="SECONDS", help=words)
        words = f"in one tournament (default {timing.MOST_AT_ONCE} for Python, else {playing.PROCESSES_AT_ONCE})"
        parser.add_argument("--at-once", type=int, metavar="MATCHES", help=f"the most matches under way {words}")
        parser.add_argument("--allow-http", action="store_true", help="send the token unencrypted to another computer")

    def run_from_argv(self, argv: list[str]) -> None:
        parser = self.create_parser(argv[0], argv[1], allow_abbrev=False)
        parser.__class__ = Parser
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # so that the agent's processes are ended too
        try:
            self.handle(**vars(parser.parse_intermixed_args(argv[2:])))
        except KeyboardInterrupt:
            self._say("Disconnected. Its matches wait for it.")

    def handle(self, *, address: str, file: str | None, command: str | None, **options: Any) -> None:
        greeting = {key: options[key] for key in ("name", "contest", "move_time", "at_once")}
        playing.connect(address, file, command, greeting, options["allow_http"], self._say)

    def _say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()
