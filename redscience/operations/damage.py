"""Putting a new SQLite file in the place of a damaged one, which cannot be emptied and filled as a sound one is."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import DatabaseError, connection
from django.utils import timezone

from common.database import space
from common.files import disk
from redscience.operations.occupancy import database_file, sqlite_files


def is_damaged() -> bool:
    if connection.vendor != "sqlite":
        return False
    try:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA quick_check(1)")
            return cursor.fetchall() != [("ok",)]
    except DatabaseError as error:
        if disk.trouble(error) != disk.DAMAGED:
            raise
        return True


@contextmanager
def new_database() -> Iterator[Path]:
    """Give the block an empty database, which then replaces the old one. Yields the path that the old one gets."""
    live = database_file()
    name = connection.settings_dict["NAME"]
    aside = live.with_name(f"damaged-{timezone.now():%Y%m%d-%H%M%S}-{live.name}")
    with tempfile.TemporaryDirectory(dir=live.parent) as folder:
        connection.close()
        connection.settings_dict["NAME"] = draft = Path(folder) / live.name
        try:
            space.make_shrinkable()
            yield aside
            with connection.cursor() as cursor:
                cursor.execute("PRAGMA journal_mode = DELETE")  # all of it is then in one file
        finally:
            connection.close()
            connection.settings_dict["NAME"] = name
        for old, kept in zip(sqlite_files(live), sqlite_files(aside), strict=True):
            if old.exists():
                old.replace(kept)
        draft.replace(live)
