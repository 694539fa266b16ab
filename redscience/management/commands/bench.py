import json
from importlib import import_module
from typing import Any

from django.core.management.base import CommandParser

from common.errors import Refusal
from common.names import name_key, unknown
from redscience import bench
from redscience.management.base import MAX_WORKERS, RedscienceCommand, add_json, within
from redscience.server import pool


class Command(RedscienceCommand):
    help = "Measure speed and strength, side by side with peers, on a temporary site."

    def add_arguments(self, parser: CommandParser) -> None:
        quick, slow, site = (", ".join(bench.modules(folder)) for folder in (bench.QUICK, bench.SLOW, bench.SITE))
        parser.add_argument("--only", metavar="NAME", help=f"one of {quick}; or, run only by name: {slow}, {site}")
        parser.add_argument("--site", action="store_true", help=f"run those of the site: {site}")
        coaching = parser.add_argument_group("for exam, self-play, other-games, game-file-coaching and bad-teacher")
        coaching.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3], metavar="N")
        coaching.add_argument("--percent", type=int, default=100, help="of the usual number of matches of coaching")
        coaching.add_argument("--workers", type=int, default=pool.default_size())
        coaching.add_argument("--exam", metavar="FILE", help="solved Connect4 positions, as `exam` takes them")
        coaching.add_argument("--game", action="append", default=[], help="for those of several games: only this one")
        earlier = parser.add_argument_group("for earlier")
        earlier.add_argument("--commit", metavar="REV", help="the commit to measure the last one beside")
        earlier.add_argument("--row", action="append", default=[], help="only first-use, compiling, speed or tests")
        reviews = parser.add_argument_group("for review")
        reviews.add_argument("--losses", metavar="FILE", help="lost Connect4 matches, with their exact values")
        reviews.add_argument("--ai", metavar="FILE", help="an AI's export, in place of coaching the network")
        reviews.add_argument("--judge", action="append", default=[], help="only this: no-ai, default or network")
        add_json(parser)

    def handle(self, *, only: str | None, **options: Any) -> None:
        from redscience.bench import isolation, searched

        chosen = bench.modules(bench.SITE if options["site"] else bench.QUICK)
        if only is not None:
            every = bench.modules(bench.QUICK, bench.SLOW, bench.SITE)
            if name_key(only) not in every:
                raise unknown("benchmark", only, every)
            chosen = {name_key(only): every[name_key(only)]}
        share = within("--percent", options["percent"], 1, 1_000) / 100
        workers = options["workers"]
        within("--workers", workers, 1, MAX_WORKERS)
        choices = searched.Choices(options["seeds"], share, workers, options["exam"], options["game"])
        choices = choices._replace(commit=options["commit"], rows=options["row"])
        choices = choices._replace(losses=options["losses"], ai=options["ai"], judges=options["judge"])
        say = (lambda _: None) if options["json"] else self.say
        found: list[dict[str, Any]] = []
        for name, module in chosen.items():
            about = import_module(module).__doc__ or ""
            found.append({"name": name, "about": about.partition("\n")[0], "figures": [], "skipped": None})
            say(f"{name}: {found[-1]['about']}")
            try:
                for figure in isolation.figures(module, **{searched.VARIABLE: json.dumps(choices)}):
                    found[-1]["figures"].append(figure.described())
                    say(f"  {figure}")
            except Refusal as refusal:
                if only:
                    raise Refusal(f"Could not run {name}. {refusal}") from None
                found[-1]["skipped"] = str(refusal)
                say(f"  Skipped. {refusal}")
        if options["json"]:
            self.write_json({"benchmarks": found})
