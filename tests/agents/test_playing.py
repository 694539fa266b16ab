"""Agents as players: in tournaments, in the playground and as teachers."""

import re
import sys

import pytest
from django.utils import timezone

import games
from common.errors import Refusal
from common.models import Worker
from games.models import RuleSet
from players.agents import boxes, sandbox, versions
from players.agents.pool import POOL
from players.models import Player
from players.policies.interface import Viewpoint
from players.policies.moves import unpack
from players.policies.runner import MatchSetup, play, play_for
from tests.agents.writing import add, source, zipped
from tests.helpers import drain, plan, run
from tests.processes import ROOT
from tests.tournaments.sitting import Sitter
from tournaments.models import Match

pytestmark = pytest.mark.django_db
CLEAN = {"time": 0, "illegal": 0, "crash": 0}
COUNTING = "self.turns = getattr(self, 'turns', 0) + self.random.randrange(9)\nprint(os.getpid())\n"
COUNTING += "return position.moves[self.turns % len(position.moves)]"


def first_player(command, *arguments):
    return command("match", *arguments, "--seed", 1, "--json")["sets"][0]["players"][0]


@pytest.mark.slow
def test_the_guides_examples_beat_their_opponents(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    guide, scores = (ROOT / "docs/writing-an-agent.md").read_text(), {}
    for file, code in re.findall(r"```\w+\n# (\S+\.py)\n(.*?)```", guide, re.DOTALL):
        (tmp_path / file).write_text(code)
    for game, file, opponent in re.findall(r"redscience match (\S+) (\S+\.py) (\S+)", guide):
        found = first_player(command, game, file, opponent, "-n", 20, "--opening", 2)
        assert found["forfeits"] == CLEAN
        scores[file, opponent] = found["score"]
    assert scores["planner.py", "MCTS-100"] > 0.7 and scores["tiler.py", "Random"] > 0.9 and len(scores) == 4


def test_a_match_that_is_cut_or_moved_is_the_same_match():
    agent, game = add("Counter", COUNTING).player, RuleSet.named("Connect4")
    policies = [agent.kind.current_policy(game), Player.named("Random").kind.current_policy(game)]
    setup = MatchSetup((0, 1), [0, 0], 5, 6, 3)
    whole = play(game.engine, policies, [setup], 0).moves["move"].tolist()
    for moved_at in (None, 7):
        going = setup
        while isinstance(going, MatchSetup):
            [going] = play_for(0, game.engine, policies, [setup.resumed(going.progress())], 0)
            if len(unpack(going.moves)) == moved_at:  # as if another worker had it now
                POOL.close()
                moved_at = None
        assert unpack(going.moves)["move"].tolist() == whole and len(whole) > 9 and not moved_at
    seen = Viewpoint(games.start("Connect4").play("4"), policies[0], 0, 0)
    assert seen.decision(1).move in seen.position.legal


def test_a_forfeit_costs_one_match_and_a_version_is_named(command, client):
    add("Shaky")
    add("Shaky", "global made\nmade += 1\nif made == 12: raise ValueError('private')", "made = 0")
    found = first_player(command, "Tic-Tac-Toe", "Shaky", "Random", "-n", 20)
    assert 3 <= found["forfeits"]["crash"] <= 7 and found["wins"]
    lost = Match.objects.filter(ending="crash").first()
    page = client.get(lost.get_absolute_url()).text
    assert "raised ValueError at line 8" in page and "Version 2" in page and "private" not in page
    assert "ValueError: private" in command("agent", "log", "Shaky")
    assert "private" not in client.get("/players/Shaky/versions/").text
    assert "forfeited" in client.get(lost.set.tournament.get_absolute_url()).text
    command("ai", "create", "Ada")
    command("ai", "study", "Ada", "--player", "Shaky")
    assert Player.named("Ada").weights.exists()
    for refused in (["analyze", "Tic-Tac-Toe", "Shaky"], ["verify", "Tic-Tac-Toe", "Shaky"]):
        with pytest.raises(Refusal, match="is an agent"):
            command(*refused)


def test_time_is_processor_time_on_all_threads_and_in_all_turns(command):
    burn = "def burn(seconds):\n    end = time.thread_time() + seconds\n    while time.thread_time() < end: pass"
    add("Napper", "time.sleep(0.03)", burn + "\nburn(0.2)")
    add("Ponderer", "threading.Thread(target=burn, args=[0.1]).start()", "import threading\n" + burn)
    found = command("match", "3on5sq", "Napper", "Ponderer", "-n", 2, "--move-time", 0.002, "--json")["sets"][0]
    assert [each["forfeits"] for each in found["players"]] == [CLEAN, CLEAN | {"time": 2}]


def test_other_kinds_of_agent_play_as_they_are(command, tmp_path):
    kaggle = """import random
def helper(): pass
def act(obs, conf):
    assert obs["mark"] == 1 + obs.step % 2 and obs.board.count(obs.mark) == obs.step // 2
    assert not obs.step or any(obs.board[-conf.columns:])
    return random.choice([c for c in range(conf.columns) if obs.board[c] == 0])"""
    program = """import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    assert asked["type"] == "start" or "factories" in asked["view"] and asked["history"][-1] == asked["played"][-1]
    print(json.dumps({"ready": True} if asked["type"] == "start" else {"move": asked["moves"][0]}), flush=True)"""
    (tmp_path / "kaggle.py").write_text(kaggle, encoding="utf-16")
    (tmp_path / "talk.py").write_text(program)
    weighed = source("assert table.sum() == 3", "import numpy\nfrom part import name\ntable = numpy.loadtxt(name)")
    files = {"me/agent.py": weighed, "me/part.py": "name = 'w.txt'", "me/w.txt": "1 2", "__MACOSX/._me": ""}
    (tmp_path / "weighed.zip").write_bytes(zipped(files))
    command("agent", "add", "Talker", "--command", f"{sys.executable} {tmp_path / 'talk.py'}")
    (tmp_path / "talk.py").unlink()
    for game, player in (("Connect4", tmp_path / "kaggle.py"), ("Azul", "Talker"), ("Hex7", tmp_path / "weighed.zip")):
        assert first_player(command, game, player, "Random", "-n", 2)["forfeits"] == CLEAN
    with pytest.raises(Refusal, match="only at Connect4"):
        command("match", "Achi", tmp_path / "kaggle.py", "Random")


def test_a_worker_makes_an_agents_moves_in_the_playground(cast):
    add("Lefty", "return position.moves[0] if len(position.history) < 4 else 7")
    me = Sitter(cast["creator"]).begin(opponent="Lefty")
    assert "no worker is running" in me.play("2,2").text
    Worker.objects.create(name="one", seen=timezone.now())
    assert "cannot be cancelled" in me.do("cancel").text
    assert "Lefty is thinking" in me.look().text and me.moves == ["2,2"] and not POOL._idle
    add("Lefty", "raise SystemExit")  # the match keeps the version that it began with
    for move in ("3,3", "3,2", None):
        drain()
        page = me.play(move) if move else me.look()
    assert me.moves == ["2,2", "1,1", "3,3", "2,1", "3,2"]
    assert "You won by an illegal move" in page.text and "It returned int" in page.text
    refused = me.client.post("/play/", {"game": "Achi", "opponent": "Random", "adviser": "Lefty"})
    assert "no advice" in refused.text


def test_without_a_sandbox_only_the_owners_own_code_runs(monkeypatch, caplog, cast):
    monkeypatch.setattr(sandbox, "problem", lambda: "bubblewrap is not installed")
    boxes._warn_once.cache_clear()
    with pytest.raises(Refusal, match="bubblewrap is not installed"):
        versions.switch_uploads(True)
    version = add("Own")
    assert run(plan("Achi", "Own", "Own", matches=2)).state == "finished"
    assert ["without a sandbox" in each.message for each in caplog.records] == [True]
    POOL.close()
    type(version).objects.update(uploaded=True)
    with pytest.raises(Refusal, match="only in the sandbox"):
        run(plan("Achi", "Own", "Random", matches=2))
    me = Sitter(cast["creator"]).begin(opponent="Own", seat=1)
    drain()
    assert "no fault of its own" in me.look().text and not me.table.live.rated
    assert not Match.objects.exclude(ending="rules")
