"""Count what has a limit on its rate, in Django's cache: on Redis for all hosts, or without it for this host."""

import time

from django.conf import settings
from django.core.cache import BaseCache, caches

from common import outages
from common.files.locks import locked


def wait_for(what: str, limit: int, seconds: float) -> float:
    """Count one more of these. Returns 0 if it is within the limit, and else the seconds until counting starts anew."""
    if settings.REDIS_URL:
        wait = outages.attempt(lambda: _count(caches["shared-counts"], what, limit, seconds))
        if wait is not None:
            return wait
    with locked("counts-lock"):  # in files, `incr` is not atomic
        return _count(caches["counts"], what, limit, seconds)


def clear() -> None:
    caches["counts"].clear()


def _count(counts: BaseCache, what: str, limit: int, seconds: float) -> float:
    now, ends = time.time(), counts.get(f"{what}:ends", 0)
    if ends <= now or what not in counts:
        counts.set(what, 0)
    if not now < ends <= now + seconds:  # it is later only if the clock was set back
        counts.set(f"{what}:ends", ends := now + seconds)
    return 0 if counts.incr(what) <= limit else ends - now
