"""Writing many rows at once, several times faster than the ORM, which builds objects and SQL for each."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models

_MAX_PARAMETERS = 30_000


def insert(model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> list[int]:
    """Insert rows whose values are ready for the database driver, and return their ids in order."""
    head, placeholder = _insertion(model, columns)
    size = _MAX_PARAMETERS // len(columns)
    ids = []
    with connection.cursor() as cursor:
        for start in range(0, len(rows), size):
            some = rows[start : start + size]
            cursor.execute(f"{head}{', '.join([placeholder] * len(some))} RETURNING id", list(chain(*some)))
            ids += sorted(row[0] for row in cursor.fetchall())
    return ids


def append(model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Insert rows as `insert` does, but faster, and without returning their ids."""
    with connection.cursor() as cursor:
        if connection.vendor != "postgresql":
            cursor.executemany("".join(_insertion(model, columns)), rows)
            return
        with connection.wrap_database_errors, cursor.copy(f"COPY {_target(model, columns)} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


def upsert(model: type[models.Model], key: Sequence[str], others: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Insert such rows, or update the other columns where a row has that unique key already."""
    quote = connection.ops.quote_name
    changes = ", ".join(f"{quote(column)} = excluded.{quote(column)}" for column in others)
    conflict = f" ON CONFLICT ({', '.join(map(quote, key))}) DO UPDATE SET {changes}"
    with connection.cursor() as cursor:
        cursor.executemany("".join(_insertion(model, [*key, *others])) + conflict, rows)


def update(model: type[models.Model], names: Sequence[str], objects: Sequence[models.Model], **only: int) -> int:
    """Write these fields of each object, if its row's columns have the values in `only`. Returns how many had."""
    connection = connections[DEFAULT_DB_ALIAS]
    key = model._meta.pk
    quote = connection.ops.quote_name
    fields = [field for field in model._meta.fields if field.name in names]
    changes = ", ".join(f"{quote(field.column or field.name)} = %s" for field in fields)
    rows = [
        [
            *(field.get_db_prep_save(getattr(each, field.attname), connection) for field in (*fields, key)),
            *only.values(),
        ]
        for each in objects
    ]
    with connection.cursor() as cursor:
        conditions = " AND ".join(f"{quote(column)} = %s" for column in ("id", *only))
        sql = f"UPDATE {quote(model._meta.db_table)} SET {changes} WHERE {conditions}"
        if len(rows) == 1:
            cursor.execute(sql, rows[0])  # psycopg would set up a pipeline for it
        else:
            cursor.executemany(sql, rows)
        return cursor.rowcount


def _insertion(model: type[models.Model], columns: Sequence[str]) -> tuple[str, str]:
    return f"INSERT INTO {_target(model, columns)} VALUES ", f"({', '.join(['%s'] * len(columns))})"


def _target(model: type[models.Model], columns: Sequence[str]) -> str:
    quote = connection.ops.quote_name
    return f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
