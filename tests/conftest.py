import io
import json
import os
from pathlib import Path

import pytest
from django.core.management import call_command
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running in the tests' thread


def pytest_sessionstart(session):
    """Compile once, before the test processes start, rather than in each of them."""
    if session.config.getoption("numprocesses", None) and not hasattr(session.config, "workerinput"):
        from players.warming import warm_up

        warm_up()


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    from redscience.preparation import prepare

    with django_db_blocker.unblock():
        prepare()


@pytest.fixture
def reference():
    folder = Path(__file__).parents[2] / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip("the reference data is not beside the project")
    return folder


@pytest.fixture
def command(db):
    """Runs a command in this process, and returns what it printed: parsed, if that is JSON."""

    def run(*arguments):
        out = io.StringIO()
        call_command(*map(str, arguments), stdout=out)
        return json.loads(out.getvalue()) if "--json" in arguments else out.getvalue()

    return run


@pytest.fixture
def cast(db):
    """One account for each role, and a second Trainer who owns things."""
    from players.accounts import enrol

    roles = {"creator": "creator", "trainer": "trainer", "owner": "trainer", "admin": "admin"}
    return {who: enrol(f"{who}@example.org", who.title(), role)[0] for who, role in roles.items()}
