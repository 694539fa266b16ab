from typing import Any

from django.core.management.base import CommandParser

from common.errors import Refusal
from common.files import read_text
from games.finder import GameFinder
from games.models import RuleSet
from redscience.management.base import RedscienceCommand


class Command(RedscienceCommand):
    help = "Check games that were recorded elsewhere."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help="SGF, PGN, GGF, .psq, Kaggle episodes, JSON Lines or a match to a line")
        parser.add_argument("--game", help="for matches whose file does not name it")

    def handle(self, *, file: str, game: str | None, **_: Any) -> None:
        from games.records import formats
        from games.records.replay import replay_line

        finder = GameFinder(RuleSet.named(game) if game else None, drafts=True)
        records = [*formats.split(read_text(file))]
        errors = []
        for line, text in records:
            self.write_json(result := replay_line(text, lambda wanted: finder.find(wanted).engine))
            if "error" in result:
                errors.append(f"line {line}: {result['error']}")
        if errors:
            raise Refusal(f"{len(errors)} of {len(records)} games did not replay. The first is {errors[0]}")
