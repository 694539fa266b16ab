"""A command's child processes: started, replaced if they die, and stopped together."""

import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from typing import NamedTuple, Self

from common.jobs import Work
from redscience.server.stopping import GRACE_SECONDS


class Child(NamedTuple):
    """A module to run. It gets its parent's id, and then its arguments."""

    module: str
    arguments: Sequence[object] = ()
    descriptors: Sequence[int] = ()  # that it inherits

    def spawn(self) -> subprocess.Popen[bytes]:
        words = command(self.module, os.getpid(), *self.arguments)
        return subprocess.Popen(words, stdin=subprocess.DEVNULL, pass_fds=self.descriptors)


class ProcessPool:
    """Child processes, which stay in this process's group."""

    def __init__(self, members: Sequence[Child]) -> None:
        self._members = members
        self.size = len(members)
        self._processes: list[subprocess.Popen[bytes]] = []
        self._stopping = threading.Event()
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._stopping.set()
        for process in self._processes:
            process.terminate()
        for process in self._processes:
            try:
                process.wait(GRACE_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()  # a worker's lease runs out, and another does the slice again
                process.wait()

    def start(self) -> None:
        with self._lock:
            if not self._stopping.is_set():
                self._processes = [member.spawn() for member in self._members]

    def supervise(self) -> threading.Thread:
        """Start them, and a thread that keeps their number up until the pool is stopped."""
        self.start()
        (thread := threading.Thread(target=self._replace_the_dead, daemon=True)).start()
        return thread

    def _replace_the_dead(self) -> None:
        while not self._stopping.wait(2):
            with self._lock:
                for place, process in enumerate(self._processes):
                    if process.poll() is not None and not self._stopping.is_set():
                        self._processes[place] = self._members[place].spawn()


def workers(size: int, only: Work | None = None) -> ProcessPool:
    """Celery workers; or, given one job, helpers that do only that."""
    return ProcessPool([Child("redscience.server.worker", only or ())] * size)


def default_size() -> int:
    return min(os.cpu_count() or 1, 4)


def command(module: str, *arguments: object) -> list[str]:
    # -P keeps the working folder off the import path, where a stray games.py would shadow ours.
    return [sys.executable, "-P", "-m", module, *map(str, arguments)]
