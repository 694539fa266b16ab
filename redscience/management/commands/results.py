from typing import Any

from django.core.management.base import CommandParser

from common.files import write_file
from redscience.management.base import add_json
from redscience.management.tournament_command import TournamentCommand
from tournaments.models import Tournament
from tournaments.record import sheets


class Command(TournamentCommand):
    help = "Show a tournament's state and results."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("tournament")
        parser.add_argument("--matches", metavar="FILE", help="also write a row for each match, as CSV")
        add_json(parser)

    def handle(self, *, tournament: str, matches: str | None, json: bool, **_: Any) -> None:
        found = Tournament.named(tournament)
        if matches is not None:
            write_file(matches, sheets.matches(found).lines())
        self.report(found, json)
