"""A damaged database, a full or read-only disk, and commands that are aimed at the site's own files."""

import errno
import resource
from contextlib import contextmanager

import pytest
from django.db import connection, transaction

from common.errors import Refusal
from common.jobs import runner
from common.models import Job
from players import accounts
from tests.helpers import drain, plan
from tests.processes import Home, eventually
from tests.remote import QUIET_SITE
from tournaments.models import Match
from tournaments.record import recording
from tournaments.running import lifecycle

USERS = "SELECT email FROM players_account"


@pytest.fixture(scope="module")
def backed_up(tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("backed-up"), full=False)
    home.run("user", "kept@example.org")
    home.run("backup", home.folder / "site.backup")
    return home


@pytest.fixture
def laptop(backed_up, tmp_path):
    """A site on SQLite, with one user, and its backup."""
    home = backed_up.copy(tmp_path / "home")
    home.database, home.backup = home.folder / "redscience.sqlite3", home.folder / "site.backup"
    return home


def test_no_command_writes_over_the_sites_own_files(laptop, tmp_path):
    (tmp_path / "soft").symlink_to(laptop.database)
    (tmp_path / "hard").hardlink_to(laptop.database)
    own = ["redscience.sqlite3", "redscience.sqlite3-wal", "secret-key", "searches/any", "../soft", "../hard"]
    for command, name in [*((["backup"], name) for name in own), (["game", "Achi", "-e"], own[0])]:
        done = laptop.forked(*command, laptop.folder / name)
        assert done.returncode == 1 and "the site's own data" in done.stderr, name
    assert laptop.query(USERS) == [("kept@example.org",)]


DAMAGE = {
    "its header": lambda data: b"?" * 100 + data[100:],
    "its second half": lambda data: data[: len(data) // 2],
    "its last pages": lambda data: data[:-40_960] + b"?" * 40_960,
}


@pytest.mark.parametrize("lost", DAMAGE)
@pytest.mark.slow
def test_a_damaged_database_is_replaced_and_kept_aside(laptop, tmp_path, lost):
    laptop.query("PRAGMA wal_checkpoint(TRUNCATE)")
    laptop.database.write_bytes(damaged := DAMAGE[lost](laptop.database.read_bytes()))
    (tmp_path / "short").write_bytes(laptop.backup.read_bytes()[:-200])
    assert "cut short" in laptop.forked("restore", tmp_path / "short", "--replace").stderr
    assert laptop.database.read_bytes() == damaged and not list(laptop.folder.glob("damaged*"))
    if lost != "its last pages":
        assert "--replace" in laptop.forked("player", "Random").stderr
    said = laptop.run("restore", laptop.backup, "--replace")
    [aside] = laptop.folder.glob("damaged-*.sqlite3")
    assert aside.read_bytes() == damaged and aside.name in said
    assert laptop.query(USERS) == [("kept@example.org",)] and laptop.query("PRAGMA integrity_check") == [("ok",)]
    laptop.run("token", "kept@example.org")


@pytest.mark.parametrize("running", [(*QUIET_SITE, 0), ("worker", "--concurrency", 1)], ids=["site", "workers"])
@pytest.mark.slow
def test_restoring_is_refused_while_anything_runs_and_then_mends_a_lost_table(empty, tmp_path, running):
    home, backup = empty.copy(tmp_path / "home"), tmp_path / "backup"
    home.run("backup", backup)
    home.run("user", "later@example.org")
    with home.running(*running) as process:
        process.printed("Ctrl-C stops")
        assert "The site is running" in home.forked("restore", backup, "--replace").stderr
        assert ("later@example.org",) in home.query(USERS)
    eventually(lambda: not process.group())
    home.query("DROP TABLE tournaments_seat" + " CASCADE" * home.full)
    home.run("restore", backup, "--replace")
    assert home.query(USERS) == home.query("SELECT * FROM tournaments_seat") == []


def with_room_for(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("room", [0, 40_000], ids=["for the secret key", "for the database"])
def test_a_command_says_in_one_line_that_there_is_no_room(tmp_path, room):
    home = Home(tmp_path, full=False)
    home.environment["PYTHONDONTWRITEBYTECODE"] = "1"
    done = home.attempt("prepare", preexec_fn=with_room_for(room))
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1) and "writ" in done.stderr, done.stderr
    home.run("prepare")


@pytest.mark.parametrize("command", [["backup"], ["moves", "3on5sq"]])
def test_output_that_outgrows_the_disk_is_refused_in_one_line_and_leaves_nothing(trained, tmp_path, command):
    home = trained.copy(tmp_path / "home")
    home.environment["PYTHONDONTWRITEBYTECODE"] = "1"
    done = home.attempt(*command, tmp_path / "out", preexec_fn=with_room_for(40_000))
    assert done.stderr.startswith("Cannot write") and len(done.stderr.splitlines()) == 1, done.stderr
    assert list(tmp_path.iterdir()) == [home.folder]


def test_a_command_names_a_file_of_its_own_that_it_may_not_write(monkeypatch):
    from redscience import cli

    monkeypatch.setattr(cli, "_drop_output", lambda: None)
    monkeypatch.setattr(cli, "repeat_lost_stops", lambda: None)
    with pytest.raises(SystemExit, match="Cannot use /data/lock: Read-only"), cli._plain_errors():
        raise OSError(errno.EROFS, "Read-only file system", "/data/lock")


@contextmanager
def read_only():
    with transaction.atomic(), connection.cursor() as cursor:
        sqlite = connection.vendor == "sqlite"
        cursor.execute("PRAGMA query_only = on" if sqlite else "SET transaction_read_only = on")
        try:
            yield
        finally:
            if sqlite:
                cursor.execute("PRAGMA query_only = off")
            transaction.set_rollback(True)  # which is how PostgreSQL's setting is undone


@pytest.mark.parametrize("address", ["/new-ai/", "/api/v1/ais/"])
def test_a_page_and_the_api_say_that_nothing_can_be_saved(cast, client, caplog, address):
    client.force_login(cast["trainer"])
    sent = {"headers": {"Authorization": f"Bearer {accounts.issue_token(cast['trainer'])}"}}
    sent |= {"content_type": "application/json"} if "api" in address else {}
    with read_only():
        response = client.post(address, {"name": "Ada", "algorithm": "perceptron"}, **sent)
    assert response.status_code == 503 and "disk is full, read-only" in response.text
    assert ("json" in response["Content-Type"]) == ("api" in address)
    assert "cannot be written" in caplog.text and "Traceback" not in caplog.text


def test_a_full_disk_is_not_held_against_a_job(db, monkeypatch, caplog):
    def fill(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    lifecycle.start(plan("Achi", "Random", "Random", matches=10))
    runner.run_slice()
    with monkeypatch.context() as patch:
        patch.setattr(recording, "record", fill)
        for _ in range(runner.MAX_ATTEMPTS + 1):
            with pytest.raises(Refusal, match="No space left"):
                runner.run_slice()
    drain()
    assert Match.objects.count() == 10 and not Job.objects.exists() and "Traceback" not in caplog.text
