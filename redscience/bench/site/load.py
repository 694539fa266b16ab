"""100 people play an AI at Connect4, a move each 2 seconds, during a tournament; against one person on an idle site

It runs the embedded deployment, and also the full one if TEST_DATABASE_URL names a PostgreSQL server.
"""

import random
import re
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urlencode

from redscience.bench.figures import Figure
from tests import services
from tests.processes import Home, eventually

ALL_CORES = True
PEOPLE, PAUSE, SECONDS = 100, 2.0, 40
_ENROL = (
    "from players import accounts\n"
    f"for n in range({PEOPLE}): print('link', accounts.sign_in_path(accounts.enrol(f'{{n}}@example.org')[0]))"
)


class Person:
    """A browser that keeps its connection and cookies, and sends what the playground's page sends."""

    def __init__(self, address: str, link: str) -> None:
        self.connection, self.cookies = HTTPConnection(address, timeout=60), SimpleCookie()
        self.chance, self.errors = random.Random(link), 0
        self._send(link)
        self._send(link, {"button": "Sign in"})
        self._send("/play/")
        self._begin()

    def play(self, until: float, pause: float) -> list[float]:
        """The seconds that each move took, with the AI's reply and the new board."""
        taken, due = [], time.monotonic() + self.chance.uniform(0, pause)
        while due < until:
            time.sleep(max(due - time.monotonic(), 0))
            started, due = time.monotonic(), max(due, time.monotonic()) + pause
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
    for full in (False, True) if services.POSTGRES else (False,):
        with tempfile.TemporaryDirectory() as folder:
            yield from _measure(Home(Path(folder), full), "full" if full else "embedded")


def _measure(home: Home, name: str) -> Iterator[Figure]:
    home.run("ai", "create", "Ada")
    home.run("ai", "train", "Ada", "Connect4", "--matches", 200, "--seed", 1)
    home.query("DELETE FROM common_job")  # its Strength
    home.run("user", "coach@example.org", "--name", "Coach", "--role", "trainer")
    (home.folder / "plan.csv").write_text("game,matches,player1,player2,opening\nConnect4,1000000,Ada,Random,2\n")
    token, links = home.run("token", "Coach"), re.findall(r"link (/\S+)", home.manage("shell", "-c", _ENROL))
    with home.running("--port", 0, "--workers", 2, "--no-ready-made") as site:
        address = site.printed(r"(?<=http://)[\d.:]+")
        people = [Person(address, link) for link in links]
        people[0].play(time.monotonic() + 5, 0.1)
        idle = people[0].play(time.monotonic() + SECONDS / 2, 0.1)
        home.run("tournament", home.folder / "plan.csv", token, "--queue")
        before, until = eventually(lambda: _recorded(home)), time.monotonic() + SECONDS
        with ThreadPoolExecutor(PEOPLE) as pool:
            busy = [each for own in pool.map(lambda person: person.play(until, PAUSE), people) for each in own]
        pace = (_recorded(home) - before) / SECONDS
    detail = (
        f"{len(busy):,} moves, median {1000 * statistics.median(busy):.0f} ms; {pace:,.0f} matches recorded a second"
    )
    yield Figure(f"{name}, 95th percentile", _high(busy), "ms", "idle", _high(idle), 5, at_most=True, detail=detail)
    yield Figure(name, sum(person.errors for person in people), "errors", target=0, at_most=True)


def _recorded(home: Home) -> int:
    return home.query("SELECT recorded FROM tournaments_set ORDER BY id DESC LIMIT 1")[0][0]


def _high(seconds: list[float]) -> float:
    return 1000 * statistics.quantiles(seconds, n=20)[-1]
