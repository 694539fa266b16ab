from typing import Any

from django.core.management.base import CommandParser

from games.models import RuleSet
from players.models import Player
from redscience.management.base import MAX_WORKERS, add_json, add_seed, within
from redscience.management.tournament_command import TournamentCommand
from tournaments.models import Tournament
from tournaments.running.planning import SetPlan


class Command(TournamentCommand):
    help = "Run and record a tournament of one set."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game")
        parser.add_argument("players", nargs="+", metavar="player")
        parser.add_argument("-n", dest="matches", type=int, default=100, help="how many matches (default 100)")
        parser.add_argument("--opening", type=int, default=0, help="up to this many first moves are random")
        parser.add_argument("--workers", type=int, default=1, help="how many processes play")
        add_seed(parser)
        add_json(parser)

    def handle(self, *, game: str, players: list[str], matches: int, opening: int, **options: Any) -> None:
        plan = SetPlan(RuleSet.named(game), [*map(Player.named, players)], matches, opening)
        workers = within("--workers", options["workers"], 1, MAX_WORKERS)
        name = Tournament.free_name(f"{' vs '.join(map(str, plan.players))} at {plan.game}")
        tournament = self.start(name, [plan], options["seed"])
        self.finish(tournament, workers)
        self.report(tournament, options["json"])
