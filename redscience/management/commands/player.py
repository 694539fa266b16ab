from typing import Any

from django.core.management.base import CommandParser

from common.files import opened, write_file
from curriculum.evaluation.summary import player_summary
from players import accounts, directory
from players.ai.algorithms import all_sliders
from players.models import Player
from redscience.management.base import RedscienceCommand, add_json
from tournaments.record import sheets


class Command(RedscienceCommand):
    help = "Show a player, write its figures as CSV, or export or import an AI."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        action = parser.add_mutually_exclusive_group()
        action.add_argument("-e", dest="export", metavar="FILE", help="export the AI")
        action.add_argument(
            "-i", dest="source", nargs=2, metavar=("FILE", "TOKEN"), help="import an AI under this name"
        )
        action.add_argument("-s", dest="stats", metavar="FILE", help="write its stats")
        action.add_argument("-f", dest="favoritism", metavar="FILE", help="write its favoritism")
        add_json(parser)

    def handle(self, *, name: str, json: bool, **options: Any) -> None:
        player = _imported(name, *options["source"]) if options["source"] else Player.named(name)
        if options["export"] is not None:
            from curriculum.exchange.writing import export

            write_file(options["export"], [export(directory.ai_named(name))])
        elif options["stats"] is not None:
            write_file(options["stats"], sheets.stats(player).lines())
        elif options["favoritism"] is not None:
            write_file(options["favoritism"], sheets.favoritism(player).lines())
        self._show(player, json)

    def _show(self, player: Player, json: bool) -> None:
        summary = player_summary(player)
        if json:
            self.write_json(summary)
            return
        self.stdout.write(f"{player}: {player.kind.label}")
        if player.is_ai:
            sliders = player.settings.sliders  # PostgreSQL does not keep the order of their keys
            self.stdout.write(", ".join(f"{key} {sliders[key]:g}" for key in all_sliders() if key in sliders))
            self.stdout.write("Lessons: {lessons} ({moves_studied:,} moves). Pending: {pending}.".format(**summary))
        if not summary["stats"]:
            self.stdout.write("No matches yet.")
            return
        header = "game", "played", "won", "drawn", "lost", "against itself", "rating", "accuracy", "f1", "long game"
        self.write_table(header, map(_row, summary["stats"]))


def _imported(name: str, path: str, token: str) -> Player:
    from curriculum.exchange.reading import import_ai
    from curriculum.study.progress import study_step
    from redscience.management import foreground

    owner = accounts.trainer_with_token(token)
    with opened(path) as file:
        ai = import_ai(name, file, owner)
    foreground.finish(directory.study_work(ai), lambda: study_step(ai))  # if its weights were of another version
    return Player.objects.get(pk=ai.pk)


def _row(stats: dict[str, Any]) -> list[Any]:
    game = stats["game"] if stats["augmentation"] == "alone" else f"{stats['game']} ({stats['augmentation']})"
    figures = [None if stats[key] is None else f"{stats[key]:.2f}" for key in ("rating", "accuracy", "f1", "long_game")]
    return [game, stats["played"], stats["won"], stats["drawn"], stats["lost"], stats["self_play"], *figures]
