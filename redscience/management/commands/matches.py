from typing import Any

from django.core.management.base import CommandParser

from common.errors import Refusal
from common.files import opened
from games.models import RuleSet
from players import accounts
from redscience.management.base import add_json
from redscience.management.tournament_command import TournamentCommand
from tournaments.running import importing, planning


class Command(TournamentCommand):
    help = "Import matches that were recorded elsewhere, as an unrated tournament."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("action", choices=["import"])
        parser.add_argument("file", help="SGF, PGN, GGF, .psq, Kaggle episodes, JSON Lines or a match to a line")
        parser.add_argument("token", help="a Trainer's or an Admin's")
        parser.add_argument("--name", required=True, help="the tournament's")
        parser.add_argument("--game", help="for matches whose file does not name it")
        add_json(parser)

    def handle(self, *, file: str, token: str, name: str, game: str | None, json: bool, **_: Any) -> None:
        owner = accounts.trainer_with_token(token)
        with opened(file) as source:
            tournament = importing.start(name, source, RuleSet.named(game) if game else None, owner)
        self.finish(tournament)
        if not tournament.sets.exists() and (first := tournament.left_out.first()):
            planning.delete(tournament)
            raise Refusal(f"No match can be imported. The first is line {first.line}: {first.reason}")
        self.report(tournament, json)
