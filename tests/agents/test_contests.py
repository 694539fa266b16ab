import csv
import io
import os
import signal
from collections import defaultdict
from datetime import timedelta

import psutil
import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from common import jobs
from common.errors import Refusal
from curriculum.storage import removal
from games.fowl.bots.evaluator import evaluate
from games.fowl.bots.thinking import optimal_parameters, strategy_of
from games.fowl.own_player import own_strategy
from games.models import save_rule_set
from players import accounts, directory
from players.agents.pool import POOL
from players.ai.algorithms import checked_settings
from players.models import AgentVersion, SiteSettings
from players.policies.moves import unpack
from tests.agents.writing import MISBEHAVING, launchers, sandboxed, source
from tests.helpers import drain
from tests.pages import Browser
from tests.processes import eventually, is_alive
from tournaments.models import Contest, ContestMatch, Entry

POSSIBLE = "best possible rank", "worst possible rank"


@pytest.mark.slow
def test_thirty_hand_ins_reach_their_gradebook(command, tmp_path, monkeypatch):
    monkeypatch.setattr("players.agents.process.sleep_limit", lambda seconds: 10 * seconds)
    (folder := tmp_path / "class").mkdir()
    for name, (body, *_) in MISBEHAVING.items():
        (folder / f"{name}.py").write_text(source(body))
    (folder / "unfinished.py").write_text("def choose(:\n")
    (folder / "=empty.py").touch()
    (folder / "good.py").write_text(source())
    first_move = r"""#!/bin/sh
while read -r line; do
    rest=${line#*'"moves": ["'}
    if [ "$rest" = "$line" ]; then echo '{"ready": true}'; else echo "{\"move\": \"${rest%%\"*}\"}"; fi
done"""
    for number in range(19):  # programs, which start in a tenth of the time
        (folder / f"plain{number}").write_text(first_move)
    options = "--against", "Random", "-n", 2, "--opening", 0, "--move-time", 0.01, "--grades", tmp_path / "grades.csv"
    rows = {row["name"]: row for row in command("contest", "Connect4", folder, *options, "--json")["standings"]}
    assert len(rows) == 30 and [*rows][-2:] == ["=empty", "unfinished"]
    assert (rows["=empty"]["problem"], rows["=empty"]["rank"]) == ("The file is empty.", 29)
    assert "does not compile" in rows["unfinished"]["problem"]
    for name, row in [*rows.items()][:-2]:
        _, cause, words = MISBEHAVING.get(name, (None, None, None))
        if name == "prints":  # on a busy machine it waits for its pipe, and may reach this short limit of sleep first
            words = "for a move"
        # Against another that misbehaves, whoever moves first forfeits.
        expected = {"time": 0, "illegal": 0, "crash": 0} | ({cause: 2 * 21 + 7} if cause else {})
        assert (row["forfeits"], row["matches"], row["problem"]) == (expected, 56, None), (name, row["forfeit_reason"])
        assert not cause or (words in row["forfeit_reason"] and row["against"] == {"Random": 0} and row["rank"] == 21)
        assert row["interval"][0] < row["score"] < row["interval"][1]
    grades = [*csv.DictReader((tmp_path / "grades.csv").read_text("utf-8-sig").splitlines())]
    assert [row["name"] for row in grades] == [name.replace("=", "'=") for name in rows]
    assert [*grades[0]][:9] == ["name", "address", "rank", "score", "against Random", "forfeits", "problem", *POSSIBLE]
    assert max(len(each.agentlog.text) for each in AgentVersion.objects.all()) == 64_000
    started = [each for outer in launchers(settings.HOME) for each in (outer, *outer.children(recursive=True))]
    POOL.close()
    assert len(started) > 28 and not psutil.wait_procs(started, 5)[1]
    assert not [*(settings.HOME / "agents").iterdir()]


@pytest.mark.slow
def test_a_killed_worker_changes_no_standing_and_leaves_no_process(empty, tmp_path):
    (folder := tmp_path / "class").mkdir()
    remembering = "self.sum = getattr(self, 'sum', 0) + self.random.randrange(7)\ntime.sleep(0.01)\n"
    for name in ("ann", "bo"):
        (folder / f"{name}.py").write_text(
            source(remembering + "return position.moves[self.sum % len(position.moves)]")
        )
    home, arguments = empty.copy(tmp_path / "home"), ("contest", "Connect4", folder, "-n", 10, "--seed", 3)
    with home.running(*arguments) as command:
        eventually(lambda: home.query("SELECT 1 FROM tournaments_contestmatch"), command.log.read_text)
        started = psutil.Process(command.process.pid).children(recursive=True)
        os.kill(command.process.pid, signal.SIGKILL)
        eventually(lambda: not any(map(is_alive, started)), seconds=10)
    assert len(started) >= 4 and home.query("SELECT state FROM tournaments_contest") == [("running",)]
    home.query("UPDATE common_job SET leased_until = '2000-01-01'")  # rather than wait half a minute
    with home.running("worker", "--concurrency", 1) as worker:
        home.run(*arguments)
        eventually(lambda: not home.query("SELECT 1 FROM common_job"), worker.log.read_text)
    played = "SELECT s.name, m.number, m.fingerprint, m.outcome, m.cause FROM tournaments_contestmatch m "
    played += "JOIN tournaments_entry e ON e.id = m.entry_id JOIN tournaments_student s ON s.id = e.student_id "
    played += "WHERE e.contest_id = {} ORDER BY m.number"
    killed, calm = (home.query(played.format(contest)) for contest in (1, 2))
    assert killed == calm and len(calm) == 10


