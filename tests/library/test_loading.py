import doctest
import json
import os
import pickle
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hatchling.builders.wheel import WheelBuilder
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import games
import redscience
from curriculum.exchange import format
from players.models import Player
from tests.curriculum.test_exchange import FIRST_RELEASE, changed, places
from tests.curriculum.test_strength import scores
from tests.processes import ROOT


def at(game, *moves):
    position = games.start(game)
    for move in moves:
        position = position.play(move)
    return position


def alike(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("options", [(), ("--algorithm", "neural-network", "--lookahead", 30, "--offense", 0.9)])
def test_an_ai_scores_as_on_its_site_and_borrows_from_the_same_game(command, exported, options):
    ada = redscience.load(exported("Tic-Tac-Toe", "Connect4", options=options))
    for game, *moves in (("Connect4", "4"), ("3on5sq", "1,2"), ("4on7sq",), ("Tic-Tac-Toe", "2,2"), ("Connect4",)):
        position, expected = at(game, *moves), scores(command, "Ada", game, *moves)
        assert len(set(expected.values())) > 1
        assert ada.scores(position) == alike(expected)
        assert expected[ada.choose(position)] == alike(max(expected.values()))
    assert pickle.loads(pickle.dumps(ada)).scores(position) == alike(expected)


def test_an_export_brings_the_game_file_that_it_studied(command, exported):
    ada = pickle.loads(pickle.dumps(redscience.load(exported("Kalah"))))
    expected = scores(command, "Ada", "Kalah")
    assert any(expected.values()) and ada.scores(at("Kalah")) == alike(expected)


def test_an_ai_warns_of_a_game_unlike_any_that_it_has_studied(command, exported):
    ada = redscience.load(exported())
    with pytest.warns(UserWarning, match="Ada has not studied this game.*at random"):
        assert ada.scores(at("Achi")) == scores(command, "Ada", "Achi")


def test_the_second_releases_export_scores_as_it_does_when_imported(command, cast):
    file = FIRST_RELEASE.with_name("export-2.zip")
    command("player", "Net", "-i", file, command("token", "Trainer").strip())
    assert redscience.load(file).scores(at("Connect4", "4")) == alike(scores(command, "Net", "Connect4", "4"))


@pytest.mark.parametrize(
    ("member", "change"),
    [("", None), ("weights/0/calibration.npy", lambda sigmoids: sigmoids.fill(1))],
)
def test_the_first_releases_export_scores_as_it_does_when_imported(command, cast, tmp_path, member, change):
    (file := tmp_path / "old.zip").write_bytes(changed(member, change))
    command("player", "Old", "-i", file, command("token", "Trainer").strip())
    for game, *moves in (("Tic-Tac-Toe", "2,2"), ("3on5sq",)):
        assert redscience.load(file).scores(at(game, *moves)) == alike(scores(command, "Old", game, *moves))


def test_weights_that_this_release_cannot_use_are_refused_with_a_remedy_that_works(command, cast, tmp_path):
    (file := tmp_path / "old.zip").write_bytes(changed("ai.json", lambda manifest: manifest.update(learner_version=0)))
    with pytest.raises(games.Refusal, match=r"player NAME -i FILE TOKEN.*player NAME -e FILE"):
        redscience.load(file)
    command("player", "Old", "-i", file, command("token", "Trainer").strip())
    command("player", "Old", "-e", file)
    assert redscience.load(file).scores(at("Tic-Tac-Toe")) == alike(scores(command, "Old", "Tic-Tac-Toe"))


def test_a_new_exports_matches_are_not_read(exported):
    file = exported("Tic-Tac-Toe")
    expected = redscience.load(file).scores(at("Tic-Tac-Toe"))
    file.write_bytes(changed("moves.npy", None, file))
    assert redscience.load(file).scores(at("Tic-Tac-Toe")) == alike(expected)


@pytest.mark.parametrize(
    ("member", "change", "message"),
    [
        ("ai.json", None, "not a redscience AI export"),
        ("ai.json", lambda manifest: manifest.update(version=format.VERSION + 1), "newer format"),
        ("weights/0/weights.npy", lambda weights: weights.put(5, np.nan), "impossible number"),
        ("moves.npy", lambda moves: moves["move"].put(3, 10**6), "illegal move"),  # the upgrade replays them
        ("entries.npy", lambda entries: entries["match"].put(0, -1), "does not fit"),
    ],
)
def test_a_damaged_export_is_refused(tmp_path, member, change, message):
    (tmp_path / "bad.zip").write_bytes(changed(member, change))
    with pytest.raises(games.Refusal, match=message):
        redscience.load(tmp_path / "bad.zip")


@pytest.mark.filterwarnings("ignore:.*has not studied")
@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.data(), st.sampled_from([None, -1, 0, 1, 2**70, 0.5, "", [], {}, True]))
def test_any_value_in_the_manifest_gives_a_player_or_a_refusal(tmp_path, data, value):
    def spoil(manifest):
        *path, last = data.draw(st.sampled_from(places(manifest)))
        for key in path:
            manifest = manifest[key]
        manifest[last] = value

    (tmp_path / "spoilt.zip").write_bytes(changed("ai.json", spoil))
    try:
        assert len(redscience.load(tmp_path / "spoilt.zip").scores(at("Tic-Tac-Toe"))) == 9
    except games.Refusal as refusal:
        assert "\n" not in str(refusal)


