"""Count whatever has a limit on its rate. The counts are rows, so all processes and hosts share them."""

import time

from django.db import connection
from django.db.models import F
from django.utils.crypto import salted_hmac

from common.models import RateCount

# One statement, so that requests that come at once are all counted. A period that is over starts anew. One that ends
# too far ahead began before the clock was set back, and is cut short.
_COUNT_ONE_MORE = """
    INSERT INTO common_ratecount AS old (key, count, ends) VALUES (%(key)s, 1, %(ends)s)
    ON CONFLICT (key) DO UPDATE SET
        count = CASE WHEN old.ends <= %(now)s THEN 1 ELSE old.count + 1 END,
        ends = CASE WHEN old.ends <= %(now)s OR old.ends > excluded.ends THEN excluded.ends ELSE old.ends END
    RETURNING count, ends
"""


def wait_for(what: str, limit: int, seconds: float) -> float:
    """Count one more of these. Returns 0 if it is within the limit, and else the seconds until counting starts anew."""
    now = time.time()
    with connection.cursor() as cursor:
        cursor.execute(_COUNT_ONE_MORE, {"key": _key(what), "now": now, "ends": now + seconds})
        [(count, ends)] = cursor.fetchall()
    if count == 1:
        RateCount.objects.filter(ends__lte=now).delete()
    return 0 if count <= limit else ends - now


def take_back(what: str) -> None:
    """Undo one count, for something that could not be done."""
    RateCount.objects.filter(key=_key(what), count__gt=0).update(count=F("count") - 1)


def _key(what: str) -> str:
    """What is counted may be named by an email address or a network address, and neither is to be kept."""
    return salted_hmac("rate limit", what, algorithm="sha256").hexdigest()
