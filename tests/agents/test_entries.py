"""What a contest's entry can import, and what `agent check` tells its author."""

import json
import re
import shlex
import shutil
import sys

import pytest
from django.conf import settings

import games
import redscience
from common.errors import Refusal
from games import registry
from games.models import RuleSet
from players.agents import bundles, entry_library, pool, sandbox, versions
from players.agents.starter import starter_for
from players.models import Player
from players.policies.forfeits import Forfeit
from tests.agents.writing import add, launchers, sandboxed, source, zipped
from tests.helpers import plan, run
from tournaments.models import Match
from tournaments.series.scorecard import Scorecard

pytestmark = pytest.mark.django_db
PROGRAM = """import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    print(json.dumps({"ready": True} if asked["type"] == "start" else {"move": asked["moves"][0]}), flush=True)"""
STRONG = [
    "players.policies.catalogue",
    "players.policies.searches.mcts",
    "players.ai",
    "games.azul.bots",
    "games.line.bots.perfect",
    "games.fowl.bots.solver",
    "games.fowl.compact.stock",
    "curriculum",
    "redscience",
]


def entry(files, game="Connect4"):
    version = versions.store(bundles.from_file("mine.zip", zipped(files)), "mine.zip", uploaded=False)
    return versions.policy_of(version, RuleSet.named(game)), version


@sandboxed
def test_an_entry_is_told_that_it_cannot_have_our_bots(monkeypatch):
    monkeypatch.setattr(pool, "FEW_FOR_PYTHON", 1)
    for module in STRONG:
        with pytest.raises(Forfeit, match=r"It imports \S+ at line 3, which a contest's entry cannot have"):
            entry({"agent.py": source(top=f"import {module}")})[0].check()
    versions.policy_of(add("Free", top="import players.policies.catalogue"), RuleSet.named("Connect4")).check()


@sandboxed
def test_an_entrys_sandbox_holds_none_of_them(tmp_path, monkeypatch):
    (installed := tmp_path / "site-packages").mkdir()
    shutil.copytree(entry_library.ROOT / "games/line/bots", installed / "games/line/bots")  # as pip would put them
    libraries = sandbox._libraries()
    monkeypatch.setattr(sandbox, "_libraries", lambda: [*libraries, installed])
    roots = ["/redscience", str(installed), *(str(entry_library.ROOT / each) for each in entry_library.PACKAGES)]
    listing = f"""
import games, json
games.start("FowlPlay").rollouts(2)
found = [os.path.join(folder, name) for root in {roots!r} for folder, _, names in os.walk(root) for name in names]
print(json.dumps([path for path in found if re.search("bots|compact/|searches|/ai/|kernels/|values$", path)]))
"""
    policy, version = entry({"agent.py": source(top="import re" + listing)}, "FowlPlay")
    policy.check()
    held = {path.rpartition("/")[2].partition("-")[0] for path in json.loads(versions.log_of(version))}
    rules = {"_step", "play_outs", "fill_chances", "draw_event", "legal_length"}
    assert {"play_outs", "Tables_as_Referee"} <= held
    assert all(name in rules or name.endswith(("_as_Referee", "_as_Rollouts")) for name in held), held


def test_no_family_keeps_a_bot_where_an_entry_could_read_it():
    for name in entry_library._source_files(for_python=True):
        if name.suffix == ".py":
            assert not re.search(r"implement\(\s*(Thinker|Chooser)", (entry_library.ROOT / name).read_text()), name


@pytest.mark.parametrize("as_entry", [pytest.param(True, marks=sandboxed), False])
def test_own_modules_come_first_and_games_still_works(as_entry):
    top = """
import pickle, games, numbers, redscience
from common import Weights
from players.policies import mine
from games import alpha_beta
assert (mine, numbers.mine, redscience.mine, alpha_beta) == (1, 2, 3, 4)
assert pickle.loads(pickle.dumps(Weights())) == Weights()
assert games.start("Azul").rollouts(2) and games.start("Reversi").observation().any()
"""
    files = {
        "bot.py": source(top=top),
        "common.py": "import dataclasses\n@dataclasses.dataclass\nclass Weights: pass",
        "players/policies.py": "mine = 1",
        "numbers.py": "mine = 2  # é\r\n".encode("utf-16"),
        "redscience/__init__.py": "mine = 3",
        "games.py": "alpha_beta = 4",
    }
    policy, _ = entry(files)
    if not as_entry:
        policy = versions.policy_of(
            versions.add("Own", bundles.from_file("a.zip", zipped(files)), ""), RuleSet.named("Connect4")
        )
    assert policy.move_at(games.start("Connect4"), 0, 1) >= 0


