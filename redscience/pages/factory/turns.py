"""Sharing a web process between drafts and everyone else. A draft's file is compiled and played within the request."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from common.web import rate_limits
from players.models import Account

AT_ONCE = 2  # in one web process, whose other threads stay free for other visitors
SECONDS_A_MINUTE = 15  # of processor time, for one account
TICKS_A_SECOND = 10  # time is counted in ticks, and any turn costs at least one

_working: set[int] = set()  # accounts
_lock = threading.Lock()


class NotNow(Exception):
    """Nothing was done. The same request can be sent again after so many seconds."""

    def __init__(self, words: str, seconds: int) -> None:
        super().__init__(words)
        self.seconds = seconds


@contextmanager
def turn(account: Account) -> Iterator[None]:
    """Raises `NotNow` at once if there is no turn to be had, since a request that waited would hold a thread."""
    with _place_for(account):
        if wait := _charge(account, 1):
            raise NotNow("Your drafts have had their share of the site’s time for this minute.", math.ceil(wait))
        began = time.thread_time()
        try:
            yield
        finally:
            if ticks := int((time.thread_time() - began) * TICKS_A_SECOND):
                _charge(account, ticks)


@contextmanager
def _place_for(account: Account) -> Iterator[None]:
    with _lock:
        if account.pk in _working or len(_working) >= AT_ONCE:
            raise NotNow("Other drafts are being checked.", 1)
        _working.add(account.pk)
    try:
        yield
    finally:
        with _lock:
            _working.remove(account.pk)


def _charge(account: Account, ticks: int) -> float:
    return rate_limits.wait_for(f"drafts:{account.pk}", SECONDS_A_MINUTE * TICKS_A_SECOND, 60, ticks)
