from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from common.files.sheets import read_sheet
from players import accounts
from redscience.management.base import add_json, add_seed
from redscience.management.tournament_command import TournamentCommand
from tournaments.models import Tournament
from tournaments.running.plan_files import read_plan


class Command(TournamentCommand):
    help = "Run a plan from a CSV or .xlsx file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="with the columns game,matches,player1,player2[,player3,player4,opening]")
        parser.add_argument("token", help="a Trainer's or an Admin's")
        parser.add_argument("--name", help="the default is the file's")
        parser.add_argument("--queue", action="store_true", help="leave it to the workers, and return at once")
        add_seed(parser)
        add_json(parser)

    def handle(self, *, file: str, token: str, name: str | None, queue: bool, **options: Any) -> None:
        owner = accounts.trainer_with_token(token)
        warnings: list[str] = []
        sets = read_plan(read_sheet(file), warnings.append)
        if queue:
            from redscience.server.queue import connect_doorbell

            connect_doorbell()
        name = Tournament.free_name(Path(file).stem) if name is None else name
        tournament = self.start(name, sets, options["seed"], owner)
        for warning in warnings:
            self.stderr.write(f"Warning: {warning}")
        if not queue:
            self.finish(tournament)
        self.report(tournament, options["json"], warnings=warnings)
