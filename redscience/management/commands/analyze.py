from typing import Any

from django.core.management.base import CommandParser

from games.models import RuleSet
from players.ai import context
from players.analysing import analysis
from players.models import Player
from redscience.management.base import RedscienceCommand, add_json


class Command(RedscienceCommand):
    help = "Show a player's score for each legal move."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game")
        parser.add_argument("player")
        parser.add_argument("moves", nargs="*", metavar="move", help="the moves so far; on stacks, also as in 4453")
        parser.add_argument("--subtle", action="store_true", help="the mover's impulse is Subtle, not Basic")
        parser.add_argument("--rare", action="store_true", help="the mover's impulse is Rare, not Common")
        parser.add_argument("--flag", default="Random", help=f"for every opponent: {', '.join(context.FLAGS)}")
        parser.add_argument("--select", metavar="MOVE", help="analyse the sensitivity of this move, not the best one")
        parser.add_argument("--threshold", type=float, metavar="X", help="say if the best move would play itself")
        add_json(parser)

    def handle(self, *, game: str, player: str, moves: list[str], **options: Any) -> None:
        chosen = {key: options[key] for key in ("subtle", "rare", "flag", "select", "threshold")}
        found = analysis(RuleSet.named(game), bot := Player.named(player), moves, **chosen)
        if options["json"]:
            self.write_json(found)
        else:
            self._write(found, bot)

    def _write(self, found: dict[str, Any], bot: Player) -> None:
        from players.ai.labels import by_outcome

        if found["note"]:
            self.stdout.write(found["note"])
        rows = [
            (each["move"], f"{each['score']:+.3f}", *(f"{p:.0%}" for p in by_outcome(each["probabilities"]).values()))
            for each in found["moves"]
        ]
        self.write_table(("move", "score", "win", "draw", "lose"), rows)
        chosen = next(each for each in found["moves"] if each["move"] == found["selected"])
        for words in chosen["certain"]:
            self.stdout.write(f"\n{found['selected']} {words}.")
        if line := chosen.get("line"):
            self.stdout.write(f"\nIt expects {' '.join(line)}")
        if reasons := [(each["words"], f"{each['shift']:+.3f}") for each in chosen["reasons"]]:
            self.stdout.write("")
            self.write_table((f"what it sees: {found['selected']}…", "shift"), reasons)
        if shifts := [(each["property"], f"{each['shift']:+.3f}") for each in found["sensitivity"] if each["shift"]]:
            self.stdout.write("")
            self.write_table((f"what would change the score of {found['selected']}", "shift"), shifts)
        if found["automatic"] is not None:
            words = "would play itself" if found["automatic"] else "would wait"
            self.stdout.write(f"\n{rows[0][0]} {words}. The highest possible score is {found['highest_score']:.3g}.")
