import time
from typing import Any

from django.core.management.base import CommandParser

from common.errors import Refusal
from common.names import name_key, unknown
from games.models import RuleSet
from players import roster, weights
from players.ai import context
from players.models import Player
from redscience.management.base import RedscienceCommand, add_json

SHIFTS_SHOWN = 8


class Command(RedscienceCommand):
    help = "Show a player's score for each legal move."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game")
        parser.add_argument("player")
        parser.add_argument("moves", nargs="*", metavar="move", help="the moves so far")
        parser.add_argument("--subtle", action="store_true", help="the mover's impulse is Subtle, not Basic")
        parser.add_argument("--rare", action="store_true", help="the mover's impulse is Rare, not Common")
        parser.add_argument("--flag", default="Random", help=f"for every opponent: {', '.join(context.FLAGS)}")
        parser.add_argument("--select", metavar="MOVE", help="analyse the sensitivity of this move, not the best one")
        add_json(parser)

    def handle(self, *, game: str, player: str, moves: list[str], **options: Any) -> None:
        from games.position import Position
        from games.replay import play_numbered
        from players.ai.analysis import Viewpoint

        rule_set, bot = RuleSet.named(game), Player.named(player)
        roster.check_ready(bot)
        roster.check_plays(bot, rule_set)
        impulses = context.SUBTLE * options["subtle"] | context.RARE * options["rare"]
        situation = context.pack(impulses, [_flag(options["flag"])] * (rule_set.rules.players - 1))
        position = Position.start(rule_set.engine)
        for number, text in enumerate(moves, 1):
            position = play_numbered(position, number, text)
        if position.over:
            raise Refusal("The match is over after those moves, so there is no move to score.")
        if position.mover is None:
            event = position.game.move_text(position.chance_event(0))
            raise Refusal(f"Chance comes next, so there is no move to score. Add what it brings, such as {event}.")
        version = weights.current(bot, rule_set)
        viewpoint = Viewpoint(position, weights.policy(bot, version, rule_set), situation, int(time.time()))
        judgements = viewpoint.judgements()
        selected = judgements[0].move if options["select"] is None else position.read(options["select"])
        found: dict[str, Any] = {
            "moves": [
                {"move": position.game.move_text(each.move)}
                | {key: getattr(each, key) for key in ("score", "t_score", "s_score", "faith_factor", "probabilities")}
                for each in judgements
            ],
            "selected": position.game.move_text(selected),
            "sensitivity": [
                {"property": each.words, "shift": each.shift} for each in viewpoint.shifts(selected)[:SHIFTS_SHOWN]
            ],
            "note": weights.note(bot, version, rule_set),
        }
        if options["json"]:
            self.write_json(found)
        else:
            self._write(found)

    def _write(self, found: dict[str, Any]) -> None:
        from players.ai.labels import by_outcome

        if found["note"]:
            self.stdout.write(found["note"])
        rows = [
            (each["move"], f"{each['score']:+.3f}", *(f"{p:.0%}" for p in by_outcome(each["probabilities"]).values()))
            for each in found["moves"]
        ]
        self.write_table(("move", "score", "win", "draw", "lose"), rows)
        if shifts := [(each["property"], f"{each['shift']:+.3f}") for each in found["sensitivity"] if each["shift"]]:
            self.stdout.write("")
            self.write_table((f"what would change the score of {found['selected']}", "shift"), shifts)


def _flag(name: str) -> int:
    keys = [name_key(flag) for flag in context.FLAGS]
    if (key := name_key(name.replace("-", " "))) not in keys:
        raise unknown("flag", name, context.FLAGS)
    return keys.index(key)
