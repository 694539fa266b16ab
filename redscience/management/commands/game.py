from typing import Any

from django.core.management.base import CommandParser

from common.files import read_text, write_file
from games.models import RuleSet
from games.rule_files import described, exported, import_rule_set
from players import accounts
from redscience.management.base import RedscienceCommand, add_json


class Command(RedscienceCommand):
    help = "Show, export or import a game's rules."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        action = parser.add_mutually_exclusive_group()
        action.add_argument("-e", dest="export", metavar="FILE", help="export the rule set, as JSON")
        action.add_argument("-i", dest="source", nargs=2, metavar=("FILE", "TOKEN"), help="import one under this name")
        add_json(parser)

    def handle(self, *, name: str, export: str | None, source: list[str] | None, **options: Any) -> None:
        if source:
            creator = accounts.trainer_with_token(source[1])
            import_rule_set(name, read_text(source[0]), creator)
        game = RuleSet.named(name)
        if export is not None:
            write_file(export, [exported(game)])
        if options["json"]:
            self.write_json(described(game))
        else:
            self.stdout.write("\n".join([f"{game}: {game.rules.summary()}", *game.rules.words()]))