@sandboxed
def test_agents_share_a_few_sandboxes_and_find_nothing_of_each_other(monkeypatch):
    monkeypatch.setattr(pool, "FEW_FOR_PYTHON", 2)
    monkeypatch.setattr(pool, "QUICK_LOAD_SECONDS", 5)
    top = "print(sorted(os.listdir()), os.path.exists('/tmp/mine'), hasattr(os, 'mine'))\n"
    top += "os.mine = open('/tmp/mine', 'w')"
    for number in range(5):
        policy, version = entry({"agent.py": source(top=top), f"{number}.txt": ""})
        policy.check()
        assert versions.log_of(version) == f"['{number}.txt', 'agent.py'] False False\n"
    assert len([*settings.HOME.glob("agents/*")]) == 2 and launchers(settings.HOME)


@sandboxed
def test_an_uploaded_script_may_start_its_program():
    bundle = bundles.from_file("a.zip", zipped({"run": "#!/bin/sh\r\npython3 bot.py\r\nexit", "bot.py": PROGRAM}))
    versions.add("Script", bundle, "a.zip")
    Player.named("Script").agent_versions.update(uploaded=True)
    run(plan("Tic-Tac-Toe", "Script", "Random", matches=2))
    assert Match.objects.filter(ending="rules").count() == 2


def test_a_command_that_cannot_start_is_refused_as_it_is_added(command, tmp_path):
    (shim := tmp_path / "python3").write_text('#!/bin/sh\nexec /no/such/pyenv exec python3 "$@"\n')
    shim.chmod(0o755)
    (program := tmp_path / "program.py").write_text("import no_such_library\n" + PROGRAM)
    for interpreter, words in ((shim, r"status 127.*shim.*/no/such/pyenv"), (sys.executable, "no_such_library")):
        with pytest.raises(Refusal, match=words):
            command("agent", "add", "Shimmed", "--command", f"{interpreter} {program}")
    assert not Player.find("Shimmed")


def test_a_crash_comes_with_moves_that_bring_it_about_again(command, tmp_path):
    (file := tmp_path / "mine.py").write_text(source("assert len(position.history) != 4"))
    reason = command("match", "Connect4", file, "Random", "-n", 2, "--json")["sets"][0]["players"][0]["forfeit_reason"]
    moves = re.fullmatch(r"It raised AssertionError at line 6\. The moves before it: (.+)\.", reason)[1]
    assert f"--after {moves}\n" in command("agent", "log", "mine")
    with pytest.raises(Refusal, match="Not ready"):
        command("agent", "check", "Connect4", file, "--after", *moves.split())
    assert "It plays" in command("agent", "check", "Connect4", file, "--after", *moves.split()[:3])


def test_a_time_forfeit_says_how_long_the_move_took(command):
    add("Late", "end = time.process_time() + 0.15\nwhile time.process_time() < end: pass")
    command("match", "Tic-Tac-Toe", "Late", "Random", "-n", 2, "--move-time", 0.05)
    first, second = Match.objects.order_by("pk").values_list("reason", flat=True)
    assert 0.15 <= float(re.search(r"It took (\S+) s", first)[1]) < 0.2 and "It was stopped after" in second
    card = Scorecard()
    for reason in (first, second):
        card.add_forfeit("time", reason)
    assert card.reasons == {first: 2}


@pytest.mark.parametrize("family", registry.FAMILIES)
def test_the_starter_passes_the_check(family, command, tmp_path, monkeypatch):
    name = next(iter(registry.FAMILIES[family].stock))
    starter = starter_for(RuleSet.named(name).rules, name)
    monkeypatch.chdir(tmp_path)
    (tmp_path / starter.file_name).write_text(starter.source)
    [report] = command(*shlex.split(starter.command)[1:], "--json")["agents"]
    assert (report["problem"], report["reasons"], report["bytes"]) == (None, [], len(starter.source))
    assert report["wins"] + report["draws"] + report["losses"] >= 6 and not Player.objects.filter(type="agent")


def test_the_check_closes_our_bots_even_with_no_sandbox(command, tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "problem", lambda: "bubblewrap is not installed")
    (tmp_path / "good.py").write_text(source("position.rollouts(5)"))
    (tmp_path / "borrower.py").write_text(source(top="from players.policies import catalogue"))
    with pytest.raises(Refusal, match=r"Not ready to hand in: borrower\.py\.$"):
        command("agent", "check", "Connect4", tmp_path)


@sandboxed
def test_an_entry_cannot_have_the_players_that_programs_can(monkeypatch):
    monkeypatch.setattr(pool, "FEW_FOR_PYTHON", 1)
    lines = [f"from redscience import {name}" for name in redscience.__all__]
    lines += ["import redscience.library.players", "import curriculum.exchange.weights"]
    for line in lines:
        with pytest.raises(Forfeit, match="which a contest's entry cannot have"):
            entry({"agent.py": source(top=line)})[0].check()
