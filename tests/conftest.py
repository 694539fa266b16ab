import io
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.core.files import locks
from django.core.management import call_command
from hypothesis import settings

from tests import services
from tests.processes import ROOT, Home

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running in the tests' thread


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the slow tests")


def pytest_sessionstart(session):
    """Compile once, before the test processes start, rather than in each of them."""
    if session.config.getoption("numprocesses", None) and not hasattr(session.config, "workerinput"):
        from games.registry import FAMILIES

        commands = [[sys.executable, "-m", "players.warming", family] for family in FAMILIES]
        with Path(__file__).open() as lock:  # the run on the other deployment may have begun at the same moment
            locks.lock(lock, locks.LOCK_EX)
            assert not any(process.wait() for process in [subprocess.Popen(each, cwd=ROOT) for each in commands])


def pytest_collection_modifyitems(config, items):
    """On the full deployment, only the tests that a database or a queue can make a difference to."""
    items.sort(key=lambda item: item.path.name != "test_faults.py")  # it mostly waits, so it should not run last
    kept = [item for item in items if config.getoption("slow") or not _is_slow(item)]
    kept = [item for item in kept if not services.POSTGRES or _touches_a_server(item)]
    config.hook.pytest_deselected(items=[item for item in items if item not in kept])
    items[:] = kept


def _is_slow(item):
    return (marker := item.get_closest_marker("slow")) and all(marker.args)


def _touches_a_server(item):
    if item.get_closest_marker("embedded_only") or "browser" in item.fixturenames:
        return False
    return item.get_closest_marker("django_db") or {"db", "trained"} & set(item.fixturenames)


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    from redscience.preparation import prepare

    with django_db_blocker.unblock():
        prepare()


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A site on which Ada has learned one lesson, for real processes. Copy it before changing it."""
    home = Home(tmp_path_factory.mktemp("trained"))
    with ThreadPoolExecutor() as pool:  # both find an empty home
        created = [("ai", "create", "Ada"), ("user", "coach@example.org", "--name", "Coach", "--role", "trainer")]
        assert [done.stderr for done in pool.map(lambda arguments: home.attempt(*arguments), created)] == ["", ""]
    home.run("ai", "study", "Ada", "--tournament", "Random 3on5sq 500")
    home.query("DELETE FROM common_job")  # its Strength need not be measured in every copy
    (home.folder / "token").write_text(home.run("token", "Coach"))
    return home


@pytest.fixture(autouse=True)
def short_series(monkeypatch):
    monkeypatch.setattr("curriculum.strength.AGAINST_STANDARD", 12)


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
