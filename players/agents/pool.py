"""Keep agents' processes between their matches, and between the slices of a match that was cut."""

import atexit
import threading
import time
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import psutil

from players.agents.boxes import Box, Code
from players.agents.process import AgentProcess

MOST_IDLE = 64
# A sandbox for Python holds the engine, in some 50 MB. Past the first number, an agent takes over that of one which
# is quick to load again; past the second, that of any.
FEW_FOR_PYTHON, MOST_FOR_PYTHON = 6, 24
QUICK_LOAD_SECONDS = 0.25
IDLE_SECONDS = 300
LEAST_FREE_SHARE = 0.2  # of the machine's memory; below it, a new process takes the place of idle ones


@dataclass(eq=False)
class Kept:
    process: AgentProcess
    key: Hashable  # the agent's version and the game
    match: Hashable = None  # the one that it is in the middle of
    moves: list[int] = field(default_factory=list)  # of that match, up to its own last one
    sent: int = 0  # how many of them it has been told
    luck: set[int] = field(default_factory=set)  # the seeds of the matches in which it has seen chance events
    since: float = 0.0


class Pool:
    """The idle processes, least recently used first. They are paused, so they cost only memory."""

    def __init__(self) -> None:
        self._idle: list[Kept] = []
        self._lock, self._sweeper = threading.Lock(), threading.Thread(target=self._sweep, daemon=True)

    def take(self, key: Hashable, match: Hashable) -> Kept | None:
        """The one that is in the middle of this match, or else a free one."""
        with self._lock:
            alike = [each for each in self._idle if each.key == key and each.match in (match, None)]
            if kept := max(reversed(alike), key=lambda each: each.match is not None, default=None):
                self._idle.remove(kept)
        if kept:
            kept.process.pause(False)
        return kept

    def new(self, key: Hashable, code: Code, game: dict[str, Any]) -> Kept:
        box = None if code.command else self._spare_box(code, game)
        if box is None:
            self._make_room()
        return Kept(AgentProcess(code, game, box), key)

    def keep(self, kept: Kept) -> None:
        kept.process.pause(True)
        kept.since = time.monotonic()
        with self._lock:
            self._idle.append(kept)
            if self._sweeper.ident is None:
                self._sweeper.start()

    def close(self, older_than: float = 0) -> None:
        while self._close_oldest(older_than):
            pass

    def _spare_box(self, code: Code, game: dict[str, Any]) -> Box | None:
        with self._lock:
            python = [each for each in self._idle if not each.process.code.command]
            if len(python) < FEW_FOR_PYTHON:
                return None
            spare = [each for each in python if each.match is None and each.process.load_seconds < QUICK_LOAD_SECONDS]
            if not spare and len(python) < MOST_FOR_PYTHON:
                return None
            given_up = min(spare or python, key=lambda each: each.match is not None)
            self._idle.remove(given_up)
        return given_up.process.give_up_box(code, game)

    def _make_room(self) -> None:
        while len(self._idle) >= MOST_IDLE or psutil.virtual_memory().percent > 100 * (1 - LEAST_FREE_SHARE):
            if not self._close_oldest(0):
                return

    def _close_oldest(self, older_than: float) -> bool:
        with self._lock:
            if not self._idle or time.monotonic() - self._idle[0].since < older_than:
                return False
            self._idle.pop(0).process.close()
        return True

    def _sweep(self) -> None:
        while True:
            time.sleep(IDLE_SECONDS / 10)
            self.close(IDLE_SECONDS)


POOL = Pool()
atexit.register(POOL.close)
