"""Coaching with search, the network's lessons, and forks that need not study."""

import io
import json
import zipfile
from importlib import import_module

import pytest
from django.apps import apps

from common.errors import Refusal
from common.files.arrays import pack
from common.jobs import runner
from curriculum.exchange.reading import import_ai
from curriculum.exchange.writing import export
from curriculum.study import coaching, learning, lessons, ready_made
from games.models import RuleSet
from games.outcomes import DRAW
from players import directory, weights
from players.models import Player, Weights
from tests.helpers import drain
from tournaments.models import Seat

STOCK = "Random 3on5sq 500"


def digests(name):
    return list(Player.named(name).weights.filter(state="current").values_list("digest", flat=True))


def analysis(command, name, game="Connect4"):
    return command("analyze", game, name, "--json")["moves"]


@pytest.fixture
def net(command):
    command("ai", "create", "Net", "--algorithm", "neural-network", "--lookahead", 30)
    command("ai", "train", "Net", "Connect4", "--matches", 100, "--seed", 1, "--workers", 1)
    return Player.named("Net")


def test_generations_revise_earlier_ones_at_a_falling_pace(net):
    found = [(lesson.parts.get().match_count, round(lesson.pace, 2)) for lesson in net.lessons.all()]
    assert found == [(20, 1), (40, 0.76), (60, 0.53), (60, 0.29), (60, 0.05)]
    assert all(lesson.searched and lesson.tournament.sets.get().practice for lesson in net.lessons.all())


def test_a_fork_at_any_generation_and_an_import_give_its_scores(net, command, cast):
    command("ai", "fork", "Net", "Third", "--at", 3)
    command("ai", "fork", "Third", "ThirdAgain", "--at", 3, "--faith", 1)
    assert digests("Third") == digests("ThirdAgain") != digests("Net")
    lessons.fork(net, "Orphan")
    Player.objects.filter(name="Orphan").update(forked_from=None)  # so it must study
    command("ai", "study", "Orphan")
    import_ai("Copy", io.BytesIO(export(net)), cast["owner"])
    command("ai", "fork", "Copy", "CopysThird", "--at", 3)
    assert digests("Orphan") == digests("Net") and digests("CopysThird") == digests("Third")
    assert analysis(command, "Copy") == analysis(command, "Net")
    moves = analysis(command, "Net")
    assert all(each["line"][0] == each["move"] for each in moves)
    assert sum(bool(each["reasons"]) for each in moves) >= 6  # a reason that weighs next to nothing is left out


def test_a_run_that_is_stopped_at_any_slice_ends_as_a_calm_one(net, command, monkeypatch):
    command("ai", "create", "Shaken", "--algorithm", "neural-network", "--lookahead", 30)
    coaching.begin(shaken := Player.named("Shaken"), RuleSet.named("Connect4"), 100, seed=1)
    save, calls = learning.LearnedPart.save, iter(range(99))

    def die_every_other_time(*arguments):
        save(*arguments)
        if next(calls) % 2 == 0:
            raise KeyboardInterrupt

    monkeypatch.setattr(learning.LearnedPart, "save", die_every_other_time)
    for _ in range(5):
        with pytest.raises(KeyboardInterrupt):
            runner.finish(directory.study_work(shaken))
    runner.finish(directory.study_work(shaken))
    assert analysis(command, "Shaken") == analysis(command, "Net")


@pytest.mark.slow
def test_a_linear_ai_is_coached_with_search_and_exported(command, cast):
    command("ai", "create", "Ada", "--lookahead", 1_000)
    assert "proved unbeatable" in command("ai", "train", "Ada", "Tic-Tac-Toe", "--matches", 200, "--workers", 1)
    import_ai("Copy", io.BytesIO(export(Player.named("Ada"))), cast["owner"])
    for name in ("Ada", "Copy"):  # which goes on from the same forecasts
        command("ai", "study", name, "--tournament", "Random Tic-Tac-Toe 500", "--seed", 1)
    assert analysis(command, "Copy", "Tic-Tac-Toe") == analysis(command, "Ada", "Tic-Tac-Toe")


def test_weights_and_exports_that_called_a_level_position_a_draw_get_true_chances(net, command, cast):
    stored = net.weights.get(state="current")
    old = {name: array for name, array in weights.load(stored).items() if name != "draws"}
    Weights.objects.filter(pk=stored.pk).update(arrays=pack(old), digest="old")
    before = analysis(command, "Net")
    drawn = Seat.objects.filter(outcome=DRAW).count() / Seat.objects.count()
    assert before[0]["probabilities"]["draw"] > drawn + 0.25

    with zipfile.ZipFile(io.BytesIO(export(net))) as new, zipfile.ZipFile(second := io.BytesIO(), "w") as archive:
        archive.writestr("ai.json", json.dumps(json.loads(new.read("ai.json")) | {"version": 2}))
        for name in new.namelist():
            if not any(word in name for word in ("ai.json", "bends", "draws", "forecast")):
                archive.writestr(name, new.read(name))
    second.seek(0)
    import_ai("Imported", second, cast["owner"])
    import_module("curriculum.migrations.0010_true_chances").upgrade(apps, None)
    for name in ("Net", "Imported"):
        after = analysis(command, name)
        assert after[0]["probabilities"]["draw"] == pytest.approx(drawn, abs=0.1)
        assert [each["score"] for each in after] == pytest.approx([each["score"] for each in before], abs=1e-5)


def test_a_fork_that_learns_alike_is_ready_without_studying(command, monkeypatch):
    command("ai", "create", "Ada")
    command("ai", "study", "Ada", "--tournament", STOCK)
    command("ai", "fork", "Ada", "Other", "--alpha", 0)
    monkeypatch.delattr(learning.LearnedPart, "save")
    command("ai", "fork", "Ada", "Deep", "--lookahead", 600, "--offense", 1)
    deep = command("player", "Deep", "--json")
    assert (deep["pending"], deep["lookahead"], deep["offense"], deep["lessons"]) == (0, 600, 1, 1)
    assert deep["moves_studied"] == command("player", "Ada", "--json")["moves_studied"]
    assert digests("Deep") == digests("Ada") != digests("Other")
    assert "line" not in analysis(command, "Ada", "3on5sq")[0] and analysis(command, "Deep", "3on5sq")[0]["line"]


@pytest.mark.parametrize("wrong", [-1, 20_001, 0.5, "nan"])
def test_a_lookahead_is_a_whole_number_in_range(command, wrong):
    with pytest.raises(Refusal, match="lookahead must be a whole number from 0 to 20000"):
        command("ai", "create", "Ada", f"--lookahead={wrong}")


def test_visitors_get_a_connect4_opponent_at_three_strengths(db, monkeypatch):
    monkeypatch.setattr(ready_made, "MATCHES", {"Connect4": 10})
    monkeypatch.setattr("curriculum.evaluation.strength.plan", lambda *_: None)
    for _ in range(2):
        ready_made.raise_missing()
        drain()
    ais = Player.objects.filter(name__startswith="Ready-Connect4", pending=0).order_by("pk")
    assert [ai.settings.lookahead for ai in ais] == [0, 30, 3_000]
    assert len({digests(ai.name)[0] for ai in ais}) == 1


def test_a_search_that_is_too_slow_to_follow_is_not_verified(command, monkeypatch):
    monkeypatch.setattr("players.policies.verifying.SEARCH_SECONDS", 0)
    command("ai", "create", "Ada", "--lookahead", 100)
    with pytest.raises(Refusal, match="takes too long to follow"):
        command("verify", "Tic-Tac-Toe", "Ada")
