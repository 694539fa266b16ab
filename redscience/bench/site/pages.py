"""Milliseconds for each page, on a fresh site and on one with 200 players and 200,000 matches"""

import sqlite3
import statistics
import time
from collections.abc import Iterator
from contextlib import closing

from django.conf import settings
from django.db import connection
from django.test import Client

from redscience.bench.crowd import Site
from redscience.bench.figures import Figure

ROUNDS, REQUESTS = 5, 3


def measure() -> Iterator[Figure]:
    site = Site()
    client = Client(SERVER_NAME="localhost")
    client.force_login(site.admin)
    fresh = settings.HOME / "fresh.sqlite3"
    full = connection.settings_dict["NAME"]
    with closing(sqlite3.connect(fresh)) as copy:
        connection.connection.backup(copy)
    addresses = {fresh: site.pages()}
    site.fill(200, 200_000)
    addresses[full] = site.pages()
    for page in addresses[full]:
        seconds: dict[object, list[float]] = {fresh: [], full: []}
        for database in [fresh, full] * ROUNDS:
            connection.close()
            connection.settings_dict["NAME"] = database
            seconds[database] += [_time(client, addresses[database][page]) for _ in range(1 + REQUESTS)][1:]
        before, after = (1000 * statistics.median(seconds[database]) for database in (fresh, full))
        yield Figure(page, after, "ms", "on a fresh site", before, 3, at_most=True)


def _time(client: Client, address: str) -> float:
    started = time.perf_counter()
    assert client.get(address).status_code == 200, address
    return time.perf_counter() - started
