"""Count whatever has a limit on its rate. The counts are rows, so all processes and hosts share them."""

import time

from django.db import connection
from django.db.models import F
from django.utils.crypto import salted_hmac

from common.models import RateCount

# One statement, so that requests that come at once are all counted. A period that is over starts anew. One that ends
# too far ahead began before the clock was set back, and is cut short.
_COUNT_MORE = """
    INSERT INTO common_ratecount AS old (key, count, ends) VALUES (%(key)s, %(more)s, %(ends)s)
    ON CONFLICT (key) DO UPDATE SET
        count = CASE WHEN old.ends <= %(now)s THEN excluded.count ELSE old.count + excluded.count END,
        ends = CASE WHEN old.ends <= %(now)s OR old.ends > excluded.ends THEN excluded.ends ELSE old.ends END
    RETURNING count, ends
"""


def wait_for(what: str, limit: int, seconds: float, more: int = 1) -> float:
    """Count more of these. Returns 0 if they are within the limit, and else the seconds until counting starts anew."""
    now = time.time()
    with connection.cursor() as cursor:
        cursor.execute(_COUNT_MORE, {"key": _key(what), "more": more, "now": now, "ends": now + seconds})
        [(count, ends)] = cursor.fetchall()
    if count == more:
        RateCount.objects.filter(ends__lte=now).delete()
    return 0 if count <= limit else ends - now


def take_back(what: str) -> None:
    """Undo one count, for something that could not be done."""
    RateCount.objects.filter(key=_key(what), count__gt=0).update(count=F("count") - 1)


def _key(what: str) -> str:
    """What is counted may be named by an email address or a network address, and neither is to be kept."""
    return salted_hmac("rate limit", what, algorithm="sha256").hexdigest()
