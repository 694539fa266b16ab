from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from common.models import RateCount
from common.web import rate_limits

pytestmark = pytest.mark.django_db

CROWD = """
from concurrent.futures import ThreadPoolExecutor
from common.web import rate_limits
with ThreadPoolExecutor(4) as pool:
    print(list(pool.map(lambda _: rate_limits.wait_for("crowd", 150, 600), range(100))).count(0))
"""


def test_exactly_the_limit_is_let_through_however_many_processes_and_threads_ask(empty, tmp_path):
    home = empty.copy(tmp_path / "home")
    with ThreadPoolExecutor() as pool:
        assert sum(pool.map(lambda _: int(home.manage("shell", "-v0", "-c", CROWD)), range(2))) == 150


def test_counting_starts_anew_when_the_time_is_up(monkeypatch):
    moments = iter([1000, 1010, 1045, 1060, 1061, 1062])
    monkeypatch.setattr(rate_limits, "time", SimpleNamespace(time=lambda: next(moments)))
    assert [rate_limits.wait_for("one", 2, 60) for _ in range(6)] == [0, 0, 15, 0, 0, 58]


def test_setting_the_clock_back_makes_nobody_wait_longer_than_the_period(monkeypatch):
    moments = iter([90_000, 2000, 2060])
    monkeypatch.setattr(rate_limits, "time", SimpleNamespace(time=lambda: next(moments)))
    assert [rate_limits.wait_for("early", 1, 60) for _ in range(3)] == [0, 60, 0]


def test_each_thing_is_counted_apart_and_forgotten_after_its_period(monkeypatch):
    moments = iter([0, 1, 100])
    monkeypatch.setattr(rate_limits, "time", SimpleNamespace(time=lambda: next(moments)))
    assert [rate_limits.wait_for(what, 1, 60) for what in ("one", "another", "a later one")] == [0, 0, 0]
    assert RateCount.objects.count() == 1
