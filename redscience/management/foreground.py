"""Doing long work in a command's own process, with a progress bar on a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from common.jobs import Work, runner
from common.progress import Step
from redscience.server import pool


def finish(work: Work, step: Callable[[], Step | None], workers: int = 1) -> None:
    with pool.workers(workers - 1, work) as helpers, _bar() as bar:
        helpers.start()
        task = bar.add_task("Starting", total=None)

        def show() -> None:
            if not bar.disable and (now := step()):
                bar.update(task, description=now.doing, completed=now.done, total=now.total or None)

        runner.finish(work, show)


@contextmanager
def counting(doing: str, total: int) -> Iterator[Callable[[int], None]]:
    """Show a progress bar for work that is no job. Call what this yields with how much more has been done."""
    with _bar() as bar:
        task = bar.add_task(doing, total=total)
        yield lambda done: bar.advance(task, done)


def _bar() -> Progress:
    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    return Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)
