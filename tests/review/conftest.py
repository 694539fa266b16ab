import pytest

from tournaments.review import auditions
from tournaments.review.analysis import estimates, proofs


@pytest.fixture(autouse=True)
def little_work(monkeypatch):
    for name in ("WINNER_WORK", "VALUE_WORK", "DETAIL_WORK"):
        monkeypatch.setattr(proofs, name, 30_000_000)
    monkeypatch.setattr(estimates, "LEAST_WORK", 1_000_000)
    monkeypatch.setattr(estimates, "MOST_WORK", 2_000_000)
    monkeypatch.setattr(auditions, "WORK", 0)
    monkeypatch.setattr(auditions, "LEAST_WORK", 100_000)
