from typing import Any

from django.core.management.base import CommandParser

from redscience.management.base import add_json
from redscience.management.tournament_command import TournamentCommand
from tournaments.models import Tournament


class Command(TournamentCommand):
    help = "Show a tournament's state and results."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("tournament")
        add_json(parser)

    def handle(self, *, tournament: str, json: bool, **_: Any) -> None:
        self.report(Tournament.named(tournament), json)
