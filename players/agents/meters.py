"""Measure an agent's processes from outside: their processor time, their memory, and whether they are asleep."""

import contextlib
import sys
import time

import psutil

from players.agents import limits

_BUSY = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)  # waiting for a core counts as running


class Meter:
    """`launcher` is given for an agent that may start processes: all that descend from it are the agent's."""

    def __init__(self, process: psutil.Process, launcher: psutil.Process | None) -> None:
        self.processes = [process]
        self._launcher = launcher
        self._times: dict[int, float] = {}  # the last reading of each process, including those that have ended
        self._most = 0.0

    def seconds(self) -> float:
        """A process that came and went between two looks counts towards the one that waited for it."""
        with_waited_for = 0.0
        for process in self.processes:
            try:
                self._times[process.pid] = own = _processor_time(process)
                with_waited_for += own + sum(process.cpu_times()[2:4]) if self._launcher else own
            except (OSError, psutil.Error):
                continue
        self._most = max(self._most, with_waited_for, sum(self._times.values()))
        return self._most

    def excess(self) -> str | None:
        """Which cap it has passed, in a sentence."""
        memory = threads = 0
        with contextlib.suppress(psutil.Error):
            self.processes = self._launcher.children(recursive=True) if self._launcher else self.processes
        for process in self.processes:
            with contextlib.suppress(psutil.Error):
                memory += process.memory_info().rss
                threads += process.num_threads()
        if len(self.processes) > limits.MAX_PROCESSES:
            return f"It started more than {limits.MAX_PROCESSES} processes."
        if threads > limits.MAX_THREADS:
            return f"It started more than {limits.MAX_THREADS} threads."
        if memory > limits.MEMORY_BYTES:
            return f"It used more than its {limits.MEMORY_BYTES >> 20:,} MB of memory."
        return None

    def is_asleep(self) -> bool:
        """Whether none of its threads wants a processor. On a busy machine, one that waits its turn is not asleep."""
        for process in self.processes:
            with contextlib.suppress(psutil.Error):
                threads = [psutil.Process(each.id) for each in process.threads()] if psutil.LINUX else [process]
                if any(thread.status() in _BUSY for thread in threads):
                    return False
        return True


def _processor_time(process: psutil.Process) -> float:
    if sys.platform == "linux":  # this is what clock_getcpuclockid gives; psutil counts only hundredths of a second
        return time.clock_gettime((~process.pid << 3) | 2)
    return sum(process.cpu_times()[:2])
