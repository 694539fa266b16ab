"""Real redscience processes, on a data folder of their own."""

import json
import os
import re
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]


@dataclass
class Home:
    folder: Path

    @property
    def environment(self):
        ours = {"REDSCIENCE_HOME": str(self.folder), "DJANGO_SETTINGS_MODULE": "redscience.settings"}
        return os.environ | ours | {"PYTHONPATH": str(ROOT)}

    def command(self, *arguments):
        return [sys.executable, "-P", "-m", "redscience", *map(str, arguments)]

    def attempt(self, *arguments, **options):
        return subprocess.run(
            self.command(*arguments), env=self.environment, capture_output=True, text=True, timeout=180, **options
        )

    def run(self, *arguments, **options):
        done = self.attempt(*arguments, **options)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout) if "--json" in arguments else done.stdout.strip()

    def query(self, sql):
        with closing(sqlite3.connect(self.folder / "redscience.sqlite3", timeout=60)) as database, database:
            return database.execute(sql).fetchall()

    @contextmanager
    def running(self, *arguments):
        """A long-running command, in a process group of its own as in a terminal."""
        self.folder.mkdir(exist_ok=True)
        log = self.folder / f"{time.time_ns()}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                self.command(*arguments), env=self.environment, stdout=output, stderr=output, start_new_session=True
            )
        try:
            yield Running(process, log)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@dataclass
class Running:
    process: subprocess.Popen
    log: Path

    def printed(self, pattern):
        return eventually(lambda: re.search(pattern, self.log.read_text()), self.log.read_text)[0]

    def group(self):
        """The ids of the living processes in its group."""
        listing = subprocess.run(["ps", "-A", "-o", "pid=,pgid=,stat="], capture_output=True, text=True).stdout
        rows = [line.split() for line in listing.splitlines()]
        return [int(pid) for pid, group, state in rows if int(group) == self.process.pid and state[0] != "Z"]

    def press_ctrl_c(self):
        os.killpg(self.process.pid, signal.SIGINT)
        return self.process.wait(30)


def eventually(condition, explain=lambda: "", seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"It never came to pass. {explain()}"
        time.sleep(0.05)
    return result
