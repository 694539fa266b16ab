"""Queries that are made all the time. The ORM takes longer to build their SQL than to run it, so it is built once."""

import functools
import threading
from collections.abc import Callable, Collection
from itertools import islice
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.expressions import ExpressionList

Row = TypeVar("Row")
_SHAPES_KEPT = 32


def prepared(query: Callable[..., models.QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """Decorates a function that returns a queryset, so that it returns the rows.

    The function is given stand-ins for its arguments, and may use them only as the values of lookups. An argument is
    a value other than None, or a set of them.
    """
    own = threading.local()

    @functools.wraps(query)
    def rows(*arguments: Any) -> list[Row]:
        connection = connections[DEFAULT_DB_ALIAS]
        if getattr(own, "connection", None) is not connection or len(own.statements) > _SHAPES_KEPT:
            own.connection, own.statements = connection, {}
        shape = tuple(len(each) if isinstance(each, set) else None for each in arguments)
        values = [value for each in arguments for value in (each if isinstance(each, set) else [each])]
        if 0 in shape:  # Django may then run no query at all
            return list(query(*arguments))
        if shape not in own.statements:
            own.statements[shape] = _Statement(query, shape, values)
        return own.statements[shape].rows(values)

    return rows


class _StandIn(models.Expression):
    def __init__(self, place: int, output_field: models.Field) -> None:
        super().__init__(output_field)
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


class _Statement:
    def __init__(self, query: Callable[..., Any], shape: Collection[int | None], examples: list[Any]) -> None:
        stand_ins = (_StandIn(place, models.Value(value).output_field) for place, value in enumerate(examples))
        self._rows = query(*(ExpressionList(*islice(stand_ins, size)) if size else next(stand_ins) for size in shape))
        self._compiler = compiler = self._rows.query.get_compiler(DEFAULT_DB_ALIAS)
        self._sql, self._parameters = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select[: compiler.col_count]])
        compiler.get_converters = lambda _: converters
        self._rows.query.get_compiler = lambda using: compiler

    def rows(self, values: list[Any]) -> list[Any]:
        given = [
            each.output_field.get_db_prep_value(values[each.place], self._compiler.connection)
            if isinstance(each, _StandIn)
            else each
            for each in self._parameters
        ]
        self._compiler.as_sql = lambda: (self._sql, given)
        return list(self._rows._iterable_class(self._rows))
