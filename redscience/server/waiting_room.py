"""Hold remote players' requests for turns until there are some, with no thread for any of them.

A request waits here before the site sees it, as nothing but an open socket. One thread looks for all their turns at
once, and hands a request on when it has some or its time is up.
"""

import logging
import re
import threading
import time
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import parse_qs

from django.db import DatabaseError, connection

from common.names import name_key
from players.remote import timing, turns

QUICK_LOOK, SLOW_LOOK = 0.01, 0.1  # seconds between looks, while turns keep coming and otherwise
BUSY_SECONDS = 1.0
MOST_WAITING = 600  # of a process's connections; any more are answered at once
_ROUTE = re.compile(r"/api/v1/remote-players/([^/]+)/turns/")

log = logging.getLogger(__name__)


class Waiter(NamedTuple):
    player: str  # its `Player.key`
    until: float
    go_on: Callable[[], None]


class WaitingRoom:
    def __init__(self) -> None:
        self._waiters: list[Waiter] = []
        self._changed = threading.Condition()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def admit(self, path: str, query: str, go_on: Callable[[], None]) -> bool:
        """Whether this is a GET that waits. If so, `go_on` is called later. The path is as WSGI has it."""
        route = _ROUTE.fullmatch(path)
        seconds = _seconds_in(query) if route else 0
        if not (route and 0 < seconds <= timing.LONGEST_WAIT):
            return False
        name = route[1].encode("latin-1").decode(errors="replace")
        with self._changed:
            if len(self._waiters) >= MOST_WAITING:
                return False
            self._waiters.append(Waiter(name_key(name), time.monotonic() + seconds, go_on))
            self._changed.notify()
            if self._watcher.ident is None:
                self._watcher.start()
        return True

    def _watch(self) -> None:
        busy_until = 0.0
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiters)
            wanted = _players_with_turns()
            now = time.monotonic()
            with self._changed:
                leaving = [each for each in self._waiters if each.player in wanted or each.until <= now]
                self._waiters = [each for each in self._waiters if each.player not in wanted and each.until > now]
            for waiter in leaving:
                waiter.go_on()
                if waiter.player in wanted:
                    busy_until = now + BUSY_SECONDS
            time.sleep(QUICK_LOOK if now < busy_until else SLOW_LOOK)


def _seconds_in(query: str) -> float:
    try:
        return float(parse_qs(query)["wait"][-1])
    except (KeyError, ValueError):
        return 0


def _players_with_turns() -> set[str]:
    try:
        return turns.keys_with_turns()
    except DatabaseError as error:
        log.warning("Could not look for remote players' turns: %s", error)
        connection.close()
        time.sleep(BUSY_SECONDS)
        return set()


ROOM = WaitingRoom()
