"""Real redscience processes, on a data folder of their own."""

import functools
import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

import psutil

from tests import services

ROOT = Path(__file__).parents[1]
RECORD = (
    "SELECT m.number, m.fingerprint, s.seat, s.standing_id, s.context, s.mu_after, s.sigma_after "
    "FROM tournaments_match m JOIN tournaments_seat s ON s.match_id = m.id ORDER BY m.id, s.seat"
)


@functools.cache
def _fork_server():
    command = [sys.executable, "-m", "tests.fork_server"]
    return subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


@functools.cache
def build_engine():
    subprocess.run([sys.executable, "-m", "players.precompile"], cwd=ROOT, check=True)


class Home:
    """A site: embedded, or with a database and a Redis of its own when the tests run on the full deployment."""

    def __init__(self, folder, full=bool(services.POSTGRES), template="template0"):
        self.folder, self.full = folder, full
        self.environment = os.environ | {"PYTHONPATH": str(ROOT), "DJANGO_SETTINGS_MODULE": "redscience.settings"}
        self.environment["REDSCIENCE_HOME"] = str(folder)
        self.environment.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)
        if full:
            (self.database, self.database_url), self.redis = services.new_database(template), services.Redis()
            self.environment |= {"DATABASE_URL": self.database_url, "REDIS_URL": self.redis.url}

    def copy(self, folder):
        return Home(shutil.copytree(self.folder, folder), self.full, self.database if self.full else None)

    def command(self, *arguments):
        return [sys.executable, "-P", "-m", "redscience", *map(str, arguments)]

    def attempt(self, *arguments, **options):
        return subprocess.run(
            self.command(*arguments), env=self.environment, capture_output=True, text=True, timeout=180, **options
        )

    def forked(self, *arguments):
        """Like `attempt`, in a process that has the libraries loaded already."""
        with NamedTemporaryFile("r") as out, NamedTemporaryFile("r") as err:
            request = [self.environment, [*map(str, arguments)], out.name, err.name]
            print(json.dumps(request), file=_fork_server().stdin, flush=True)
            return subprocess.CompletedProcess(arguments, int(_fork_server().stdout.readline()), out.read(), err.read())

    def run(self, *arguments, **options):
        done = self.attempt(*arguments, **options) if options else self.forked(*arguments)
        assert (done.returncode, done.stderr) == (0, ""), done.stderr
        return json.loads(done.stdout) if "--json" in arguments else done.stdout.strip()

    def manage(self, *arguments):
        command = [sys.executable, ROOT / "manage.py", *arguments]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, ""), done.stderr
        return done.stdout

    def query(self, sql):
        if self.full:
            return services.in_postgres(sql, self.database_url)
        with closing(sqlite3.connect(self.folder / "redscience.sqlite3", timeout=60)) as database, database:
            return database.execute(sql).fetchall()

    @contextmanager
    def running(self, *arguments):
        """A long-running command as in a terminal: in a process group of its own, and heeding Ctrl-C."""
        if "PYTEST_XDIST_WORKER" not in os.environ:
            build_engine()  # or a site would ask its first visitors to wait
        self.folder.mkdir(exist_ok=True)
        log = self.folder / f"{time.time_ns()}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                self.command(*arguments),
                env=self.environment,
                stdout=output,
                stderr=output,
                start_new_session=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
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


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition, explain=lambda: "", seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"It never came to pass. {explain()}"
        time.sleep(0.05)
    return result
