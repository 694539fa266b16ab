from typing import Any

from django.core.management.base import CommandParser

from common.progress import Step
from curriculum import verdicts
from games.models import RuleSet
from players import roster
from players.models import Player
from redscience.management import foreground
from redscience.management.base import RedscienceCommand, add_json


class Command(RedscienceCommand):
    help = "Prove that a bot cannot lose a small game, or show how to beat it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game")
        parser.add_argument("player")
        add_json(parser)

    def handle(self, *, game: str, player: str, **options: Any) -> None:
        rule_set, bot = RuleSet.named(game), Player.named(player)
        roster.check_ready(bot)
        verdict = verdicts.request(bot, rule_set)
        foreground.finish(verdict.work, lambda: Step(f"Verifying {bot}"))
        verdict.refresh_from_db()
        found = verdicts.described(verdict)
        if options["json"]:
            self.write_json(found)
        elif verdict.unbeatable:
            self.stdout.write(f"{bot} cannot lose {rule_set}, in any of {verdict.positions:,} positions.")
        else:
            self.stdout.write(f"{bot} can be beaten at {rule_set}. {verdicts.circumstances(verdict)}")
            self.stdout.write(" ".join(found["losing_line"]))
