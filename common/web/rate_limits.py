"""Counting what has a limit on its rate. The counts are in a file of their own, which a host's web processes share.

In the database, every request that only reads would have to wait for its turn to write.
"""

import sqlite3
import threading
import time

from django.conf import settings

_FILE = "counts.sqlite3"
_own = threading.local()


def wait_for(what: str, limit: int, seconds: float) -> float:
    """Count one more of these. Returns 0 if it is within the limit, and else the seconds until counting starts anew."""
    now, database = time.time(), _database()
    database.execute("DELETE FROM counts WHERE ends <= ?", [now])
    [(count, ends)] = database.execute(
        "INSERT INTO counts VALUES (?, 1, ?) ON CONFLICT (what) DO UPDATE SET count = count + 1, "
        "ends = min(ends, excluded.ends) RETURNING count, ends",  # it is later only if the clock was set back
        [what, now + seconds],
    ).fetchall()
    return 0 if count <= limit else ends - now


def clear() -> None:
    try:
        _database().execute("DELETE FROM counts")
    except sqlite3.DatabaseError:  # the file is damaged
        vars(_own).clear()
        for path in settings.HOME.glob(f"{_FILE}*"):
            path.unlink()


def _database() -> sqlite3.Connection:
    if not hasattr(_own, "database"):
        database = sqlite3.connect(settings.HOME / _FILE, timeout=60, isolation_level=None)
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS counts (what TEXT PRIMARY KEY, count INTEGER, ends REAL);"
            "CREATE INDEX IF NOT EXISTS ends ON counts (ends)"
        )
        _own.database = database
    return _own.database
