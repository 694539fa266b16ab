"""Where long polls wait, each as nothing but an open socket. See `common.web.holding`.

One thread looks for all their news at once, and hands a request back when it has some or its time is up.
"""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import DatabaseError, connection

from common.web.holding import CAN_HOLD, HELD_FOR, Awaited

QUICK_LOOK, SLOW_LOOK = 0.01, 0.1  # seconds between looks, while news keeps coming and otherwise
BUSY_SECONDS = 1.0
MOST_WAITING = 600  # of a process's connections; any more are answered at once

log = logging.getLogger(__name__)


class Held(BaseException):
    """It passes through Waitress, which would answer an `Exception` with an error."""

    def __init__(self, awaited: Awaited) -> None:
        self.awaited = awaited


class Waiter(NamedTuple):
    awaited: Awaited
    until: float
    go_on: Callable[[], None]


class WaitingRoom:
    def __init__(self) -> None:
        self._waiters: set[Waiter] = set()
        self._changed = threading.Condition()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def serving(self, application: WSGIApplication) -> WSGIApplication:
        """The same, but raising `Held` in place of a response whose view would rather wait."""

        def answer(environment: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
            environment[CAN_HOLD] = len(self._waiters) < MOST_WAITING
            body: Any = application(environment, start_response)
            if awaited := environment.get(HELD_FOR):
                body.close()
                raise Held(awaited)
            return body

        return answer

    def admit(self, awaited: Awaited, go_on: Callable[[], None]) -> None:
        with self._changed:
            self._waiters.add(Waiter(awaited, time.monotonic() + awaited.seconds, go_on))
            self._changed.notify()
            if self._watcher.ident is None:
                self._watcher.start()

    def _watch(self) -> None:
        busy_until = 0.0
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiters)
                waiters = list(self._waiters)
            told = _with_news(waiters)
            now = time.monotonic()
            if told:
                busy_until = now + BUSY_SECONDS
            leaving = told | {each for each in waiters if each.until <= now}
            with self._changed:
                self._waiters -= leaving
            for waiter in leaving:
                waiter.go_on()
            time.sleep(QUICK_LOOK if now < busy_until else SLOW_LOOK)


def _with_news(waiters: list[Waiter]) -> set[Waiter]:
    subjects: defaultdict[Any, set[Hashable]] = defaultdict(set)
    for waiter in waiters:
        subjects[waiter.awaited.news].add(waiter.awaited.subject)
    try:
        found = {news: news(own) for news, own in subjects.items()}
    except DatabaseError as error:
        log.warning("Could not look for the news that requests wait for: %s", error)
        connection.close()
        time.sleep(BUSY_SECONDS)
        return set()
    return {each for each in waiters if each.awaited.subject in found[each.awaited.news]}


ROOM = WaitingRoom()
