"""Milliseconds for a person's move against an AI while 100 remote players wait for turns, against none"""

import statistics
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from common.models import Job
from players import accounts, directory
from players.remote import timing
from players.remote.client.site import Site
from redscience.bench import fixtures
from redscience.bench.figures import Figure
from redscience.bench.site import load

ALL_CORES = True
PLAYERS, ROUNDS, PAUSE = 100, 2, 0.1
SECONDS = 1.25 * timing.LONGEST_WAIT  # so that every player's wait ends, and begins again, while moves are timed


def measure(players: int = PLAYERS, rounds: int = ROUNDS, seconds: float = SECONDS) -> Iterator[Figure]:
    directory.rename(fixtures.coached_ai("Connect4", 200, seed=1), "Ada")
    Job.objects.all().delete()  # its Strength
    link = accounts.sign_in_path(accounts.enrol("person@example.org")[0])
    owners = [accounts.enrol(f"{number}@example.org", f"Owner-{number}", "trainer")[0] for number in range(players)]
    alone: list[float] = []
    crowded: list[float] = []
    with ExitStack() as running:
        address = load.start_site(running, workers=1)
        sites = [
            Site(f"http://{address}", accounts.issue_token(owner), {"name": f"Afar-{owner.pk}"}, lambda _: None)
            for owner in owners
        ]
        person = load.Person(address, link)
        person.play(time.monotonic() + seconds / 4, PAUSE)
        for _ in range(rounds):
            alone += person.play(time.monotonic() + seconds, PAUSE)
            crowded += _among(sites, person, seconds)
    detail = f"medians of {len(crowded):,} and {len(alone):,} moves; {person.errors} errors"
    ours, theirs = (1000 * statistics.median(each) for each in (crowded, alone))
    yield Figure(f"{players} waiting", ours, "ms", "none", theirs, 1.5, at_most=True, detail=detail)
    yield Figure("95th percentile", load.high(crowded), "ms", "none", load.high(alone))


def _among(sites: list[Site], person: load.Person, seconds: float) -> list[float]:
    """Time the person's moves while each player waits for turns as `connect` does."""
    over = threading.Event()

    def wait(site: Site) -> None:
        while not over.is_set():
            site.turns()

    with ThreadPoolExecutor(len(sites)) as threads:
        try:
            waiting = []
            for site in sites:
                site.connect()
                waiting.append(threads.submit(wait, site))
            taken = person.play(time.monotonic() + seconds, PAUSE)
        finally:
            over.set()
    for each in waiting:
        each.result()
    return taken
