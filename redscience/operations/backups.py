"""The whole database in one file, which either kind of database can be restored from.

The file is gzipped JSON Lines: a header that names the migrations applied; for each table a line with its model and
columns, and then a line for each row; and a last line with the number of rows. Restoring builds the tables as they
were at those migrations, fills them, and migrates on, so an old backup opens in any later release.
"""

import base64
import gzip
import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from itertools import chain
from typing import IO, Any
from uuid import UUID

from django.apps import apps
from django.core.exceptions import FieldDoesNotExist, ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from common.database import bulk
from common.errors import Refusal
from common.models import Job, Stamp, Worker
from players.models import Account, Player
from redscience.preparation import add_stock
from tournaments.models import Match

FORMAT, VERSION = "redscience-backup", 1
_ROWS_AT_ONCE, _BYTES_AT_ONCE = 2_000, 16 << 20
_DAMAGE = (OSError, EOFError, zlib.error, ValueError, TypeError, LookupError, RecursionError, AttributeError)
_BAD_ROWS = (ValidationError, FieldDoesNotExist, IntegrityError, DataError, OverflowError)


def backup() -> Iterator[bytes]:
    """Yield a backup's bytes. It shows one moment, however much is written meanwhile, and holds nobody up."""
    packer = zlib.compressobj(level=3, wbits=zlib.MAX_WBITS | 16)
    with _snapshot():
        for line in _lines():
            yield packer.compress(json.dumps(line, default=_as_text).encode() + b"\n")
    yield packer.flush()


@contextmanager
def _snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")  # the disk may be slow
                yield
        else:
            cursor.execute("BEGIN DEFERRED")  # Django's own would take the write lock
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


def _lines() -> Iterator[Any]:
    applied = sorted(MigrationRecorder(connection).applied_migrations())
    yield {"format": FORMAT, "version": VERSION, "migrations": applied}
    count = 0
    for model in apps.get_models(include_auto_created=True):
        names = [field.attname for field in model._meta.fields]
        yield {"model": model._meta.label, "columns": names}
        heavy = any(field.name == "arrays" for field in model._meta.fields)  # a row of weights can be megabytes
        for row in model._base_manager.order_by("pk").values_list(*names).iterator(4 if heavy else 200):
            count += 1
            yield row
    yield {"rows": count}


def _as_text(value: bytes | memoryview | date | UUID) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date) else str(value)


def has_data() -> bool:
    """Whether the site holds more than its stock."""
    made = Player.objects.filter(type=Player.Type.AI), Account.objects.all(), Match.objects.all()
    return any(rows.exists() for rows in made)


def restore(file: IO[bytes]) -> int:
    """Replace the database with a backup, all at once or not at all. Returns the number of rows."""
    lines = (json.loads(line) for line in gzip.GzipFile(fileobj=file))
    migrations = _migrations_of(lines)
    try:
        # SQLite alters tables only with its checks off, and cannot switch them off within a transaction.
        with connection.constraint_checks_disabled(), transaction.atomic():
            _drop_tables()
            count = _load(lines, MigrationExecutor(connection).migrate(migrations).apps)
            executor = MigrationExecutor(connection, _check_deferred_constraints)
            executor.migrate(executor.loader.graph.leaf_nodes())
            Job.objects.update(lease=None, leased_until=None, attempts=0)  # those workers are not here
            Worker.objects.all().delete()
            Stamp.objects.all().delete()
            add_stock()
    except (*_DAMAGE, *_BAD_ROWS):
        raise Refusal("The backup is damaged or cut short. Nothing was changed.") from None
    return count


def _check_deferred_constraints(stage: str, *_: Any) -> None:
    """PostgreSQL alters no table whose changed rows await a check, and here all migrations share one transaction."""
    if stage == "apply_success" and connection.vendor == "postgresql":
        connection.check_constraints()


def _migrations_of(lines: Iterator[Any]) -> list[tuple[str, str]]:
    """The last migration of each app, as the header has them."""
    try:
        header = next(lines)
        if header["format"] != FORMAT:
            raise ValueError
        applied = {(app, name) for app, name in header["migrations"]}
        newer = header["version"] > VERSION
    except (StopIteration, *_DAMAGE):
        raise Refusal("This is not a redscience backup.") from None
    graph = MigrationLoader(None).graph
    if newer or applied - graph.nodes.keys():
        raise Refusal("This backup was made by a newer redscience. Upgrade to restore it.")
    return sorted(key for key in applied if not any(child.key in applied for child in graph.node_map[key].children))


def _drop_tables() -> None:
    ours = {model._meta.db_table for model in apps.get_models(include_auto_created=True)} | {"django_migrations"}
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        if cascade:
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        for table in sorted(ours & {*connection.introspection.table_names()}):
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)}{cascade}")


def _load(lines: Iterator[Any], past_apps: Any) -> int:
    line: Any = next(lines, {})
    count = 0
    filled = []
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")  # migrations leave some immediate
    while "model" in line:
        filled.append(model := past_apps.get_model(line["model"]))
        fields = [model._meta.get_field(name) for name in line["columns"]]
        columns = [field.column for field in fields]
        readers = [*map(_reader, fields)]
        rows = []
        size = 0
        for line in chain(lines, [{}]):
            if is_row := isinstance(line, list):
                rows.append([read(value) for read, value in zip(readers, line, strict=True)])
                size += sum(len(value) for value in line if isinstance(value, str))
            if not is_row or len(rows) == _ROWS_AT_ONCE or size > _BYTES_AT_ONCE:
                bulk.append(model, columns, rows)
                count = count + len(rows)
                rows = []
                size = 0
            if not is_row:
                break
    if line["rows"] != count or next(lines, None) is not None:  # reading to the end also checks gzip's checksum
        raise ValueError
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), filled):
            cursor.execute(statement)
    return count


def _reader(field: models.Field) -> Callable[[Any], Any]:
    """A function that converts a field's value from JSON to what the database's driver takes."""
    if isinstance(field, models.IntegerField | models.FloatField | models.CharField):
        return lambda value: value
    return lambda value: None if value is None else field.get_db_prep_save(field.to_python(value), connection)
