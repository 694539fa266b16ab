import pytest

from players.agents.pool import POOL
from tests.remote_players.owner import Owner


@pytest.fixture(autouse=True)
def no_idle_agents():
    yield
    POOL.close()


@pytest.fixture
def mine(cast):
    """A remote player named Mine, whose owner's requests are made by the test."""
    owner = Owner(cast["owner"], "Mine")
    assert owner.connect().status_code == 200
    return owner
