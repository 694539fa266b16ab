"""Queries that every move makes. The ORM takes longer to build their SQL than to run it, so it is built once."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.query import ModelIterable

M = TypeVar("M", bound=models.Model)


class Prepared(Generic[M]):
    """The rows of a queryset whose `field` has a given value. The queryset must have no other condition."""

    def __init__(self, field: str, rows: Callable[[], models.QuerySet[M]]) -> None:
        self._field, self._rows, self._kept = field, rows, threading.local()

    def __call__(self, value: Any) -> list[M]:
        kept, connection = self._kept, connections[DEFAULT_DB_ALIAS]
        if getattr(kept, "connection", None) is not connection:
            kept.rows, kept.connection = self._compiled(value), connection
        kept.parameters = (kept.rows.model._meta.get_field(self._field).get_db_prep_value(value, connection),)
        return list(ModelIterable(kept.rows))

    def _compiled(self, value: Any) -> Any:
        rows: Any = self._rows().filter(**{self._field: value})
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, (_,) = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        compiler.as_sql = lambda: (sql, self._kept.parameters)
        compiler.get_converters = lambda _: converters
        rows.query.get_compiler = lambda using: compiler
        return rows
