"""Worker processes: started, replaced if they die, and stopped together."""

import os
import subprocess
import sys
import threading
from typing import Self

from common.jobs import Work

GRACE_SECONDS = 5


class Crew:
    """Celery workers; or, given one job, helpers that do only that. They stay in this process's group."""

    def __init__(self, size: int, only: Work | None = None) -> None:
        self._size, self._only = size, only
        self._processes: list[subprocess.Popen[bytes]] = []
        self._stopping, self._lock = threading.Event(), threading.Lock()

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
                process.kill()  # its lease runs out, and another worker does the slice again
                process.wait()

    def start(self) -> None:
        with self._lock:
            if not self._stopping.is_set():
                self._processes = [self._spawn() for _ in range(self._size)]

    def supervise(self) -> None:
        """Start the workers and keep their number up, until the crew is stopped."""
        self.start()
        while not self._stopping.wait(2):
            with self._lock:
                if not self._stopping.is_set():
                    self._processes = [each if each.poll() is None else self._spawn() for each in self._processes]

    def _spawn(self) -> subprocess.Popen[bytes]:
        # -P keeps the working folder off the import path, where a stray games.py would shadow ours.
        command = [sys.executable, "-P", "-m", "redscience.worker", str(os.getpid()), *map(str, self._only or ())]
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def default_size() -> int:
    return min(os.cpu_count() or 1, 4)
