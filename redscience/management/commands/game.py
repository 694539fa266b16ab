from typing import Any

from django.core.management.base import CommandParser

from games.models import RuleSet
from redscience.management.base import RedscienceCommand, add_json


class Command(RedscienceCommand):
    help = "Show a game's rules."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        add_json(parser)

    def handle(self, *, name: str, json: bool, **_: Any) -> None:
        game = RuleSet.named(name)
        rules = game.rules
        if json:
            about = {"name": game.name, "family": game.family, "players": rules.players}
            self.write_json(about | {"rules": rules.record(), "words": rules.words()})
        else:
            self.stdout.write("\n".join([f"{game}: {rules.summary()}", *rules.words()]))
