from functools import partial
from typing import Any

from django.core.management.base import CommandParser

from games.models import RuleSet
from redscience.management import foreground
from redscience.management.base import RedscienceCommand, add_json


class Command(RedscienceCommand):
    help = "Review a match: which move lost, and what would have been better."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game")
        parser.add_argument("moves", nargs="+", metavar="move", help="with what chance brought; on stacks, also 4453")
        add_json(parser)

    def handle(self, *, game: str, moves: list[str], **options: Any) -> None:
        from tournaments.review import reviewing  # loads the engine, which listing the commands does not need

        review = reviewing.request(reviewing.Played.typed(RuleSet.named(game), moves), None)
        foreground.finish(review.work, partial(reviewing.progress, review.pk))
        review.refresh_from_db()
        found = reviewing.described(review)
        if options["json"]:
            self.write_json(found)
        else:
            self._write(found)

    def _write(self, found: dict[str, Any]) -> None:
        self.stdout.write(found["headline"])
        if marked := [*map(_row, filter(lambda each: each["mark"], found["moves"]))]:
            self.stdout.write("")
            self.write_table(("move", "seat", "played", "mark", "better", "points lost", "finding"), marked)
        self.stdout.write("")
        for seat, accuracy in enumerate(found["accuracy"]):
            played = "had no choice to make" if accuracy is None else f"had an accuracy of {accuracy:.0%}"
            luck = f", and luck brought it {100 * found['luck'][seat]:+.0f} points" if found["luck"] else ""
            self.stdout.write(f"Seat {seat + 1} {played}{luck}.")
        if not all(each["proved"] for each in found["moves"]):
            self.stdout.write(f"The estimates are by {found['judge']}. {found['advice'] or ''}".strip())


def _row(move: dict[str, Any]) -> tuple[str, ...]:
    words = (move[key] for key in ("seat", "move", "mark", "better"))
    return str(move["number"]), *words, f"{100 * move['loss']:.2f}", "proved" if move["proved"] else "estimate"
