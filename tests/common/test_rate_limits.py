from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from common import outages
from common.web import rate_limits
from tests import services


def test_exactly_the_limit_is_let_through_however_many_come_at_once():
    with ThreadPoolExecutor(8) as pool:
        waits = list(pool.map(lambda _: rate_limits.wait_for("crowd", 150, 600), range(200)))
    assert waits.count(0) == 150
    assert rate_limits.wait_for("another", 150, 600) == 0


def test_counting_starts_anew_when_the_time_is_up(monkeypatch):
    moments = iter([1000, 1010, 1045, 1060, 1061, 1062])
    monkeypatch.setattr(rate_limits, "time", SimpleNamespace(time=lambda: next(moments)))
    assert [rate_limits.wait_for("one", 2, 60) for _ in range(6)] == [0, 0, 15, 0, 0, 58]


def test_setting_the_clock_back_makes_nobody_wait_longer_than_the_period(monkeypatch):
    moments = iter([90_000, 2000, 2060])
    monkeypatch.setattr(rate_limits, "time", SimpleNamespace(time=lambda: next(moments)))
    assert [rate_limits.wait_for("early", 1, 60) for _ in range(3)] == [0, 60, 0]


def test_clearing_replaces_a_damaged_file(settings):
    rate_limits.wait_for("damaged", 1, 60)
    for path in (settings.HOME / "counts").iterdir():
        path.write_bytes(b"not a count" * 500)
    rate_limits.clear()
    assert [bool(rate_limits.wait_for("damaged", 1, 60)) for _ in range(2)] == [False, True]


@pytest.mark.full
def test_hosts_share_their_counts_on_redis_and_count_alone_without_it(settings, monkeypatch):
    monkeypatch.setattr(outages, "_quiet_until", 0)
    redis = services.Redis()
    shared = settings.CACHES["shared-counts"] | {"LOCATION": redis.url}
    settings.REDIS_URL, settings.CACHES = redis.url, settings.CACHES | {"shared-counts": shared}
    assert not rate_limits.wait_for("hosts", 1, 60)
    rate_limits.clear()  # another host has none of this one's files
    assert rate_limits.wait_for("hosts", 1, 60)
    redis.kill()
    assert [bool(rate_limits.wait_for("hosts", 1, 60)) for _ in range(2)] == [False, True]
