"""What the second release stored opens whole: a database, a backup of it, and an export of its network.

The site has the Trainer Coach; the agent Lefty, which has played Random; a finished contest of two hand-ins; and Net, a
network that was coached with search at Connect4. That release gave Net's best first move a chance of a draw of
81%, though 36 of its 500 matches were drawn.
"""

import gzip
from pathlib import Path
from statistics import fmean

import pytest

from games.models import RuleSet
from games.outcomes import DRAW
from games.position import Position
from players.models import Player
from players.policies.interface import Viewpoint
from players.policies.moves import unpack
from tests.processes import ROOT, Home
from tournaments.models import Seat

DATABASE, BACKUP = (Path(__file__).with_name(name) for name in ("database-2.sqlite3.gz", "backup-2.gz"))
EXPORT = ROOT / "tests/curriculum/export-2.zip"
# Of Net's first moves, as that release gave them.
SCORES = {"1": -0.0052, "2": -0.0047, "3": -0.0036, "4": 0.0104, "5": -0.0036, "6": -0.0047, "7": -0.0052}
KEPT = {
    "players_account": "id, email, role, player_id",
    "players_player": "id, name, type, owner_id, algorithm, sliders",
    "players_agentversion": "id, player_id, number, digest",
    "curriculum_lesson": "id, ai_id, title, seed",
    "tournaments_contest": "id, name, game_id, seed",
    "tournaments_entry": "id, contest_id, student_id, number",
    "tournaments_contestmatch": "id, moves",
    "tournaments_match": "id, game_id, set_id, moves, played",
    "tournaments_seat": "match_id, seat, standing_id, outcome, mu_after, sigma_after",
}


def rows_of(home):
    return {table: set(home.query(f"SELECT {columns} FROM {table}")) for table, columns in KEPT.items()}


def check_net(moves):
    assert {each["move"]: each["s_score"] for each in moves} == pytest.approx(SCORES, abs=1e-3)
    assert max(each["probabilities"]["draw"] for each in moves) < 0.16


def check_site(home):
    check_net(home.run("analyze", "Connect4", "Net", "--json")["moves"])
    assert [home.run("player", "Net", "--json")[key] for key in ("lessons", "pending")] == [5, 0]
    played = home.run("match", "Tic-Tac-Toe", "Lefty", "Random", "-n", 2, "--workers", 1, "--json")
    assert played["matches"] == 2
    assert home.query("SELECT COUNT(*) FROM tournaments_match WHERE reason IS NOT NULL") == [(0,)]  # no forfeits
    script = (
        "from tournaments.contests.gradebook import gradebook; from tournaments.models import Contest; "
        "contest = Contest.objects.get(); "
        "print([(row[0], row[2], row[3]) for row in gradebook(contest, contest.finals.get()).rows])"
    )
    assert "[('last', 1, 0.5625), ('first', 2, 0.3125)]" in home.manage("shell", "-c", script)


def test_its_database_keeps_every_row(tmp_path):
    home = Home(tmp_path, full=False)
    (tmp_path / "redscience.sqlite3").write_bytes(gzip.decompress(DATABASE.read_bytes()))
    before = rows_of(home)
    home.run("prepare")
    after = rows_of(home)
    assert all(rows and rows <= after[table] for table, rows in before.items())
    check_site(home)


def test_its_backup_is_restored(empty, tmp_path):
    home = empty.copy(tmp_path / "home")
    home.run("restore", BACKUP)
    check_site(home)


def test_its_export_is_imported_and_foresees_as_many_draws_as_there_were(cast, command):
    command("player", "Net", "-i", EXPORT, command("token", "Trainer").strip())
    check_net(command("analyze", "Connect4", "Net", "--json")["moves"])

    game, net = RuleSet.named("Connect4"), Player.named("Net")
    policy = net.kind.policy(game, net.kind.version(game))
    foreseen, drawn = [], []
    for moves, outcome in Seat.objects.filter(seat=0).values_list("match__moves", "outcome"):
        played = unpack(moves)["move"]
        for length in range(0, len(played), 7):
            position = Position.start(game.engine).after(played[:length])
            foreseen.append(Viewpoint(position, policy, 0, 0).judgements()[0].probabilities["draw"])
            drawn.append(outcome == DRAW)
    assert fmean(foreseen) == pytest.approx(fmean(drawn), abs=0.05)
