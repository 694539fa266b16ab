"""Tell whether the database is in use. Every process shares a lock for as long as it lives, or is connected."""

import functools
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.files import locks
from django.db import connection
from django.db.backends.signals import connection_created

from common.database import advisory
from common.errors import Refusal

_ADVISORY_LOCK = 0x72656474
_IN_USE = "The site is running. Stop it, its workers and any other redscience command first. Nothing was changed."
_IN_THE_HOME = ("secret-key", "address", "lock", "queue", "searches", "agents")


def enter() -> None:
    """Take the shared lock, before the first query. It waits for a restore to end."""
    if connection.vendor == "postgresql":
        connection_created.connect(_share)
    else:
        locks.lock(_lock_file(), locks.LOCK_SH)


@contextmanager
def alone() -> Iterator[None]:
    """Refuse if another process uses the database, and keep others out meanwhile."""
    if connection.vendor == "postgresql":
        with advisory.held(_ADVISORY_LOCK, wait=False) as had:
            if not had:
                raise Refusal(_IN_USE)
            yield
    else:
        locks.unlock(_lock_file())
        if not locks.lock(_lock_file(), locks.LOCK_EX | locks.LOCK_NB):
            raise Refusal(_IN_USE)
        try:
            yield
        finally:
            locks.unlock(_lock_file())


def own_paths() -> list[Path]:
    """The files and folders that the site keeps its data in."""
    paths = [settings.HOME / name for name in _IN_THE_HOME]
    if connection.vendor == "sqlite":
        paths += [*sqlite_files(database_file()), _lock_path()]
    return paths


def database_file() -> Path:
    return Path(connection.settings_dict["NAME"]).resolve()


def sqlite_files(database: Path) -> list[Path]:
    """A database and the files that SQLite keeps beside it."""
    return [Path(f"{database}{ending}") for ending in ("", "-wal", "-shm", "-journal")]


def _share(connection: Any, **_: Any) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock_shared(%s)", [_ADVISORY_LOCK])


def _lock_path() -> Path:
    return Path(f"{database_file()}-in-use")


@functools.cache
def _lock_file() -> IO[str]:
    return _lock_path().open("a")
