"""What every command shares: a ready database, plain errors and JSON output."""

import json
import traceback
from collections.abc import Iterable, Sequence
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.db import DatabaseError

from common import interrupts, readiness
from common.errors import Refusal
from common.files import disk, reserved
from players.policies.forfeits import MOVE_TIME
from redscience.management import compiling
from redscience.management.parser import DJANGOS_OPTIONS, Parser
from redscience.operations import occupancy
from redscience.preparation import prepare

MAX_WORKERS = 256


class RedscienceCommand(BaseCommand):
    needs_a_ready_database = True
    requires_system_checks = []
    suppressed_base_arguments = DJANGOS_OPTIONS

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, allow_abbrev=False, **kwargs)
        parser.__class__ = Parser  # Django offers no other way to choose the class
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            with interrupts.unmasked(), readiness.guarded(compiling.report_on_a_terminal):
                occupancy.enter()
                reserved.reserve(occupancy.own_paths())
                if self.needs_a_ready_database:
                    prepare()
                return super().execute(*args, **options)
        except DatabaseError as error:
            cause = disk.trouble(error) or f"The database failed: {str(error).strip().splitlines()[0]}"
            raise Refusal(cause) from None
        except (Refusal, OSError, KeyboardInterrupt) as error:
            traceback.clear_frames(error.__traceback__)  # output that was cut short ends its queries while it still can
            raise

    def say(self, line: str) -> None:
        """Print a line at once, even into a pipe."""
        self.stdout.write(line)
        self.stdout.flush()

    def write_json(self, value: Any) -> None:
        self.stdout.write(json.dumps(value, allow_nan=False))

    def write_table(self, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """Print a table. The first column is text; the rest are figures, and None is a blank."""
        lines = [header, *(["-" if cell is None else str(cell) for cell in row] for row in rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        for first, *rest in lines:
            self.stdout.write("  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]))


def add_json(parser: CommandParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON value and nothing else")


def add_seed(parser: CommandParser) -> None:
    parser.add_argument("--seed", type=int, help="the same seed on the same data gives the same result")


def add_move_time(parser: CommandParser) -> None:
    words = f"an agent's processor time for each move, or a remote one's by the clock (default {MOVE_TIME:g})"
    parser.add_argument("--move-time", type=float, default=MOVE_TIME, metavar="SECONDS", help=words)


def within(option: str, value: int, low: int, high: int) -> int:
    if not low <= value <= high:
        raise Refusal(f"{option} must be from {low} to {high}, not {value}.")
    return value
