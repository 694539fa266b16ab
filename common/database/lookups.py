"""Read rows by a key with `Manager.raw`, for every move. A queryset takes three times as long, to build its SQL."""

import functools
from collections.abc import Collection, Sequence
from typing import Any, TypeVar

from django.db import connection, models

M = TypeVar("M", bound=models.Model)


def rows_where(model: type[M], name: str, values: Collection[Any], defer: str = "") -> list[M]:
    """The rows in which a field has one of these values, in no order."""
    field: Any = model._meta.get_field(name)
    given = [field.get_db_prep_value(value, connection) for value in values]
    sql = f'{_selection(model, defer)} WHERE "{field.column}" IN ({", ".join(["%s"] * len(given))})'
    return list(model._default_manager.raw(sql, given)) if given else []


def attach(rows: Sequence[models.Model], model: type[models.Model], *names: str, defer: str = "") -> None:
    """Fetch what these foreign keys of the rows point to, in one query, as `select_related` would."""
    links = [(row, name, pk) for row in rows for name in names if (pk := getattr(row, f"{name}_id"))]
    found = {each.pk: each for each in rows_where(model, "id", {pk for *_, pk in links}, defer)}
    for row, name, pk in links:
        if pk in found:  # it may have been deleted since the row was read
            setattr(row, name, found[pk])


@functools.cache
def _selection(model: Any, defer: str) -> str:
    columns = ", ".join(f'"{each.column}"' for each in model._meta.fields if each.name != defer)
    return f"SELECT {columns} FROM {model._meta.db_table}"
