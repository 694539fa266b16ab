"""The `contest` command for 14 agents that search, from its start to its end, with two workers against one"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from common.errors import Refusal
from redscience.bench.figures import Figure, rates

ALL_CORES = True
STUDENTS, MATCHES = 14, 10
SEARCHER = """
from games import Agent

class Searcher(Agent):
    def choose(self, position, seconds):
        def score(move):
            shares = position.play(move).rollouts({rollouts}, self.random.getrandbits(32))[position.mover]
            return shares["win"] - shares["lose"]

        return max(position.moves, key=score)
"""


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        for student in range(STUDENTS):
            (Path(folder) / f"student{student}.py").write_text(SEARCHER.format(rollouts=1_000 + 100 * student))
        two, one = rates(partial(_run, folder, 2), partial(_run, folder, 1), rounds=1)
    yield Figure("Connect4", two, "matches a second", "one worker", one, 1.7)


def _run(folder: str, workers: int) -> int:
    options = "-n", str(MATCHES), "--workers", str(workers), "--seed", "1", "--json"
    command = [sys.executable, "-P", "-m", "redscience", "contest", "Connect4", folder, *options]
    done = subprocess.run(command, stdout=subprocess.PIPE)
    if done.returncode:
        raise Refusal("The contest failed; the cause is above.")
    return sum(row["matches"] for row in json.loads(done.stdout)["standings"]) // 2
