"""The space that the database takes on its disk, and giving back that of deleted rows."""

from pathlib import Path
from typing import Any

from django.db import connection, transaction

from common import jobs

RECLAIM = "reclaim"  # the kind of job
QUICK_REWRITE_BYTES = 256 << 20  # SQLite rewrites this much in a few seconds
QUICK_SCAN_BYTES = 1 << 30
_FULL = 1  # SQLite's auto_vacuum setting under which each commit cuts the free pages off the file


def size() -> int:
    """The bytes of the database; SQLite's write-ahead log included."""
    if connection.vendor == "postgresql":
        return _value("SELECT pg_database_size(current_database())")
    files = (Path(f"{connection.settings_dict['NAME']}{ending}") for ending in ("", "-wal"))
    return sum(file.stat().st_size for file in files if file.exists())


def table_sizes() -> list[tuple[str, int]]:
    """The bytes of each table with its indexes, largest first. Empty where SQLite was built without `dbstat`."""
    if connection.vendor == "postgresql":
        return _rows("SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables ORDER BY 2 DESC, 1")
    if not _value("SELECT sqlite_compileoption_used('ENABLE_DBSTAT_VTAB')"):
        return []
    pages = "dbstat JOIN sqlite_master USING (name) WHERE aggregate = 1"
    return _rows(f"SELECT tbl_name, sum(pgsize) FROM {pages} GROUP BY 1 ORDER BY 2 DESC, 1")


def tables_can_be_measured_in_a_request() -> bool:
    """Whether `table_sizes` ends within seconds. SQLite reads the whole file for it, so ask only when it is wanted."""
    return connection.vendor == "postgresql" or size() <= QUICK_SCAN_BYTES


def shrinks_by_itself() -> bool:
    return connection.vendor == "sqlite" and _value("PRAGMA auto_vacuum") == _FULL


def reclaim_soon() -> None:
    """Have a worker give back the space that this transaction frees."""
    transaction.on_commit(lambda: jobs.request(jobs.Work(RECLAIM, 0)))


def reclaim(lease: jobs.Lease) -> None:
    """The job: give back what can be given back without holding up the site."""
    if connection.vendor == "postgresql":
        _rows("VACUUM (SKIP_LOCKED)")
    else:
        make_shrinkable()
        _empty_log()
    lease.finish()


def make_shrinkable() -> None:
    """Make a SQLite file shrink with each deletion from now on, if it is small enough to rewrite at once."""
    if connection.vendor == "sqlite" and not shrinks_by_itself():
        used = (_value("PRAGMA page_count") - _value("PRAGMA freelist_count")) * _value("PRAGMA page_size")
        if used <= QUICK_REWRITE_BYTES:
            compact()


def compact() -> None:
    """Rewrite the database without its gaps. This needs room for a copy, and holds up the site until it is done."""
    if connection.vendor == "postgresql":
        _rows("VACUUM (FULL, ANALYZE)")
    else:
        _rows(f"PRAGMA auto_vacuum = {_FULL}")
        _rows("VACUUM")
        _empty_log()


def _empty_log() -> None:
    """Move SQLite's log into its file, which shrinks both. If a long read is in the way, SQLite does it later."""
    patience = _value("PRAGMA busy_timeout")
    _rows("PRAGMA busy_timeout = 2000")  # writers wait for as long as this does
    try:
        _rows("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        _rows(f"PRAGMA busy_timeout = {patience}")


def _value(sql: str) -> Any:
    return _rows(sql)[0][0]


def _rows(sql: str) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall() if cursor.description else []
