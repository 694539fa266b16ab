import gc
import io
import json
import os
import random
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from hypothesis import settings

from tests import services, transactions
from tests.processes import Home, build_engine

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
gc.set_threshold(200_000)  # with every library loaded, looking for garbage was a fifteenth of the tests' time
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop running in the tests' thread


CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")  # the lightest first
NO_BROWSER, NO_REFERENCE = "there is no Chromium on the PATH", "the reference data is not beside the project"
# These test rules, searches and learning. What they store is stored as in the other tests.
ABOUT_PLAY = re.compile(
    r"tests/(games/|authored/(?!test_on_a_site)|azul/|grid/|fowl/(?!test_lab)|players/test_(bots|scoring|toys|lookahead|roster_files)"
    r"|curriculum/test_(acceptance|strength|pairs)|tournaments/test_(factory|plan_files)"
    r"|tournaments/playground/test_(advice|search_budget|telling)"
    r"|tournaments/test_report|agents/test_(sandbox|contests.py::test_(thirty|fowl)|playing.py::test_the_guide)"
    r"|curriculum/test_teaching.py::test_it_soon|redscience/test_(bench|routes.py::test_no_page_makes_more))"
)


def find_chromium():
    return next(filter(None, map(shutil.which, CHROMIUMS)), None)


def _whole_suite(config):
    return config.args_source == pytest.Config.ArgsSource.TESTPATHS


def pytest_xdist_auto_num_workers():
    """One more than the cores, since tests of real processes spend much of their time waiting."""
    return (os.cpu_count() or 1) + 1


def pytest_sessionstart(session):
    """Compile once, on all cores, before the test processes start."""
    if session.config.getoption("numprocesses", None) and not hasattr(session.config, "workerinput"):
        build_engine()


def pytest_sessionfinish():
    services.LEFTOVERS.close()  # at exit, xdist would kill the process before it had finished


def pytest_collection_modifyitems(config, items):
    """On the full deployment, only the tests that it can make a difference to. With no choice made, no slow ones."""
    items.sort(key=lambda item: item.path.name != "test_faults.py")  # it mostly waits, so it should not run last
    plain = _whole_suite(config) and not (config.option.markexpr or config.option.keyword or services.POSTGRES)
    wanted = {item: _suits_the_deployment(item) and not (plain and item.get_closest_marker("slow")) for item in items}
    config.hook.pytest_deselected(items=[item for item in items if not wanted[item]])
    items[:] = filter(wanted.get, items)
    if not find_chromium():
        for item in items:
            if "browser" in item.fixturenames:
                item.add_marker(pytest.mark.skip(NO_BROWSER))


def _suits_the_deployment(item):
    if item.get_closest_marker("full"):
        return bool(services.POSTGRES)
    if not services.POSTGRES:
        return True
    uses_a_database = item.get_closest_marker("django_db") or {"db", "empty"} & set(item.fixturenames)
    return uses_a_database and not ABOUT_PLAY.match(item.nodeid)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    """CI has every program that the tests need, so there a skip is a failure. It need not have the reference data."""
    report = yield
    if report.skipped and os.environ.get("CI") == "true" and NO_REFERENCE not in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"In CI no test may be skipped: {report.longrepr}"
    return report


def pytest_terminal_summary(terminalreporter):
    if count := sum(NO_BROWSER in str(report.longrepr) for report in terminalreporter.stats.get("skipped", [])):
        words = f"BROWSER TESTS SKIPPED: {count}, since {NO_BROWSER}. Install it to test the pages."
        terminalreporter.write_sep("!", words, red=True, bold=True)


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    from redscience.preparation import prepare

    with django_db_blocker.unblock():
        prepare()


@pytest.fixture(scope="session")
def empty(tmp_path_factory):
    """A site with only its stock, for real processes. Copy it before changing it."""
    home = Home(tmp_path_factory.mktemp("empty"))
    with ThreadPoolExecutor() as pool:  # both find no tables
        assert [done.stderr for done in pool.map(home.attempt, ["prepare"] * 2)] == ["", ""]
    return home


@pytest.fixture(scope="session")
def trained(empty, tmp_path_factory):
    """A site on which Ada has learned one lesson, for real processes. Copy it before changing it."""
    home = empty.copy(tmp_path_factory.mktemp("trained") / "home")
    home.run("ai", "create", "Ada")
    home.run("user", "coach@example.org", "--name", "Coach", "--role", "trainer")
    home.run("ai", "study", "Ada", "--tournament", "Random 3on5sq 500")
    home.query("DELETE FROM common_job")  # its Strength need not be measured in every copy
    (home.folder / "token").write_text(home.run("token", "Coach"))
    return home


@pytest.fixture(autouse=True)
def short_series(monkeypatch):
    monkeypatch.setattr("curriculum.evaluation.strength.AGAINST_STANDARD", 12)


@pytest.fixture(autouse=True)
def repeatable_seeds(request, monkeypatch):
    """A seed that a test leaves open is the same in every run of it."""
    monkeypatch.setattr(
        "common.seeds.secrets", SimpleNamespace(randbits=random.Random(request.node.nodeid).getrandbits)
    )


@pytest.fixture(autouse=True)
def no_kernel_in_a_transaction():
    transactions.watch_kernels()
    yield
    found = transactions.take_offences()
    assert not found, f"A request or a job ran compiled code in a transaction:\n{found[0]}"


@pytest.fixture
def reference():
    folder = Path(__file__).parents[2] / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip(NO_REFERENCE)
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
