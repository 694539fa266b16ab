from dataclasses import replace
from typing import Any

from django.core.management.base import CommandParser

from common.seeds import chosen_seed
from games.models import RuleSet
from players.models import RANDOM, Player
from redscience.management.base import MAX_WORKERS, add_json, add_move_time, add_seed, within
from redscience.management.player_arguments import HELP, is_file, player_for
from redscience.management.tournament_command import TournamentCommand
from tournaments.models import Tournament
from tournaments.running.planning import SetPlan


class Command(TournamentCommand):
    help = "Run and record a tournament of one set."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game")
        parser.add_argument("players", nargs="+", metavar="player", help=HELP)
        parser.add_argument("-n", dest="matches", type=int, default=100, help="how many matches (default 100)")
        parser.add_argument("--opening", type=int, default=0, help="up to this many first moves are random")
        parser.add_argument("--workers", type=int, default=1, help="how many processes play")
        add_move_time(parser)
        add_seed(parser)
        add_json(parser)

    def handle(self, *, game: str, players: list[str], matches: int, opening: int, **options: Any) -> None:
        rule_set = RuleSet.named(game)
        workers = within("--workers", options["workers"], 1, MAX_WORKERS)
        stand_ins = [Player.named(RANDOM if is_file(name) else name) for name in players]
        plan = SetPlan(rule_set, stand_ins, matches, opening, options["move_time"])  # checked before a file is stored
        chosen_seed(options["seed"])
        plan = replace(plan, players=[player_for(name, rule_set) for name in players])
        name = Tournament.free_name(f"{' vs '.join(map(str, plan.players))} at {plan.game}")
        tournament = self.start(name, [plan], options["seed"])
        self.finish(tournament, workers)
        self.report(tournament, options["json"])
