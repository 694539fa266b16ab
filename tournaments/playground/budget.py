"""The time that one request may spend on bots' searches."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

THINKING_SECONDS = 1.0


class SearchBudget:
    """The time that a request has left for searches. Once it is spent, further ones wait for the next request."""

    def __init__(self) -> None:
        self._left = THINKING_SECONDS

    @property
    def spent(self) -> bool:
        return self._left <= 0

    @contextmanager
    def spending(self) -> Iterator[None]:
        """Charge the time that the block takes."""
        began = time.perf_counter()
        try:
            yield
        finally:
            self._left -= time.perf_counter() - began
