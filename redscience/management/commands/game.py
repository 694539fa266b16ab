from typing import Any

from django.core.management.base import CommandParser

from common.errors import Refusal
from common.files import read_text, write_file
from games.models import RuleSet
from games.rule_files import described, exported, import_rule_set
from players import accounts
from redscience.management.base import RedscienceCommand, add_json, add_seed


class Command(RedscienceCommand):
    help = "Show, export or import a game's rules, or report on how it plays."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        action = parser.add_mutually_exclusive_group()
        action.add_argument("-e", dest="export", metavar="FILE", help="export the rule set, as JSON")
        action.add_argument(
            "-i", dest="source", nargs=2, metavar=("FILE", "TOKEN"), help="import JSON, or a game in Python"
        )
        action.add_argument("--report", action="store_true", help="measure how fair, long and deep it is")
        add_seed(parser)
        add_json(parser)

    def handle(self, *, name: str, export: str | None, source: list[str] | None, **options: Any) -> None:
        if options["seed"] is not None and not options["report"]:
            raise Refusal("--seed goes with --report.")
        if source:
            creator = accounts.trainer_with_token(source[1])
            import_rule_set(name, read_text(source[0]), creator)
        game = RuleSet.named(name)
        if export is not None:
            write_file(export, [exported(game)])
        if options["report"]:
            self._report(game, options["seed"], options["json"])
        elif options["json"]:
            self.write_json(described(game))
        else:
            summary = game.rules.summary()
            further = [each for each in game.rules.words() if each.removesuffix(".") != summary]
            self.stdout.write("\n".join([f"{game}: {summary}", *further]))

    def _report(self, game: RuleSet, seed: int | None, as_json: bool) -> None:
        from redscience.management import foreground  # these load the engine, which the other actions do not need
        from tournaments.report import reports

        report = reports.request(game.rules, None, seed)
        foreground.finish(report.work, lambda: reports.progress(report.pk))
        report.refresh_from_db()
        found = {"name": game.name, **reports.described(report)}
        if as_json:
            self.write_json(found)
        else:
            self.stdout.write("\n".join([f"{game}: {game.rules.summary()}", *found["words"]]))
