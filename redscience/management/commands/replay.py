import functools
from typing import Any

from django.core.management.base import CommandParser

from common.errors import Refusal
from common.files import read_text
from games.models import RuleSet
from redscience.management.base import RedscienceCommand


class Command(RedscienceCommand):
    help = "Check games that were recorded elsewhere."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help='JSON Lines, each like {"game": "Tic-Tac-Toe", "moves": ["2,2", "1,3"]}')

    def handle(self, *, file: str, **_: Any) -> None:
        from games.replay import replay_line

        lines = [(number, line) for number, line in enumerate(read_text(file).split("\n"), 1) if line.strip()]
        if not lines:
            raise Refusal("The file is empty.")
        game_named = functools.cache(lambda name: RuleSet.named(name).engine)
        errors = []
        for number, line in lines:
            self.write_json(result := replay_line(line, game_named))
            if "error" in result:
                errors.append(f"line {number}: {result['error']}")
        if errors:
            raise Refusal(f"{len(errors)} of {len(lines)} games did not replay. The first is {errors[0]}")
