"""Tune to curriculum, and GAME Tuned."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from common.errors import Refusal
from common.jobs import runner
from curriculum.study import lessons
from curriculum.study.climbing import next_trial
from curriculum.tuning import trials
from games.models import RuleSet
from players import directory
from players.models import Player
from tournaments.models import Match

STOCK = "Random Tic-Tac-Toe 500"


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=3))
def test_the_climb_reaches_each_peak_and_tries_nothing_twice(ends):
    start, peak = ({str(i): each[which] for i, each in enumerate(ends)} for which in (0, 1))
    notches, tried, helped = dict.fromkeys(start, range(7)), [start], []
    while (found := next_trial(notches, start, helped))[1]:
        best, trial = (sum(abs(each[key] - peak[key]) for key in peak) for each in found)
        assert found[1] not in tried
        tried.append(found[1])
        helped.append(trial < best)
    assert found[0] == peak


def test_tuning_to_a_curriculum_mends_a_poor_slider_and_leaves_a_moved_one(command, client):
    command("ai", "create", "Poor", "--algorithm", "passive-aggressive-1", "--c", 0, "--tune-curriculum")
    assert "nothing to tune" in command("ai", "study", "Poor", "--tournament", "Random 3on5sq 500", "--seed", 1)
    assert "It moved C from 0 to" in command("ai", "fork", "Poor", "Tuned", "--tune-curriculum")
    tuned = Player.named("Tuned")
    first, *_, best = (each for each in tuned.tunings.get().trials if each["helped"])
    assert best["score"] > first["score"] and best["sliders"] == tuned.settings.parameters
    assert "What was tried" in client.get("/players/Tuned/curriculum/").text
    with pytest.raises(Refusal, match="too late to tune"):
        lessons.change_options(tuned, tune_game=RuleSet.named("Achi"))


def test_from_poor_settings_game_tuned_wins_a_fresh_compare_and_then_nothing_helps(command, client):
    command("ai", "create", "Poor", "--offense", 0, "--tactical", 1, "--faith", 0)
    command("ai", "study", "Poor", "--tournament", STOCK, "--seed", 1)
    recorded, players = Match.objects.count(), Player.objects.count()
    assert "Faith from 0 to 0.1" in command("ai", "fork", "Poor", "Tuned", "--tune-game", "Tic-Tac-Toe")
    assert (Match.objects.count(), Player.objects.count()) == (recorded, players + 1)
    assert command("compare", "Tic-Tac-Toe", "Tuned", "Poor", "--json")["verdict"] == "stronger"
    assert "Faith from 0 to 0.1" in client.get("/players/Tuned/curriculum/").text
    command("ai", "create", "Best", "--tune-game", "Tic-Tac-Toe")
    assert "Nothing helped" in command("ai", "train", "Best", "Tic-Tac-Toe", "--matches", 3_000, "--seed", 1)
    assert "Tuning" not in command("ai", "study", "Best", "--tournament", STOCK)  # it runs once


def test_a_tuning_keeps_the_ai_pending_and_ends_alike_however_it_is_cut(command, monkeypatch):
    command("ai", "create", "Poor", "--faith", 0)
    command("ai", "study", "Poor", "--tournament", STOCK, "--seed", 1)
    found = []
    for name, seconds in (("Calm", 9), ("Cut", 0.002)):
        monkeypatch.setattr(trials, "SLICE_SECONDS", seconds)
        fork = lessons.fork(Player.named("Poor"), name)
        lessons.change_settings(
            fork, fork.settings.of(fork.algorithm, fork.sliders | {"offense": 0.6, "tactical": 0.6})
        )
        lessons.change_options(fork, tune_game=RuleSet.named("Tic-Tac-Toe"))
        lessons.study(fork)
        assert Player.named(name).pending == 1
        runner.finish(directory.study_work(fork))
        found.append((fork.tunings.get().trials, fork.tunings.get().result, Player.named(name).pending))
    assert found[0] == found[1] and found[0][1:] == ({"faith": 0.1}, 0)
