import tempfile
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from common.errors import Refusal
from common.files import write_file
from redscience.management import foreground
from redscience.management.base import RedscienceCommand


class Command(RedscienceCommand):
    help = "Raise, benchmark and fork AIs by the acceptance plan, and write a report."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, help="the report is index.html in it")
        parser.add_argument("--quick", action="store_true", help="with far fewer matches")

    def handle(self, *, folder: Path, quick: bool, **_: Any) -> None:
        from curriculum.acceptance import plan, report

        try:  # before the minutes of work
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except (OSError, ValueError) as error:
            raise Refusal(f"Cannot write in {folder}: {getattr(error, 'strerror', error)}.") from None
        run = plan.Run(quick, foreground.finish)
        run.carry_out()
        write_file(str(folder / "index.html"), [report.page(run).encode()])
        self.stdout.write(
            f"Wrote {folder / 'index.html'}. To see how it thinks, play {run.best.ai} at {run.best.game}."
        )
