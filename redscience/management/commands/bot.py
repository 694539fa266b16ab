from typing import Any

from django.core.management.base import CommandParser

from common.errors import Refusal
from common.names import quoted
from players import variants
from players.models import Player
from redscience.management.base import RedscienceCommand, add_json


class Command(RedscienceCommand):
    help = "Show a built-in bot's options, or make a variant of it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="a built-in bot with options, such as MCTS-100")
        parser.add_argument("new", nargs="?", help="the name of a variant to make")
        parser.add_argument("changes", nargs="*", metavar="OPTION=VALUE", help="how the variant differs")
        add_json(parser)

    def handle(self, *, name: str, new: str | None, changes: list[str], **options: Any) -> None:
        bot = Player.named(name)
        if new and "=" in new:
            raise Refusal(f"A bot's options never change. Name the variant before {quoted(new)}.")
        if new is not None:
            bot = variants.create_variant(bot, new, dict(map(_change, changes)))
        chosen = variants.chosen_options(bot)
        if options["json"]:
            self.write_json({"name": bot.name, "kind": bot.algorithm, "options": chosen})
            return
        self.stdout.write(f"{'Created ' if new is not None else ''}{bot}: {bot.kind.label}.")
        for key, option in variants.options_of(bot).items():
            allowed = ", ".join(option.choices) or f"{option.low:,} to {option.high:,}"
            self.stdout.write(f"  {key}={chosen[key]} ({allowed}). {option.hint}")


def _change(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise Refusal(f"{quoted(text)} is not of the form OPTION=VALUE.")
    return key.strip().lower(), value.strip()
