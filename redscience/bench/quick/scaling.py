"""Ten times the matches of Connect4, in a tournament and in a lesson: the time and the peak memory of each command"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator

from common.errors import Refusal
from redscience.bench import fixtures
from redscience.bench.figures import Figure
from redscience.server import pool
from tournaments.models import Tournament

FEW = 10_000


def measure() -> Iterator[Figure]:
    if not hasattr(os, "wait4"):
        raise Refusal("It needs a POSIX system, to read a process's peak memory.")
    _costs(10)
    few, many = _costs(FEW), _costs(10 * FEW)
    for work in few:
        for unit, ours, theirs, target in zip(("s", "MB"), many[work], few[work], (11, 1.5), strict=True):
            yield Figure(f"{work} of {10 * FEW:,}", ours, unit, f"of {FEW:,}", theirs, target, at_most=True)


def _costs(matches: int) -> dict[str, tuple[float, float]]:
    played = _command("match", "Connect4", fixtures.new_ai().name, fixtures.new_ai().name, "-n", str(matches))
    studied = _command("ai", "study", fixtures.new_ai().name, "--tournament", Tournament.objects.latest("pk").name)
    return {"a tournament": played, "a lesson": studied}


def _command(*arguments: str) -> tuple[float, float]:
    started = time.perf_counter()
    process = subprocess.Popen(pool.command("redscience", *arguments), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise Refusal(f"redscience {arguments[0]} failed.")
    return time.perf_counter() - started, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
