"""Agents that were written for Kaggle's ConnectX, against kaggle-environments itself."""

import json
from importlib.util import find_spec

import pytest

import games
from games.models import RuleSet
from players.agents import bundles, process, versions
from players.policies.moves import unpack
from players.policies.runner import MatchSetup, play_for
from tests.agents.writing import sandboxed, tarred

pytestmark = pytest.mark.django_db
with_kaggle = pytest.mark.skipif(not find_spec("kaggle_environments"), reason="kaggle-environments is not installed")
FREE = "def free(obs, config):\n    return [c for c in range(config.columns) if obs.board[c] == 0]\n"
COUNTING = """
turns = 0
def agent(obs, config):
    global turns
    assert obs.board.count(obs.mark) == turns
    turns += 1
    return free(obs, config)[(turns * 3 + obs.step) % len(free(obs, config))]
"""
DETERMINISTIC = [
    COUNTING,
    "class Bot:\n    def __call__(self, obs, config):\n        return free(obs, config)[-1]\nagent = Bot()",
    "import functools\ndef choose(obs, config, at=0):\n    return free(obs, config)[at]\n"
    "agent = functools.partial(choose, at=-1)",
    "def agent(obs):\n    return obs['board'][:7].index(0)\nif __name__ == '__main__':\n    raise SystemExit",
    "def act(obs, config):\n    return 6\ndef other(obs, config):\n    return free(obs, config)[1]\nact = act",
    "def agent(obs, config):\n    if obs.board[0]:\n        return free(obs, config)[0]",
    "import os\ndef agent(obs, config):\n    assert os.path.isfile(config['__raw_path__'])\n"
    "    told = sorted(obs), sorted(config), config.runTimeout, config.episodeSteps, config.actTimeout\n"
    "    return free(obs, config)[sum(repr((*told, obs.remainingOverageTime > 59)).encode()) % 3]",
]


def policy(text, name="main.py"):
    version = versions.add("Kaggler", bundles.from_file(name, text if isinstance(text, bytes) else text.encode()), name)
    return versions.policy_of(version, RuleSet.named("Connect4")), version


def results(first, second, matches=2, opening=0, move_time=2):
    setups = [MatchSetup((0, 1), [0, 0], seed, seed, opening) for seed in range(matches)]
    return play_for(float("inf"), first.game, [first, second], setups, 0, move_time)


@with_kaggle
def test_deterministic_agents_make_the_same_moves_here_as_there(tmp_path):
    import kaggle_environments

    for number, text in enumerate(DETERMINISTIC):
        (tmp_path / f"{number}.py").write_text(FREE + text)
    policies = [policy(FREE + text)[0] for text in DETERMINISTIC]
    for number in range(len(DETERMINISTIC)):
        pair = number - 1 if number else len(DETERMINISTIC) - 1, number
        steps = kaggle_environments.make("connectx").run([str(tmp_path / f"{each}.py") for each in pair])
        assert [seat.status for seat in steps[-1]] == ["DONE", "DONE"]
        there = [str(step[turn % 2].action + 1) for turn, step in enumerate(steps[1:])]
        for result in results(*(policies[each] for each in pair)):
            assert games.start("Connect4").texts(unpack(result.moves)["move"].tolist()) == there, pair
            assert not result.forfeit


@with_kaggle
def test_an_agent_can_import_kaggles_library():
    text = "from kaggle_environments.envs.connectx.connectx import is_win\n" + FREE
    text += (
        "def agent(obs, config):\n    return max(free(obs, config), key=lambda c: is_win(obs.board, c, 1, config, 0))"
    )
    assert not any(result.forfeit for result in results(policy(text)[0], policy(FREE + COUNTING)[0]))


@sandboxed
def test_a_submission_is_fresh_in_each_match_and_sees_the_turns_of_an_opening():
    main = "from counting import agent\nassert open('/kaggle_simulations/agent/w.txt').read() == '1'"
    counter, version = policy(tarred({"main.py": main, "counting.py": FREE + COUNTING, "w.txt": "1"}), "my.tar.gz")
    assert not any(result.forfeit for result in results(counter, counter, 4, opening=3)), versions.log_of(version)


@pytest.mark.parametrize("slow", ["time.sleep(0.25)", "burn(0.2)"])
def test_slow_moves_come_out_of_a_bank_that_each_match_fills(slow, monkeypatch):
    monkeypatch.setattr("players.agents.policy.bank_for", lambda seconds: 0.35)
    text = f"""import time
def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
{FREE}
def agent(obs, config):
    print(obs.remainingOverageTime)
    if obs.step in (0, 4):
        {slow}
    return free(obs, config)[obs.step % 5]
"""
    slowcoach, version = policy(text)
    for result in results(slowcoach, policy(FREE + COUNTING)[0], move_time=0.02):
        assert (result.forfeit.cause, len(unpack(result.moves))) == ("time", 4) and "its bank" in result.forfeit.reason
    told = [json.loads(line) for line in versions.log_of(version).splitlines() if line.startswith("0.")]
    assert told[0] == told[3] == 0.35 and 0 < told[1] < 0.25
    assert [*map(process.bank_for, (0.01, 0.5, 1, 5))] == [10, 30, 60, 60]
