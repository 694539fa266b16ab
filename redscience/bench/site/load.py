"""100 people play an AI at Connect4, a move each 2 seconds, during a tournament; against one person on an idle site

It runs the embedded deployment, and also the full one if TEST_DATABASE_URL names a PostgreSQL server.
"""

import os
import random
import re
import statistics
import subprocess
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection, HTTPException
from http.cookies import SimpleCookie
from urllib.parse import urlencode

from django.conf import settings

from common.errors import Refusal
from common.models import Job
from players import accounts, directory
from players.models import RANDOM, Player
from redscience.bench import fixtures, isolation
from redscience.bench.figures import Figure
from redscience.server import listening, pool
from tournaments.running import lifecycle

ALL_CORES = True
PEOPLE, PAUSE, SECONDS = 100, 2.0, 40


class Person:
    """A browser that keeps its connection and cookies, and sends what the playground's page sends."""

    def __init__(self, address: str, link: str) -> None:
        self.connection = HTTPConnection(address, timeout=60)
        self.cookies = SimpleCookie()
        self.chance = random.Random(link)
        self.errors = 0
        self._send(link)
        self._send(link, {"button": "Sign in"})
        self._send("/play/")
        self._begin()

    def play(self, until: float, pause: float) -> list[float]:
        """The seconds that each move took, with the AI's reply and the new board."""
        taken = []
        due = time.monotonic() + self.chance.uniform(0, pause)
        while due < until:
            time.sleep(max(due - time.monotonic(), 0))
            started = time.monotonic()
            due = max(due, time.monotonic()) + pause
            try:
                move = {
                    "move": self.chance.choice(self._moves()),
                    "step": re.findall(r'data-step="(\d+)', self.page)[0],
                }
                self._send(f"{self.match}move/", move, **{"HX-Request": "true"})
                taken.append(time.monotonic() - started)
                self.errors += "notice error" in self.page
                if not self._moves():
                    self._begin()
            except (OSError, HTTPException, IndexError):
                self.errors += 1
                self.connection.close()
        return taken

    def _moves(self) -> list[str]:
        return re.findall(r'name="pick" value="(\d)"', self.page)

    def _begin(self) -> None:
        self.match = self._send("/play/", {"game": "Connect4", "opponent": "Ada"})
        self._send(self.match)

    def _send(self, path: str, form: dict[str, str] | None = None, **headers: str) -> str:
        """Returns the address that it is sent on to, if any."""
        headers["Cookie"] = "; ".join(f"{name}={morsel.value}" for name, morsel in self.cookies.items())
        if form:
            headers |= {"X-CSRFToken": self.cookies["csrftoken"].value}
            headers |= {"Content-Type": "application/x-www-form-urlencoded"}
        self.connection.request("POST" if form else "GET", path, urlencode(form) if form else None, headers)
        response = self.connection.getresponse()
        self.page = response.read().decode()
        for cookie in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        if response.status >= 400:
            raise HTTPException(response.status)
        return response.headers.get("Location", "")


def measure() -> Iterator[Figure]:
    with ExitStack() as running:
        yield from _measure(running, "full" if settings.REDIS_URL else "embedded")
    if (server := os.environ.get("TEST_DATABASE_URL")) and not settings.REDIS_URL:
        yield from _on_the_full_deployment(server)


def _on_the_full_deployment(server: str) -> Iterator[Figure]:
    """Run this benchmark again, with a database and a Redis of its own."""
    import psycopg

    with listening.listen("127.0.0.1", 0, 1)[0] as free:
        name = f"redscience_load_{uuid.uuid4().hex}"
        port = free.getsockname()[1]
    with psycopg.connect(server, autocommit=True) as postgres, ExitStack() as running:
        postgres.execute(f"CREATE DATABASE {name}")
        running.callback(postgres.execute, f"DROP DATABASE {name} WITH (FORCE)")
        _start(running, ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""])
        database = re.sub(r"(://[^/]*)/?[^?]*", rf"\1/{name}", server, count=1)
        yield from isolation.figures(__name__, DATABASE_URL=database, REDIS_URL=f"redis://127.0.0.1:{port}/0")


def _start(running: ExitStack, command: list[str]) -> Iterator[str]:
    """Start a server that is stopped with the stack, and return the lines that it prints."""
    process = running.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    running.callback(process.terminate)
    return iter(process.stdout or ())


def start_site(running: ExitStack, workers: int) -> str:
    """Returns its host and port."""
    printed = _start(running, pool.command("redscience", "--port", 0, "--workers", workers, "--no-ready-made"))
    if not (address := next(filter(None, (re.search(r"is at http://([\d.:]+)", line) for line in printed)), None)):
        raise Refusal("The site did not start; the cause is above.")
    return address[1]


def _measure(running: ExitStack, name: str) -> Iterator[Figure]:
    directory.rename(ai := fixtures.coached_ai("Connect4", 200, seed=1), "Ada")
    Job.objects.all().delete()  # its Strength
    links = [accounts.sign_in_path(accounts.enrol(f"{number}@example.org")[0]) for number in range(PEOPLE)]
    address = start_site(running, workers=2)
    people = [Person(address, link) for link in links]
    people[0].play(time.monotonic() + SECONDS / 8, 0.1)
    idle = people[0].play(time.monotonic() + SECONDS / 2, 0.1)
    lifecycle.start(tournament := fixtures.plan("Connect4", [ai, Player.named(RANDOM)], 1_000_000, opening=2))
    while not (before := tournament.sets.get().recorded):  # until a worker's sweep has found it
        time.sleep(0.1)
    until = time.monotonic() + SECONDS
    with ThreadPoolExecutor(PEOPLE) as threads:
        busy = [each for own in threads.map(lambda person: person.play(until, PAUSE), people) for each in own]
    pace = (tournament.sets.get().recorded - before) / SECONDS
    detail = (
        f"{len(busy):,} moves, median {1000 * statistics.median(busy):.0f} ms; {pace:,.0f} matches recorded a second"
    )
    yield Figure(f"{name}, 95th percentile", high(busy), "ms", "idle", high(idle), 5, at_most=True, detail=detail)
    yield Figure(name, sum(person.errors for person in people), "errors", target=0, at_most=True)


def high(seconds: list[float]) -> float:
    return 1000 * statistics.quantiles(seconds, n=20)[-1]
