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
        only = f"one of {', '.join(bench.USUAL)}; or of the slow ones, which run only by name: {', '.join(bench.SLOW)}"
        parser.add_argument("--only", metavar="NAME", help=only)
        add_json(parser)

    def handle(self, *, only: str | None, **options: Any) -> None:
        from redscience.bench import isolation

        if only is not None and name_key(only) not in (*bench.USUAL, *bench.SLOW):
            raise unknown("benchmark", only, (*bench.USUAL, *bench.SLOW))
        say = (lambda _: None) if options["json"] else self._say
        found: list[dict[str, Any]] = []
        for name in [name_key(only)] if only else bench.USUAL:
            module = f"{bench.__name__}.{name.replace('-', '_')}"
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

    def _say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()