def test_every_built_in_bot_is_there_and_scores_as_on_a_site(command):
    names = [*Player.objects.filter(type=Player.Type.BOT).values_list("name", flat=True)]
    assert [redscience.bot(name.lower()).name for name in names] == names
    command("bot", "MCTS-100", "Brief", "simulations=40")
    assert redscience.bot("MCTS-100", simulations=40).scores(at("Achi")) == scores(command, "Brief", "Achi")
    assert redscience.bot("Perfect").scores(at("Tic-Tac-Toe", "1,1")) == scores(
        command, "Perfect", "Tic-Tac-Toe", "1,1"
    )


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: redscience.load("nowhere.zip"), "Cannot read"),
        (lambda: redscience.bot("RAVE-100O"), "Did you mean"),
        (lambda: redscience.bot("RAVE-1000", simulation=5), "no option named"),
        (lambda: redscience.bot("RAVE-1000", simulations=0), "from 1 to"),
        (lambda: redscience.bot("Random", depth=2), "no options"),
        (lambda: redscience.bot("Optimal").choose(at("Achi")), "Optimal cannot play this game"),
        (lambda: redscience.bot("Random").choose(at("Connect4", *"4545454")), "is over"),
        (lambda: redscience.bot("Random").scores(at("FowlPlay", "draw")), "Chance comes next"),
        (lambda: redscience.bot("Random").scores("Connect4"), "Give a position"),
    ],
)
def test_a_mistake_is_named(attempt, message):
    with pytest.raises(games.Refusal, match=message):
        attempt()


def test_the_guides_examples_run(exported, monkeypatch):
    pytest.importorskip("pettingzoo")
    monkeypatch.chdir(exported("Connect4").parent)
    failed, tried = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False)
    assert not failed and tried > 25


PROGRAM = """
import gc, json, os, sys
before = dict(os.environ), gc.get_threshold()
import games, redscience
assert not {"django", "numba", "numpy"} & set(sys.modules)
assert (dict(os.environ), gc.get_threshold()) == before
old = redscience.load(sys.argv[1])
assert len(redscience.play("Tic-Tac-Toe", [old, redscience.bot("MCTS-100")], n=2)) == 2
assert not {"django", "celery"} & set(sys.modules)
print(json.dumps([redscience.__file__, old.scores(games.start("Tic-Tac-Toe"))]))
"""


def run_program(packages, folder):
    """Where it found redscience, and its scores."""
    own = {key: value for key, value in os.environ.items() if not key.endswith(("_NUM_THREADS", "_SETTINGS_MODULE"))}
    own |= {"PYTHONPATH": str(packages), "REDSCIENCE_HOME": str(folder / "home")}
    return json.loads(subprocess.check_output([sys.executable, "-c", PROGRAM, FIRST_RELEASE], env=own, cwd=folder))


def test_a_program_with_only_the_wheel_gets_the_sites_scores_and_no_django(command, cast, tmp_path):
    command("player", "Old", "-i", FIRST_RELEASE, command("token", "Trainer").strip())
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    shutil.unpack_archive(wheel, tmp_path / "installed", "zip")
    file, found = run_program(tmp_path / "installed", tmp_path)
    assert file == str(tmp_path / "installed/redscience/__init__.py")
    assert found == alike(scores(command, "Old", "Tic-Tac-Toe"))
    assert not (tmp_path / "home").exists()
