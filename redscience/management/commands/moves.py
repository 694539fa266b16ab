from typing import Any

from django.core.management.base import CommandParser

from common.files import write_file
from games.models import RuleSet
from redscience.management.base import RedscienceCommand
from tournaments.record import sheets


class Command(RedscienceCommand):
    help = "Write a game's recorded moves as CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game")
        parser.add_argument("file")

    def handle(self, *, game: str, file: str, **_: Any) -> None:
        write_file(file, sheets.moves(RuleSet.named(game)).lines())