@pytest.mark.slow
def test_fowl_play_players_get_their_exact_chance(command, tmp_path):
    game = save_rule_set("Short", "fowl", {"goal": 12, "chickens": 10, "wolves": 3})
    code = "from games import FowlPlayPlayer\nclass Hen(FowlPlayPlayer):\n    def will_draw(self, i, j, k, w, c):\n"
    (tmp_path / "hen.py").write_text(code + "        return 0.5 if k == self.wolves else k < 3 + (j > i)")
    (tmp_path / "agent.py").write_text(source())
    rows = {row["name"]: row for row in command("contest", "Short", tmp_path, "-n", 2, "--json")["standings"]}
    optimal = strategy_of(game.rules, optimal_parameters(game.rules, 0.0))
    expected = evaluate(game.rules, own_strategy(game.rules, f"{tmp_path}/hen.py:Hen"), optimal).mean
    assert rows["hen"]["exact"] == pytest.approx(expected) and 0.3 < expected < 0.5
    assert rows["agent"]["exact"] is None and not any(rows["hen"]["forfeits"].values())


@sandboxed
def test_a_class_from_hand_in_to_gradebook(cast):
    SiteSettings.objects.create(pk=1, agent_uploads=True)
    ann, bo, teacher = (Browser(cast[who]) for who in ("creator", "trainer", "owner"))
    cy = Browser(accounts.enrol("cy@example.org", "Cy")[0])
    teacher.open("/contests/new/")
    listed = (
        "email,name\n" + "".join(f"{who}@example.org,\n" for who in ("creator", "trainer", "cy")) + "di@example.org,Di"
    )
    settings = {"name": "Cup", "game": "3on5sq", "takes": "both", "pair": 3, "roster": listed}
    address = teacher.press("Save the contest", **settings).address
    contest, ada = Contest.objects.get(), directory.create_ai("Ada", checked_settings(), cast["trainer"])

    def hand_in(student, **given):
        student.open(address)
        return student.press("Hand in", **given).text

    def file(body):
        return SimpleUploadedFile("mine.py", source(body).encode())

    def grades():
        return {
            row["address"]: row
            for row in csv.DictReader(io.StringIO(teacher.get(f"{address}grades.csv").getvalue().decode("utf-8-sig")))
        }

    for _ in range(7):
        hand_in(ann, file=file("print('<b>diary</b>')"))
    hand_in(bo, ai="Ada")
    assert "private to its class" in Browser(accounts.enrol("stranger@example.org")[0]).open(address).text
    drain()
    assert AgentVersion.objects.count() == 5 and "&lt;b&gt;diary" in ann.open(address).text
    with pytest.raises(Refusal, match="is a contest"):
        removal.delete_ai(ada)
    Contest.objects.update(deadline=timezone.now())
    jobs.request_due()
    assert "deadline has passed" in ann.send(address, ann.page.request("Hand in", file=file("pass"))[1]).text
    drain()
    assert "Creator" not in bo.open(address).text and "diary" not in bo.page.text and "Another student" in bo.page.text
    assert grades()["cy@example.org"]["problem"] == grades()["di@example.org"]["problem"] == "Nothing was handed in."

    teacher.open(address)
    later = f"{timezone.now() + timedelta(days=1):%Y-%m-%dT%H:%M}"
    teacher.press("Extend", student=contest.students.get(email="cy@example.org").pk, until=later)
    hand_in(cy, file=file("pass"))
    assert "not played" in grades()["cy@example.org"]["problem"]
    teacher.press("Run the final again")
    drain()
    assert sorted(row["rank"] != "" for row in grades().values()) == [False, True, True, True]
    openings = defaultdict(set)
    for match in ContestMatch.objects.filter(final=True):
        openings[match.entry_id, match.opponent_id].add((match.number // 2, match.seat, unpack(match.moves)["move"][0]))
    assert len(openings) == 3 + 3 * 2 and len({*map(frozenset, openings.values())}) == 1
    assert {len(each) for each in openings.values()} == {4}
    teacher.open(address)
    teacher.press("Delete")
    assert not (Entry.objects.exists() or AgentVersion.objects.exists())
