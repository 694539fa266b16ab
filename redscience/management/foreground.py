"""Doing a job in a command's own process, with a progress bar on a terminal."""

from collections.abc import Callable

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from common import runner
from common.jobs import Work
from common.progress import Step
from redscience.crew import Crew


def finish(work: Work, step: Callable[[], Step | None], workers: int = 1) -> None:
    console = Console(stderr=True)
    with Crew(workers - 1, work) as helpers:
        helpers.start()
        if not console.is_terminal:
            runner.finish(work)
            return
        from common.compiled import when_compiling

        when_compiling(console.print)
        columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task("Starting", total=None)

            def show() -> None:
                if now := step():
                    bar.update(task, description=now.doing, completed=now.done, total=now.total or None)

            runner.finish(work, show)
