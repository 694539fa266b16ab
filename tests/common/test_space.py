"""On a site of its own, since a test's transaction cannot be vacuumed."""

import json
import sqlite3
from contextlib import closing

DELETE = """
from common.database import space
from common.jobs import runner
from curriculum.storage import removal, usage
from tournaments.models import Tournament
removal.AT_ONCE = 6000
before, estimate = space.size(), usage.usage().tournaments[0].bytes
removal.delete_tournament(Tournament.objects.latest("pk"))
while runner.run_slice():
    pass
print([before, estimate, space.size()])
"""


def test_a_deletion_gives_back_about_the_space_that_was_estimated(empty, tmp_path):
    home = empty.copy(tmp_path / "home")
    home.run("match", "3on5sq", "Random", "Random", "-n", 15_000)
    tables = home.run("storage", "--compact", "--json")["tables"]
    assert set(list(tables)[:2]) == {"tournaments_match", "tournaments_seat"}
    before, estimate, after = json.loads(home.manage("shell", "--no-imports", "-c", DELETE))
    assert estimate / 2 < before - after < estimate * 1.3
    assert before - home.run("storage", "--compact", "--json")["bytes"] > estimate * 0.7


def test_a_file_that_does_not_shrink_by_itself_is_made_to(empty, tmp_path):
    home = empty.copy(tmp_path / "home")
    if not home.full:
        with closing(sqlite3.connect(home.folder / "redscience.sqlite3")) as database:
            database.executescript("PRAGMA auto_vacuum = NONE; VACUUM")
    home.run("match", "3on5sq", "Random", "Random", "-n", 5_000)
    before, estimate, after = json.loads(home.manage("shell", "--no-imports", "-c", DELETE))
    assert before - after > estimate / 2
