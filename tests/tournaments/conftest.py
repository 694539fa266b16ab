from datetime import timedelta

import pytest
from django.utils import timezone

from tournaments.playground import clock


@pytest.fixture
def fake_clock(monkeypatch):
    """The playground's clock, standing still until a test moves it."""

    class Clock:
        now = timezone.now() + timedelta(seconds=1)

        def wait(self, **span):
            self.now += timedelta(**span)

        def restart_the_server(self):
            monkeypatch.setattr(clock, "RUNNING_SINCE", self.now)

    fake = Clock()
    monkeypatch.setattr(clock, "now", lambda: fake.now)
    return fake
