from functools import partial
from typing import Any

from django.core.management.base import CommandParser

from common.seeds import chosen_seed
from curriculum.evaluation import comparisons
from games.models import RuleSet
from redscience.management import foreground
from redscience.management.base import RedscienceCommand, add_json, add_seed
from redscience.management.player_arguments import HELP, is_file, player_for
from tournaments.arithmetic.evidence import CONFIDENCE, DEFAULT_MARGIN, checked_margin


class Command(RedscienceCommand):
    help = "Find whether player A is stronger than player B, from as few matches as make it clear."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game")
        parser.add_argument("a", metavar="A", help=HELP)
        parser.add_argument("b", metavar="B")
        margin = f"the smallest difference that matters; {DEFAULT_MARGIN} by default"
        parser.add_argument("--margin", type=float, default=DEFAULT_MARGIN, metavar="ELO", help=margin)
        add_seed(parser)
        add_json(parser)

    def handle(self, *, game: str, a: str, b: str, margin: float, seed: int | None, **options: Any) -> None:
        rule_set = RuleSet.named(game)
        margin = checked_margin(margin)
        seed = chosen_seed(seed)
        players = {each: player_for(each, rule_set) for each in sorted((a, b), key=is_file)}
        comparison = comparisons.request(rule_set, players[a], players[b], margin, seed)
        foreground.finish(comparison.work, partial(comparisons.progress, comparison.pk))
        found = comparisons.described(comparison.pk)
        if options["json"]:
            self.write_json(found)
            return
        low, high = found["interval"]
        self.stdout.write(f"At {found['game']}: {comparisons.headline(found)}{'.' if found['verdict'] else ''}")
        self.stdout.write("{a} scored {score:.1%} in {matches:,} matches, which is {elo:+z.0f} Elo.".format(**found))
        self.stdout.write(f"The {CONFIDENCE:.0%} interval of that score is from {low:.1%} to {high:.1%}.")
        for remark in comparisons.remarks(found):
            self.stdout.write(remark)
