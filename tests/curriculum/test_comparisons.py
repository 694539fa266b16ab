"""Compare as a job: by command, on its pages and in the API."""

import pytest
from django.test import Client

from common.errors import Refusal
from common.jobs import runner
from common.models import Job
from curriculum.evaluation import comparisons, pairs
from curriculum.models import Comparison
from curriculum.storage import removal
from games.models import RuleSet
from players import accounts
from players.models import Player
from tests.helpers import drain
from tests.pages import Browser
from tournaments.models import Match, Standing

FIGURES = ("verdict", "score", "interval", "elo", "matches")


@pytest.fixture
def fork(command):
    command("ai", "create", "Ada")
    command("ai", "study", "Ada", "--tournament", "Random Tic-Tac-Toe 500", "--seed", 1)
    command("ai", "fork", "Ada", "Baby", "--at", "created")
    Job.objects.all().delete()  # their Strength need not be measured
    return Player.named("Baby")


def test_the_command_gives_a_verdict_and_rates_nothing(command):
    found = command("compare", "Connect4", "Random", "MCTS-100", "--seed", 1, "--json")
    assert (
        found["verdict"] == "weaker" and found["interval"][1] < 0.5 and found["elo"] < -200 and found["matches"] < 100
    )
    assert not Match.objects.exists() and not Standing.objects.exists()
    said = command("compare", "Tic-Tac-Toe", "Perfect", "Perfect", "--margin", 50)
    assert "Perfect and Perfect are equal, to within 50 Elo." in said and "only 72 distinct openings" in said


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("Connect4 Random Perfect", "Perfect cannot play Connect4"),
        ("Connect4 Random Trainer", "Trainer is a human"),
        ("Connect4 Random Random --margin 0", "from 1 to 400 Elo"),
        ("Connect4 Random Random --seed -1", "A seed is"),
    ],
)
def test_what_cannot_be_compared_is_refused(command, cast, arguments, words):
    with pytest.raises(Refusal, match=words):
        command("compare", *arguments.split())
    assert not Comparison.objects.exists()


def test_slices_that_crash_change_nothing(command, monkeypatch):
    calm, play, calls = command("compare", "Connect4", "MCTS-100", "Random", "--seed", 2, "--json"), pairs.play, []

    def crashing(_, *arguments):
        calls.append(progress := play(0.001, *arguments))
        if len(calls) % 3 == 0:
            raise MemoryError
        return progress

    monkeypatch.setattr(pairs, "play", crashing)
    rough = command("compare", "Connect4", "MCTS-100", "Random", "--seed", 2, "--json")
    assert len(calls) > 3 and [rough[key] for key in FIGURES] == [calm[key] for key in FIGURES]


def test_a_fork_is_compared_with_its_parent_in_one_click(fork, cast, monkeypatch):
    monkeypatch.setattr(comparisons, "SLICE_SECONDS", 0)
    browser = Browser(cast["trainer"])
    browser.open("/players/Baby/curriculum/")
    address = browser.press("Compare with parent").address
    assert "Is Baby stronger than Ada?" in browser.page.text
    for _ in range(30):
        runner.run_slice()
    growing = browser.get(f"{address}progress/")
    assert "The evidence" in growing.text and "HX-Refresh" not in growing
    monkeypatch.undo()
    drain()
    assert "HX-Refresh" in browser.get(f"{address}progress/")
    assert "Baby is weaker than Ada" in browser.open(address).text
    assert "Baby is weaker than Ada" in Client().get("/players/Ada/stats/").text
    assert not Comparison.objects.get().versions.exists()


def test_it_keeps_the_weights_that_it_began_with_and_goes_with_either_ai(fork, command):
    game, ada = RuleSet.named("Tic-Tac-Toe"), Player.named("Ada")
    before = command("compare", game, "Ada", "Random", "--seed", 1, "--json")
    later, doomed = (comparisons.request(game, ada, other, seed=1) for other in (Player.named("Random"), fork))
    assert removal.delete_ai(fork) and not Job.objects.filter(kind="compare", subject=doomed.pk).exists()
    command("ai", "study", "Ada", "--tournament", "Random Tic-Tac-Toe 500", "--seed", 2)
    runner.finish(later.work)
    assert [comparisons.described(later.pk)[key] for key in FIGURES] == [before[key] for key in FIGURES]
    assert Comparison.objects.count() == 2


def test_the_api_starts_reads_and_stops_one(cast):
    client = Client(headers={"Authorization": f"Bearer {accounts.issue_token(cast['trainer'])}"})
    asked = {"game": "Connect4", "a": "MCTS-100", "b": "Random", "margin": 30}
    first, second = (client.post("/api/v1/comparisons/", asked, "application/json") for _ in range(2))
    assert (first.status_code, first.json()["state"], first.json()["verdict"]) == (202, "running", None)
    assert client.post(stop := f"/api/v1/comparisons/{second.json()['id']}/stop/").json()["state"] == "stopped"
    assert client.post(stop).status_code == 400
    drain()
    assert client.get(f"/api/v1/comparisons/{first.json()['id']}/").json()["verdict"] == "stronger"
    assert [each["state"] for each in client.get("/api/v1/comparisons/").json()["results"]] == ["stopped", "finished"]
