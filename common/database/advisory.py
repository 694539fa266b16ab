"""PostgreSQL's advisory locks, which the processes of every host share."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection


@contextmanager
def held(key: int, wait: bool = True) -> Iterator[bool]:
    """Hold a lock alone. Yields whether it was had, which without waiting it may not be."""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT pg_{'' if wait else 'try_'}advisory_lock(%s)", [key])
        had = wait or cursor.fetchone()[0]
        try:
            yield had
        finally:
            if had:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [key])
