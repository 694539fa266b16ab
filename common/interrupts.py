"""Clean up after a signal, which raises its exception at any point, even halfway through a query."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import Error, connection

from common.errors import Refusal


@contextmanager
def unmasked() -> Iterator[None]:
    """If code that was interrupted fails as it cleans up, raise the interrupt rather than that failure."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        earlier = error.__context__
        while isinstance(earlier, Exception):
            earlier = earlier.__context__
        if isinstance(earlier, KeyboardInterrupt | SystemExit):
            raise earlier from None
        raise


def parting_write(write: Callable[[], object]) -> None:
    """Try a last write before stopping: once more on a new connection if this one is busy, and then give up."""
    for _ in range(2):
        try:
            write()
            return
        except Error:
            connection.close()
