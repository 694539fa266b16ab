from typing import Any

from django.core.management.base import CommandParser

from common.progress import Step
from curriculum.evaluation import proofs
from games.models import RuleSet
from players import directory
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
        rule_set = RuleSet.named(game)
        bot = Player.named(player)
        directory.check_ready_for(bot, rule_set)
        proof = proofs.request(bot, rule_set)
        foreground.finish(proof.work, lambda: Step(f"Verifying {bot}"))
        proof.refresh_from_db()
        found = proofs.described(proof)
        if options["json"]:
            self.write_json(found)
        elif proof.unbeatable:
            self.stdout.write(f"{bot} cannot lose {rule_set}, in any of {proof.positions:,} positions.")
        else:
            self.stdout.write(f"{bot} can be beaten at {rule_set}. {proofs.circumstances(proof)}")
            self.stdout.write(" ".join(found["losing_line"]))
