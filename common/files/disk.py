"""Recognise errors that come from the disk or the database's file, and explain them."""

import errno
import sqlite3

_FULL = "The disk is full. Free some space and try again; what was stored is safe."
_READ_ONLY = "The database cannot be written. See that its folder is not read-only, and that its disk has room."
DAMAGED = "The database is damaged. Stop the site, and bring back a backup with: redscience restore FILE --replace"

_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: _READ_ONLY,
    sqlite3.SQLITE_IOERR: _READ_ONLY,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
}
_BY_POSTGRES_CODE = {"53100": _FULL, "25006": _READ_ONLY, "XX001": DAMAGED, "XX002": DAMAGED}
_FROM_THE_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES)


def trouble(error: BaseException | None) -> str | None:
    """What to tell people, if this error or one that led to it comes from storage."""
    while error:
        if isinstance(error, OSError) and error.errno in _FROM_THE_DISK:
            return f"Cannot use {error.filename or 'the disk'}: {error.strerror}."
        if words := _BY_SQLITE_CODE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            return words
        if words := _BY_POSTGRES_CODE.get(getattr(error, "sqlstate", "")):
            return words
        error = error.__context__
    return None
