from typing import Any

from django.core.management.base import CommandParser

from curriculum.summary import player_summary
from players.models import Player
from redscience.management.base import RedscienceCommand, add_json


class Command(RedscienceCommand):
    help = "Show a player."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        add_json(parser)

    def handle(self, *, name: str, json: bool, **_: Any) -> None:
        player = Player.named(name)
        summary = player_summary(player)
        if json:
            self.write_json(summary)
            return
        self.stdout.write(f"{player}: {player.description}")
        if player.is_ai:
            self.stdout.write(", ".join(f"{key} {value:g}" for key, value in player.settings.sliders.items()))
            self.stdout.write("Lessons: {lessons} ({moves_studied:,} moves). Pending: {pending}.".format(**summary))
        if not summary["stats"]:
            self.stdout.write("No matches yet.")
            return
        header = "game", "played", "won", "drawn", "lost", "rating", "accuracy", "f1", "long game"
        self.write_table(header, map(_row, summary["stats"]))


def _row(stats: dict[str, Any]) -> list[Any]:
    game = stats["game"] if stats["augmentation"] == "alone" else f"{stats['game']} ({stats['augmentation']})"
    figures = [None if stats[key] is None else f"{stats[key]:.2f}" for key in ("rating", "accuracy", "f1", "long_game")]
    return [game, stats["played"], stats["won"], stats["drawn"], stats["lost"], *figures]
