from importlib import import_module
from typing import Any

from django.core.management.base import CommandParser

from common.errors import Refusal
from common.names import name_key, unknown
from redscience import bench
from redscience.management.base import RedscienceCommand, add_json


class Command(RedscienceCommand):
    help = "Measure speed and strength, side by side with peers, on a temporary site."

    def add_arguments(self, parser: CommandParser) -> None:
        slow = *bench.SLOW, *bench.SITE
        only = f"one of {', '.join(bench.USUAL)}; or of the slow ones, which run only by name: {', '.join(slow)}"
        parser.add_argument("--only", metavar="NAME", help=only)
        parser.add_argument("--site", action="store_true", help=f"run those of the site: {', '.join(bench.SITE)}")
        add_json(parser)

    def handle(self, *, only: str | None, **options: Any) -> None:
        from redscience.bench import isolation

        if only is not None and name_key(only) not in (names := (*bench.USUAL, *bench.SLOW, *bench.SITE)):
            raise unknown("benchmark", only, names)
        say = (lambda _: None) if options["json"] else self.say
        found: list[dict[str, Any]] = []
        for name in [name_key(only)] if only else bench.SITE if options["site"] else bench.USUAL:
            module = f"{bench.__name__}.{'site.' * (name in bench.SITE)}{name.replace('-', '_')}"
            about = import_module(module).__doc__ or ""
            found.append({"name": name, "about": about.partition("\n")[0], "figures": [], "skipped": None})
            say(f"{name}: {found[-1]['about']}")
            try:
                for figure in isolation.figures(module):
                    found[-1]["figures"].append(figure.described())
                    say(f"  {figure}")
            except Refusal as refusal:
                if only:
                    raise Refusal(f"Could not run {name}. {refusal}") from None
                found[-1]["skipped"] = str(refusal)
                say(f"  Skipped. {refusal}")
        if options["json"]:
            self.write_json({"benchmarks": found})
