"""The `contest` command for 60 small agents against 6: one worker's memory, and its processor time for each match"""

import contextlib
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import psutil

from common.errors import Refusal
from players.agents import sandbox
from redscience.bench.figures import Figure

FEW, MANY = 6, 60
MATCHES = 2  # for each pair: the fewest, so that agents take over sandboxes as often as they can
LOOK_SECONDS = 0.5
SMALL = """
from games import Agent

class Small(Agent):
    def choose(self, position, seconds):
        moves = position.moves
        return moves[(self.random.randrange(len(moves)) + {student}) % len(moves)]
"""


class Cost(NamedTuple):
    megabytes: float
    milliseconds_a_match: float


def measure() -> Iterator[Figure]:
    if problem := sandbox.problem():
        raise Refusal(f"It needs the sandbox: {problem}.")
    _cost(2)  # compiles whatever is missing
    few = _cost(FEW)
    many = _cost(MANY)
    work = f"{MANY} agents"
    yield Figure(work, many.megabytes, "MB", target=2_000, at_most=True, detail=f"{FEW} take {few.megabytes:,.0f}")
    peer = f"{FEW} agents"
    yield Figure(work, many.milliseconds_a_match, "ms a match", peer, few.milliseconds_a_match, 1.5, at_most=True)


def _cost(students: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        for student in range(students):
            (Path(folder) / f"student{student}.py").write_text(SMALL.format(student=student))
        options = "-n", str(MATCHES), "--seed", "1", "--json"
        command = [sys.executable, "-P", "-m", "redscience", "contest", "Connect4", folder, *options]
        before = _seconds_of_ended_children()
        most_bytes = 0
        with subprocess.Popen(command, stdout=output) as worker:
            while worker.poll() is None:
                most_bytes = max(most_bytes, _memory(psutil.Process(worker.pid)))
                time.sleep(LOOK_SECONDS)
        if worker.returncode:
            raise Refusal("The contest failed; the cause is above.")
        output.seek(0)
        matches = sum(row["matches"] for row in json.load(output)["standings"]) // 2
    return Cost(most_bytes / 1e6, 1000 * (_seconds_of_ended_children() - before) / matches)


def _seconds_of_ended_children() -> float:
    """Each process of a sandbox is waited for by the one above it, so all of their time arrives here."""
    return sum(psutil.Process().cpu_times()[2:4])


def _memory(worker: psutil.Process) -> int:
    """Of the worker and its sandboxes, with each shared page divided among those that share it."""
    total = 0
    for process in (worker, *worker.children(recursive=True)):
        with contextlib.suppress(psutil.NoSuchProcess):
            try:
                total += process.memory_full_info().pss
            except psutil.AccessDenied:  # a launcher bars inspection, so its shared pages count in full
                total += process.memory_info().rss
    return total
