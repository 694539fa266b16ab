from typing import Any

from django.core.management.base import CommandParser

from common.files import write_file
from games.models import RuleSet
from redscience.management.base import RedscienceCommand
from tournaments.models import Tournament
from tournaments.record import sheets


class Command(RedscienceCommand):
    help = "Write a game's recorded moves as CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game")
        parser.add_argument("file")
        parser.add_argument("--tournament", metavar="NAME", help="only the moves of this tournament")

    def handle(self, *, game: str, file: str, tournament: str | None, **_: Any) -> None:
        only = None if tournament is None else Tournament.named(tournament)
        write_file(file, sheets.moves(RuleSet.named(game), only).lines())
