"""What the first release stored opens whole. Its backup is tried in test_operations, and its export in test_exchange.

database-1.sqlite3.gz is a site that was killed at work. It has three accounts; an Admin's session; tokens; the rule set
Corner, which rules-1.json is the export of; three AIs that studied the tournament Lesson; the tournament Finished; the
tournament Unfinished, 16 matches into 60 and leased; and a live match of Coach against Ada, two moves in.
"""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from common.files.arrays import pack, unpack
from games.models import RuleSet
from tests.processes import Home, eventually
from tests.remote import QUIET_SITE, Remote

DATABASE, RULES = Path(__file__).with_name("database-1.sqlite3.gz"), Path(__file__).with_name("rules-1.json")
SECRET_KEY, COACHS_TOKEN = "first-release", "ccee6a5e01811793fdd3dc0c52aa0dcedb229367"
ADMINS_SESSION, LIVE = "s6noxe88pe28pbfvxj1dneufkxmo02as", "play/8f2e4373-6086-4065-83c3-1b2337ec69e1/"
AIS = {"Ada": "logistic-regression", "Bayes": "naive-bayes", "Huber": "modified-huber"}
KEPT = {
    "players_account": "id, email, role, player_id",
    "players_token": "id, account_id, purpose, digest",
    "players_player": "id, name, type, owner_id, algorithm, sliders",
    "games_ruleset": "id, name, family, record",
    "curriculum_lesson": "id, ai_id, title, seed",
    "tournaments_tournament": "id, name, state, seed",
    "tournaments_set": "id, game_id, planned, recorded, outcomes",
    "tournaments_match": "id, game_id, set_id, moves, played",
    "tournaments_seat": "match_id, seat, standing_id, outcome, mu_after, sigma_after",
    "tournaments_standing": "id, player_id, game_id, rated, mu, sigma",
}


def rows_of(home):
    return {table: set(home.query(f"SELECT {columns} FROM {table}")) for table, columns in KEPT.items()}


@pytest.fixture
def old(tmp_path):
    home = Home(tmp_path, full=False)
    home.environment["SECRET_KEY"] = SECRET_KEY
    (tmp_path / "redscience.sqlite3").write_bytes(gzip.decompress(DATABASE.read_bytes()))
    with closing(sqlite3.connect(tmp_path / "redscience.sqlite3")) as database, database:  # whatever today's date is
        database.execute("UPDATE django_session SET expire_date = '2999-01-01 00:00:00'")
        database.execute("UPDATE common_job SET leased_until = '2000-01-01 00:00:00'")
        database.execute("UPDATE tournaments_livematch SET deadline = '2000-01-01 00:00:00'")
    return home


def test_its_database_keeps_every_row_and_all_that_was_under_way_goes_on(old):
    before = rows_of(old)
    old.run("prepare")
    after = rows_of(old)
    assert all(rows and rows <= after[table] for table, rows in before.items())
    played = "SELECT id, won + drawn + lost + self_play FROM tournaments_standing WHERE moves > 0"
    seated = "SELECT standing_id, COUNT(DISTINCT match_id) FROM tournaments_seat WHERE standing_id > 0 GROUP BY 1"
    assert set(old.query(played)) == set(old.query(seated))  # that release counted self-play once for each seat

    with old.running(*QUIET_SITE, 1) as site:
        coach = Remote(site, COACHS_TOKEN)
        assert "pupil@example.org" in coach.ask("/people/", headers={"Cookie": f"sessionid={ADMINS_SESSION}"}).text
        unfinished = "SELECT kind, failure FROM common_job WHERE kind <> 'strength'"
        eventually(lambda: not old.query(unfinished), lambda: f"{old.query(unfinished)} {site.log.read_text()}")
        live = coach.api(LIVE).json()
        assert (live["moves"], live["outcomes"]) == (["2,2", "3,3"], None)
        assert len(coach.api(f"{LIVE}moves/", {"step": live["step"], "move": "1,1"}).json()["moves"]) == 4
        for page in ("/", "/games/Corner/", "/matches/160/", "/players/Bayes/curriculum/", "/players/Ada/stats/"):
            assert coach.ask(page).status == 200, page
    assert "Traceback" not in site.log.read_text()

    results = [old.run("results", name, "--json") for name in ("Finished", "Unfinished")]
    assert [(each["state"], each["matches"]) for each in results] == [("finished", 10), ("finished", 60)]
    for name, algorithm in AIS.items():
        shown = old.run("player", name, "--json")
        assert [shown[key] for key in ("algorithm", "lessons", "pending", "moves_studied")] == [algorithm, 1, 0, 1135]
        played = old.run("match", "Tic-Tac-Toe", name, "Random", "--seed", 1, "--workers", 1, "--json")
        assert played["sets"][0]["players"][0]["wins"] > 60, name


def test_its_sigmoids_are_fitted_again_if_they_are_wrong_and_otherwise_left(old):
    def stored(name):
        own = f"player_id = (SELECT id FROM players_player WHERE name = '{name}') AND state = 'current'"
        [(pk, digest, packed)] = old.query(f"SELECT id, digest, arrays FROM players_weights WHERE {own}")
        return pk, digest, dict(unpack(packed))

    (pk, _, right), (_, untouched, _) = stored("Ada"), stored("Huber")
    wrong = pack(right | {"calibration": np.ones((8, 2))})
    old.query(f"UPDATE players_weights SET arrays = x'{wrong.hex()}' WHERE id = {pk}")
    assert old.run("player", "Ada", "--json")["pending"] == 0
    assert stored("Ada")[2]["calibration"] == pytest.approx(right["calibration"], rel=1e-3, abs=1e-3)
    assert stored("Huber")[1] == untouched


def test_its_rule_set_is_imported_with_every_rule_and_can_be_played(cast, command):
    command("game", "Corner", "-i", RULES, command("token", "Trainer").strip())
    assert json.loads(RULES.read_text())["rules"].items() <= command("game", "Corner", "--json")["rules"].items()
    assert RuleSet.named("Corner").rules.summary() == "4×3, 3 in a row wins"
    assert command("match", "Corner", "Random", "Random", "-n", 4, "--workers", 1, "--json")["matches"] == 4
