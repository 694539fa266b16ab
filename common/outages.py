"""Leave Redis alone for a while after it fails, so that a frozen server does not hold up one request after another."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
QUIET_SECONDS = 10

log = logging.getLogger(__name__)
_quiet_until = 0.0


def attempt(action: Callable[[], T]) -> T | None:
    """Do something on the queue's server. None if that fails, or has failed lately."""
    global _quiet_until
    try:
        return action() if time.monotonic() >= _quiet_until else None
    except Exception as error:
        _quiet_until = time.monotonic() + QUIET_SECONDS
        log.warning("Could not reach the queue: %s", error)
        return None
