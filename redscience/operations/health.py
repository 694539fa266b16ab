"""Whether the database, the queue and the workers answer."""

import logging
from typing import Any

from django.conf import settings
from django.db import DatabaseError

from common.jobs import heartbeats
from redscience.environment import REDIS_TIMEOUTS

log = logging.getLogger(__name__)


def report() -> dict[str, Any]:
    """Check the database, queue and workers. Without the last two a site still serves, and is only degraded."""
    try:
        workers = heartbeats.alive().count()
    except DatabaseError as error:
        log.warning("The database does not answer: %s", error)
        return {"status": "down", "database": False, "queue": _queue_answers(), "workers": 0}
    queue = _queue_answers()
    return {"status": "ok" if queue and workers else "degraded", "database": True, "queue": queue, "workers": workers}


def _queue_answers() -> bool:
    if not settings.REDIS_URL:
        return True  # it is a folder
    import redis

    try:
        with redis.Redis.from_url(settings.REDIS_URL, **REDIS_TIMEOUTS) as client:
            return bool(client.ping())
    except (redis.RedisError, ValueError) as error:
        log.warning("Redis does not answer: %s", error)
        return False
