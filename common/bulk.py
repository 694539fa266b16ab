"""Inserting many rows at once, several times faster than `bulk_create`, which builds an object for each."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from django.db import connection, models

_MAX_PARAMETERS = 30_000


def insert(model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> list[int]:
    """Insert rows whose values are ready for the database driver, and return their ids in order."""
    quote = connection.ops.quote_name
    head = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) VALUES "
    placeholder = f"({', '.join(['%s'] * len(columns))})"
    size, ids = _MAX_PARAMETERS // len(columns), []
    with connection.cursor() as cursor:
        for start in range(0, len(rows), size):
            some = rows[start : start + size]
            cursor.execute(f"{head}{', '.join([placeholder] * len(some))} RETURNING id", list(chain(*some)))
            ids += sorted(row[0] for row in cursor.fetchall())
    return ids
