from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.management.base import CommandParser

from common.errors import Refusal
from common.names import checked_name, printable, quoted
from common.wording import counted
from games import registry
from games.interface import Game
from games.models import RuleSet
from players.agents import bundles, versions
from players.policies.forfeits import checked_move_time, in_words
from redscience.management.base import RedscienceCommand, add_json, add_move_time

if TYPE_CHECKING:
    from players.agents.trial import Report

LOG_LINES_SHOWN = 20
FILE_HELP = "a Python file, a program, a .zip, a .tar.gz or a folder"


class Command(RedscienceCommand):
    help = "Check an agent as a contest would, store it or a new version, show its log, or allow uploads."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        add = actions.add_parser("add", help="store an agent, or a new version of it")
        add.add_argument("name")
        add.add_argument("file", nargs="?", metavar="FILE[:Class]", help=FILE_HELP)
        add.add_argument("--command", help="runs a program that speaks the protocol, among the files if there are any")
        add_json(add)
        check = actions.add_parser("check", help="say what a contest would make of a hand-in")
        check.add_argument("game", help="a game's name, or a rule set's file")
        check.add_argument("file", metavar="FILE[:Class]", help=FILE_HELP)
        check.add_argument("--after", nargs="*", metavar="MOVE", help="ask only for its move after these")
        add_move_time(check)
        add_json(check)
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
            bundle = bundles.from_command(command, file)
            origin = command
        elif file:
            path, class_name = bundles.split_class(file)
            bundle = bundles.from_path(path, class_name)
            origin = f"{Path(path).resolve()}:{class_name}".rstrip(":")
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

    def _check(self, *, game: str, file: str, after: list[str] | None, move_time: float, **options: Any) -> None:
        from players.agents import trial  # loads Numba

        reports = []
        for report in trial.reports(file, _game(game), checked_move_time(move_time), settings.HOME.resolve(), after):
            reports.append(report)
            if not options["json"]:
                self._write_report(report)
        if options["json"]:
            self.write_json({"agents": [report._asdict() for report in reports]})
        if failed := [report.name for report in reports if not report.passed]:
            raise Refusal(f"Not ready to hand in: {printable(', '.join(failed))}.")
        if not options["json"] and after is None:
            self.say("It is ready to hand in.")

    def _write_report(self, report: "Report") -> None:
        self.say(f"{printable(report.name)}: {counted(report.bytes, 'byte')}")
        if report.problem:
            self.say(f"  It does not load. {report.problem}")
        elif matches := report.wins + report.draws + report.losses:
            results = f"won {report.wins}, drew {report.draws} and lost {report.losses}"
            self.say(f"  It loads. In {matches} matches against Random it {results}.")
        if report.move:
            self.say(f"  It plays {report.move}.")
        if report.seconds_a_move is not None:
            self.say(f"  A move takes {1000 * report.seconds_a_move:,.1f} ms on average.")
        if report.reasons:
            self.say(f"  It forfeited {in_words(report.forfeits)}.")
        for reason in report.reasons:
            self.say(f"  {reason}")
        if report.log and (report.move or not report.passed):
            self.say("  The end of its log:")
            for line in report.log.splitlines()[-LOG_LINES_SHOWN:]:
                self.say(f"    {printable(line.expandtabs())}")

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


def _game(given: str) -> Game:
    """A student has a contest's own game as the file that its page exports."""
    is_file = given.lower().endswith((".json", ".py")) and Path(given).is_file()
    return registry.given_game(given) if is_file else RuleSet.named(given).engine
