import csv
import io

import numpy as np
import pytest

from common import jobs
from common.errors import Refusal
from common.jobs import runner
from common.models import Job
from curriculum.lab import charts, experiments, results, working
from curriculum.lab.models import Experiment
from games.fowl.compact import training
from games.fowl.compact.stock import MAX_SCORE_STRENGTH
from games.fowl.compact_design import TECHNIQUES, Design
from players import directory
from players.ai.algorithms import checked_settings
from players.models import Player
from tests.helpers import drain

FORM = {"name": "Hen", "technique": "tree", "function": "policy", "size": 64}


@pytest.fixture
def brief(monkeypatch):
    """Two short rounds."""
    monkeypatch.setattr(training, "MATCHES", 400)
    monkeypatch.setitem(TECHNIQUES, "tree", TECHNIQUES["tree"]._replace(rounds=2))


@pytest.fixture
def trainer(client, cast):
    client.force_login(cast["trainer"])
    return client


def sheet(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode())))


def test_a_compressed_player_beats_max_score_and_is_a_player_like_any_other(command, client, brief, tmp_path):
    design = "--technique", "Tree", "--function", "draws", "--bytes", 200, "--seed", 1
    made = command("fowlplay", "compress", *design, "--name", "Hen", "--json")
    assert 150 < made["bytes"] <= 200
    assert made["mean"] > MAX_SCORE_STRENGTH
    assert command("fowlplay", "evaluate", "Hen", "Optimal", "--json")["mean"] == made["mean"]
    assert command("fowlplay", "export-c", "hen", tmp_path / "hen.c", "--json") == {"bytes": made["bytes"]}
    assert client.get("/lab/players/Hen/source.c").getvalue() == (tmp_path / "hen.c").read_bytes()
    assert command("match", "FowlPlay", "Hen", "Optimal", "-n", 4, "--json")["matches"] == 4
    assert max(float(row["strength"]) for row in sheet(client.get("/lab/players/Hen/rounds.csv"))) == made["mean"]
    assert sheet(client.get("/lab/strengths.csv"))[-1]["bytes"] == str(made["bytes"])


def test_the_page_follows_a_training_that_keeps_its_best_round(trainer, brief, monkeypatch):
    strengths = iter([0.48, 0.47])
    monkeypatch.setattr(training, "strength", lambda _: next(strengths))
    address = trainer.post("/lab/", FORM).url
    assert trainer.get(address, {"rounds": 0}).status_code == 204
    assert "already making" in trainer.post("/lab/", FORM | {"name": "HEN"}).text
    runner.run_slice()
    first_round = bytes(Experiment.objects.get().latest)
    assert "1 of 2 rounds" in trainer.get(address, {"rounds": 0}).text

    directory.create_ai("Hen", checked_settings())
    drain()
    assert trainer.get(address, {"rounds": 1})["HX-Redirect"] == trainer.get(address).url == "/lab/players/Hen-2/"
    assert experiments.compact_of(Player.named("Hen-2")).parameters == first_round
    assert "48.00%" in trainer.get("/lab/players/Hen-2/").text


def test_a_training_stopped_in_the_middle_of_a_round_leaves_nothing(db, brief, monkeypatch):
    experiment = experiments.start_compact("Hen", Design("tree", "draws", 32, seed=1))
    monkeypatch.setattr(training, "strength", lambda _: experiments.stop(experiment) or 0.5)
    drain()
    assert not Experiment.objects.exists()
    assert not Job.objects.exists()
    with pytest.raises(Refusal):
        Player.named("Hen")


def test_a_failed_training_says_why_and_can_be_discarded(trainer):
    address = trainer.post("/lab/", FORM).url
    Job.objects.update(failure="The disk is full.")
    assert "The disk is full." in trainer.get(address, {"rounds": 0}).text
    assert "Stopped Hen" in trainer.post(f"{address}stop/", follow=True).text
    assert jobs.claimable().count() == Experiment.objects.count() == 0


@pytest.mark.parametrize(
    ("change", "field"),
    [({"name": "two words"}, "name"), ({"name": "maxscore"}, "name"), ({"size": 5}, "size"), ({"seed": -1}, "seed")],
)
def test_a_bad_entry_gets_its_error_beside_its_field(trainer, change, field):
    assert list(trainer.post("/lab/", FORM | change).context["compact_form"].errors) == [field]
    assert not Experiment.objects.exists()


def test_a_softmax_player_at_any_temperature(trainer, monkeypatch):
    monkeypatch.setattr(
        working, "strength", lambda parameters: 0.5 - parameters.options[0]
    )  # the real one takes seconds
    form = {"do": "softmax", "softmax-name": "Mild", "softmax-temperature": -1}
    assert list(trainer.post("/lab/", form).context["softmax_form"].errors) == ["temperature"]
    address = trainer.post("/lab/", form | {"softmax-temperature": 0.0167}).url
    assert "Measuring Mild" in trainer.get(address).text
    drain()
    assert results.of_player(Player.named("Mild")).strength == 0.5 - 0.0167
    assert "Softmax at 0.0167" in trainer.get(address, follow=True).text
    assert trainer.get("/lab/players/Mild/source.c").status_code == 404


def test_the_picture_shows_the_differences_that_the_csv_lists(client, db):
    deck = {"wolves": 2, "chickens": 20}
    rows = sheet(client.get("/lab/players/Fowl-Tiny/differences.csv", deck))
    assert {(row["w"], row["c"]) for row in rows} == {("4", "22")}
    listed = np.array([int(row["draws"]) - int(row["optimal_draws"]) for row in rows]).reshape(50, 50)
    picture, drawn = client.get("/lab/players/Fowl-Tiny/", deck).context["picture"], np.zeros((50, 50))
    for patch in picture.patches:
        side, depth = patch.shade.split(" by-")
        drawn[49 - patch.y, patch.x : patch.x + patch.width] = int(depth) * (1 if side == "more" else -1)
    assert np.array_equal(drawn, listed.clip(-3, 3))
    assert 0 < picture.same == np.mean(listed == 0) < 1
    assert list(client.get("/lab/players/Fowl-Tiny/", {"wolves": 0}).context["deck"].errors) == ["wolves"]
    assert charts.picture([[0, 2, 2], [0, 0, 0], [0, 0, 0]]).patches[0].words == "At 0 against 1–2: 2 more"
