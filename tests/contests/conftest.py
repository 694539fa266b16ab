import pytest

from players.agents.pool import POOL


@pytest.fixture(autouse=True)
def no_idle_agents():
    yield
    POOL.close()
