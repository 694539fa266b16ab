import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from common.errors import Refusal
from curriculum.exchange import format
from curriculum.exchange.reading import import_ai
from games.models import RuleSet, save_rule_set
from players.models import Player
from tests.curriculum.test_strength import against_random, scores
from tests.helpers import plan, run
from tests.processes import Home
from tests.redscience.test_commands import everything

# Made by the first release: a Linear SVM with two lessons, of 150 Tic-Tac-Toe matches and 20 of a game of its own.
FIRST_RELEASE = Path(__file__).with_name("export-1.zip")


@pytest.mark.django_db  # its homes have databases, so it runs on PostgreSQL too
@pytest.mark.slow
def test_an_ai_moves_between_empty_homes_and_goes_on_learning_as_the_original(tmp_path):
    here, there, file = Home(tmp_path / "here"), Home(tmp_path / "there"), tmp_path / "ada.zip"
    here.run("ai", "create", "Ada", "--offense", 0.7)
    here.run("ai", "study", "Ada", "--tournament", "Random 3on5sq 500")
    here.run("player", "Ada", "-e", file)
    there.run("user", "coach@example.org", "--name", "Coach", "--role", "trainer")
    there.run("player", "Eve", "-i", file, there.run("token", "Coach"))
    sides = ((here, "Ada"), (there, "Eve"))
    [ada, eve] = [home.run("analyze", "3on5sq", name, "1,2", "--json") for home, name in sides]
    assert ada == eve
    for home, name in sides:
        home.run("match", "3on5sq", "Random", "Random", "--seed", 3)
        home.run("ai", "study", name, "--tournament", "Random vs Random at 3on5sq", "--seed", 4)
    [later_ada, later_eve] = [home.run("analyze", "3on5sq", name, "1,2", "--json") for home, name in sides]
    assert later_ada == later_eve != ada


@pytest.fixture
def token(cast, command):
    return command("token", "Trainer").strip()


@pytest.mark.parametrize("algorithm", ["naive-bayes", "passive-aggressive-2"])
def test_an_import_equals_the_original_and_forks_at_any_lesson(command, token, tmp_path, algorithm):
    command("ai", "create", "Ada", "--algorithm", algorithm)
    stages = [scores(command, "Ada", "Achi")]
    for game, *players in (("Achi", "Random", "Random"), ("Achi", "Ada", "Random"), ("3P-Notakto", *["Random"] * 3)):
        command("ai", "study", "Ada", "--tournament", run(plan(game, *players, matches=250)).name)
        stages.append(scores(command, "Ada", "Achi"))
    command("player", "Ada", "-e", tmp_path / "ada.zip")
    shown = command("player", "Eve", "-i", tmp_path / "ada.zip", token, "--json")
    assert (shown["lessons"], shown["pending"], shown["stats"][1]["played"], shown["stats"][1]["mu"]) == (3, 0, 0, 25)
    assert scores(command, "Eve", "3P-Notakto", "1,1") == scores(command, "Ada", "3P-Notakto", "1,1")
    for lessons, expected in enumerate(stages):
        command("ai", "fork", "Eve", f"Eve-{lessons}", "--at", lessons)
        assert scores(command, f"Eve-{lessons}", "Achi") == expected


def test_an_ai_with_no_lessons_can_be_moved(command, token, tmp_path):
    command("ai", "create", "Ada", "--faith", 0.2)
    command("player", "Ada", "-e", tmp_path / "ada.zip")
    assert command("player", "Eve", "-i", tmp_path / "ada.zip", token, "--json")["faith"] == 0.2


def test_the_first_releases_export_opens_whole(command, token):
    save_rule_set("Strip", "line", {"sides": [9, 1]})  # another game with the name of the export's own
    shown = command("player", "Old", "-i", FIRST_RELEASE, token, "--json")
    assert (shown["algorithm"], shown["offense"], shown["lessons"], shown["pending"]) == ("linear-svm", 0.6, 2, 0)
    assert RuleSet.named("Strip-2").rules.summary() == "4×2, 3 in a row wins"
    assert against_random(command, "Old", "Tic-Tac-Toe", 300)[0] > 0.8
    command("ai", "fork", "Old", "Fork")
    assert scores(command, "Fork", "Tic-Tac-Toe") == pytest.approx(scores(command, "Old", "Tic-Tac-Toe"), abs=1e-4)


def changed(member, change, source=FIRST_RELEASE):
    """The export with one member changed in place by a function, or replaced by bytes, or left out."""
    out = io.BytesIO()
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            data = old.read(name) if name != member or callable(change) else change
            if name == member and callable(change):
                value = json.loads(data) if name == "ai.json" else np.load(io.BytesIO(data))
                change(value)
                data = json.dumps(value) if name == "ai.json" else npy(value)
            if data is not None:
                new.writestr(name, data)
    return out.getvalue()


