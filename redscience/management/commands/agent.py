from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from common.errors import Refusal
from common.names import checked_name, printable, quoted
from players.agents import bundles, versions
from redscience.management.base import RedscienceCommand, add_json


class Command(RedscienceCommand):
    help = "Store an agent or a new version of it, show its log, or allow uploads."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="store an agent, or a new version of it")
        add.add_argument("name")
        add.add_argument("file", nargs="?", metavar="FILE[:Class]", help="a Python file, a program, a zip or a folder")
        add.add_argument("--command", help="runs a program that speaks the protocol, among the files if there are any")
        add_json(add)
        log = actions.add_parser("log", help="show what an agent has printed, and why it forfeited")
        log.add_argument("name")
        log.add_argument("--number", type=int, help="of the version; by default the latest")
        uploads = actions.add_parser("uploads", help="allow or forbid uploads of agents on the site")
        uploads.add_argument("switch", choices=["on", "off"])

    def handle(self, *, action: str, **options: Any) -> None:
        getattr(self, f"_{action}")(**options)

    def _add(self, *, name: str, file: str | None, command: str | None, **options: Any) -> None:
        checked_name(name)
        if command is not None:
            bundle, origin = bundles.from_command(command, file), command
        elif file:
            path, class_name = bundles.split_class(file)
            bundle, origin = bundles.from_path(path, class_name), f"{Path(path).resolve()}:{class_name}".rstrip(":")
        else:
            raise Refusal("Give a FILE, or a --command.")
        try:
            versions.check_loads(bundle)
        except Refusal as refusal:
            raise Refusal(f"{quoted(file or origin)} does not load. {refusal}") from None
        version = versions.add(name, bundle, origin)
        if options["json"]:
            self.write_json({"name": str(version.player), "version": version.number})
        else:
            self.stdout.write(f"{version.player} is at version {version.number}.")

    def _log(self, *, name: str, number: int | None, **_: Any) -> None:
        agent = versions.agent_named(name)
        version = next(
            (each for each in agent.agent_versions.order_by("-number") if number in (None, each.number)), None
        )
        if version is None:
            raise Refusal(f"{agent} has no version {number}.")
        for line in versions.log_of(version).splitlines():
            self.stdout.write(printable(line.expandtabs()))  # or it could steer the terminal

    def _uploads(self, *, switch: str, **_: Any) -> None:
        versions.switch_uploads(switch == "on")
        self.stdout.write(f"Uploads of agents are {switch}.")
