"""Building the engine beside a running site, so that no request waits for the compiler.

Compiling happens in processes of its own, which hand their work over through the kernel cache. A web process that
compiled would hold up all of its requests.
"""

import contextlib
import logging
import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from common import readiness
from common.progress import Step
from redscience.server import pool

if TYPE_CHECKING:
    from common.compiled import Entry

BUILDER = "redscience.server.builder"
NICENESS = 5  # as the workers have. With less of the processor, a builder would hold up those who wait for its group.

log = logging.getLogger(__name__)


@contextlib.contextmanager
def writable_cache() -> Iterator[None]:
    """If the kernel cache cannot be written, this process and its children use a temporary copy."""
    from common.compiled import cache
    from players import precompile

    if precompile.can_save():
        yield
        return
    with tempfile.TemporaryDirectory(prefix="redscience-kernels-", ignore_cleanup_errors=True) as folder:
        log.warning("%s cannot be written to, so what it lacks is compiled at every start.", cache.FOLDER)
        for file in cache.FOLDER.glob("*.kernel"):
            with contextlib.suppress(OSError):
                shutil.copy(file, folder)
        cache.FOLDER = Path(folder)
        os.environ["NUMBA_CACHE_DIR"] = folder
        yield


def builders() -> pool.ProcessPool:
    """Processes that build all that the cache lacks, and then end. There are none if it lacks nothing."""
    from players import precompile

    lacking = [key for key in precompile.KEYS if precompile.group_named(key).missing()]
    count = min(len(lacking), precompile.process_count())
    return pool.ProcessPool([pool.Child(BUILDER, [NICENESS, *lacking])] * count)


class Gate:
    """Wraps the site. A request that needs uncompiled code raises `NotReady`, and that code is built next."""

    def __init__(self, application: WSGIApplication) -> None:
        self._application = application
        self._lock = threading.Lock()
        self._ready: set[str] = set()
        self._building: dict[str, threading.Thread] = {}
        self._unlisted: dict[str, Entry] = {}
        self._is_listening = False

    def __call__(self, environment: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with readiness.guarded(self.require):
            return self._application(environment, start_response)

    def require(self, key: str) -> None:
        """A family is ready once every pairing can play it, so that a match never stops halfway through a move."""
        if key in self._ready:
            return
        from players import precompile

        self._listen()
        if key in precompile.KEYS:
            self._require_groups(key)
        elif (entry := self._unlisted.get(key)) and not entry.is_compiled():
            self._start(key, entry.load)
            raise readiness.NotReady(key, Step("Preparing this page"))

    def _require_groups(self, key: str) -> None:
        from players import precompile

        groups = precompile.groups_for(key)
        steps = {group.key: group.step() for group in groups}
        if lacking := [group for group in groups if steps[group.key].done < steps[group.key].total]:
            lacking.sort(key=lambda group: group.key != key)
            entries = [entry for group in lacking for entry in group.entries]
            self._start(key, lambda: _build([group.key for group in lacking], entries))
            done = sum(step.done for step in steps.values())
            total = sum(step.total for step in steps.values())
            raise readiness.NotReady(key, Step(steps[lacking[0].key].doing, done, total, "parts"))
        precompile.precompile(key)  # once it is in memory, the cache may be deleted
        self._ready.add(key)

    def _listen(self) -> None:
        from common.compiled import when_compiling

        with self._lock:
            if not self._is_listening:
                self._is_listening = True
                when_compiling(self._refuse)

    def _refuse(self, entry: "Entry") -> None:
        """For a request that reaches compiled code without having asked for its family."""
        from players import precompile

        if not readiness.is_guarded_by(self.require):
            return
        if group := precompile.group_of(entry):
            self._start(group.key, lambda: _build([group.key], group.entries))
            raise readiness.NotReady(group.key, group.step())
        self._unlisted[entry.name] = entry
        self.require(entry.name)

    def _start(self, key: str, work: Callable[[], object]) -> None:
        with self._lock:
            if key not in self._building or not self._building[key].is_alive():
                self._building[key] = threading.Thread(target=work, daemon=True)
                self._building[key].start()


def _build(keys: Sequence[str], entries: Sequence["Entry"]) -> None:
    if pool.Child(BUILDER, [0, *keys]).spawn().wait() < 0:
        return  # it was stopped. If the site was not, the next request starts another.
    for entry in entries:
        entry.load()  # this compiles only what the builder could not save, as on a full disk