def npy(array):
    np.save(out := io.BytesIO(), array)
    return out.getvalue()


def test_weights_of_another_learner_are_replaced_by_studying_the_lessons(command, token, tmp_path):
    (tmp_path / "old.zip").write_bytes(changed("ai.json", lambda manifest: manifest.update(learner_version=0)))
    assert command("player", "Old", "-i", tmp_path / "old.zip", token, "--json")["lessons"] == 2
    assert Player.named("Old").lessons.first().relearned
    assert against_random(command, "Old", "Tic-Tac-Toe", 300)[0] > 0.8


@pytest.fixture
def fresh_export(command, token, tmp_path):
    """With weights of today's learner, whatever the first release's were."""
    command("player", "Old", "-i", FIRST_RELEASE, token)
    command("player", "Old", "-e", tmp_path / "fresh.zip")
    return tmp_path / "fresh.zip"


def test_each_kind_of_bad_file_gets_its_own_message_and_leaves_nothing(command, token, fresh_export, monkeypatch):
    whole = fresh_export.read_bytes()
    monkeypatch.setattr(format, "MAX_PACKED", 1 << 20)
    monkeypatch.setattr(format, "MAX_UNPACKED", 20 << 20)

    def edit(member, change):
        return changed(member, change, fresh_export)

    cases = [
        (b"", "is empty"),
        (whole[: len(whole) // 2], "cut short"),
        (b"name,score\n", "not a redscience AI export"),
        (edit("ai.json", None), "not a redscience AI export"),
        (whole + bytes(1 << 20), "too large: an export is at most 1 MB"),
        (edit("moves.npy", bytes(30 << 20)), "too large: it would unpack"),
        (edit("ai.json", lambda m: m.update(version=4)), "newer format"),
        (whole[:3000] + bytes(50) + whole[3050:], "damaged"),
        (edit("ai.json", lambda m: m["player"]["sliders"].update(faith=7)), "damaged.*faith must be"),
        (edit("ai.json", lambda m: m["lessons"].pop()), "damaged.*do not fit"),
        (edit("moves.npy", lambda moves: moves["move"].put(3, 10**6)), "damaged.*illegal move"),
        (edit("matches.npy", lambda matches: matches["contexts"].put(0, 60_000)), "damaged.*out of range"),
        (edit("entries.npy", lambda listed: listed["match"].put(0, 10**6)), "damaged.*a lesson"),
        (edit("weights/0/weights.npy", lambda weights: weights.put(5, np.nan)), "damaged.*impossible number"),
        (edit("weights/0/weights.npy", npy(np.zeros((8, 3)))), "damaged.*wrong shape"),
        (edit("weights/1/bias.npy", npy(np.array([print] * 8))), "damaged.*wrong shape or type"),
        (edit("weights/1/last_seen.npy", None), "damaged.*cannot be read"),
    ]
    file, creator = fresh_export.with_name("bad.zip"), command("token", "Creator").strip()
    before = everything()
    for data, message in cases:
        file.write_bytes(data)
        with pytest.raises(Refusal, match=message):
            command("player", "New", "-i", file, token)
    for name, secret, message in (("New", creator, "a Creator"), ("New", "x", "not valid"), ("OLD", token, "already")):
        with pytest.raises(Refusal, match=message):
            command("player", name, "-i", fresh_export, secret)
    assert everything() == before


def places(value, path=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value[:2]) if isinstance(value, list) else ()
    return [place for key, each in inner for place in [(*path, key), *places(each, (*path, key))]]


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(st.data(), st.sampled_from([None, -1, 0, 1, 2**70, 0.5, "", "\0", [], [[]], {}, True]))
def test_any_value_in_the_manifest_gives_an_ai_or_a_refusal(cast, data, value):
    def spoil(manifest):
        *path, last = data.draw(st.sampled_from(places(manifest)))
        for key in path:
            manifest = manifest[key]
        manifest[last] = value

    try:
        assert import_ai(Player.free_name("New", "-"), io.BytesIO(changed("ai.json", spoil)), cast["trainer"]).is_ai
    except Refusal as refusal:
        assert "\n" not in str(refusal)


def test_wrong_sigmoids_in_an_export_of_the_first_release_are_fitted_again(command, token, tmp_path):
    (tmp_path / "wrong.zip").write_bytes(changed("weights/0/calibration.npy", lambda sigmoids: sigmoids.fill(1)))
    command("player", "Right", "-i", FIRST_RELEASE, token)
    command("player", "Mended", "-i", tmp_path / "wrong.zip", token)
    assert scores(command, "Mended", "Tic-Tac-Toe") == pytest.approx(scores(command, "Right", "Tic-Tac-Toe"), abs=1e-4)
