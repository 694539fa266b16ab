"""Coaching, and the proofs that can end it early."""

import functools

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

import games
from common import jobs
from common.errors import Refusal
from common.jobs import runner
from common.models import Job
from curriculum.models import Strength
from curriculum.study import coaching, ready_made
from games.models import RuleSet
from players.models import Player
from tests.curriculum.test_strength import scores
from tests.helpers import drain, plan, run
from tournaments.models import Match, Tournament


def coached(command, name, game, matches, seed=1):
    command("ai", "create", name)
    return command("ai", "train", name, game, "--matches", matches, "--seed", seed)


def test_coaching_stops_once_the_ai_is_proved_unbeatable(command, client):
    assert "is proved unbeatable" in coached(command, "Ada", "Tic-Tac-Toe", 10_000)
    ada = command("player", "Ada", "--json")
    assert ada["pending"] == 0 and Match.objects.count() == 500 * ada["lessons"] < 10_000
    assert not Tournament.objects.filter(name__startswith="Ada", state="planned")
    assert command("verify", "Tic-Tac-Toe", "Ada", "--json")["unbeatable"]
    against_perfect = command("match", "Tic-Tac-Toe", "Ada", "Perfect", "--json")["sets"][0]["players"][0]
    assert against_perfect["draws"] == 100
    assert "unbeatable" in client.get("/players/Ada/stats/").text
    assert client.get("/tournaments/?q=Ada+coached").text.count("coached at") == 1
    drain()
    assert Strength.objects.filter(opponent__name="Perfect").latest("moves_studied").points == 6
    assert "Score against Perfect" in client.get("/curves/?curve=Ada*Tic-Tac-Toe*yardstick").text


def test_it_plays_exactly_the_matches_asked_for_and_repeats_from_its_seed(command):
    for name, seed in (("Ada", 1), ("Bea", 1), ("Cy", 2)):
        coached(command, name, "4on7sq", 103, seed)
    own = Match.objects.filter(seats__standing__player__name="Ada").distinct()
    assert own.count() == 103 and len(set(own.values_list("fingerprint"))) > 95
    assert scores(command, "Ada", "4on7sq") == scores(command, "Bea", "4on7sq") != scores(command, "Cy", "4on7sq")
    command("ai", "fork", "Ada", "Twin")
    assert scores(command, "Twin", "4on7sq") == scores(command, "Ada", "4on7sq")
    assert Match.objects.count() == 3 * 103


def test_a_long_run_has_at_most_twenty_points_of_strength(command, monkeypatch):
    monkeypatch.setattr(coaching, "GENERATION", 2)
    coached(command, "Ada", "3on5sq", 44)
    assert 12 <= Strength.objects.filter(opponent__name="Random").count() <= 20


def test_coaching_sees_through_stacks(command):
    coached(command, "Ada", "Connect4", 2000)
    assert (
        command("match", "Connect4", "Ada", "MCTS-100", "--seed", 1, "--json")["sets"][0]["players"][0]["score"] > 0.7
    )
    assert next(iter(scores(command, "Ada", "Connect4", "4", "4", "3"))) in ("2", "5")  # or it faces two threats


def test_a_tournament_waits_for_the_whole_run_and_a_run_can_be_stopped(command):
    command("ai", "create", "Ada")
    ada, game = Player.named("Ada"), RuleSet.named("3on5sq")
    coaching.begin(ada, game, 50)
    with pytest.raises(Refusal, match="is being coached"):
        coaching.begin(ada, game, 50)
    run(plan("3on5sq", "Ada", "Random", matches=2))
    assert Match.objects.order_by("pk")[50].set.tournament.name == "Cup"
    coaching.begin(ada, game, 50)
    coaching.stop(ada)
    command("ai", "study", "Ada")
    assert Match.objects.count() == 62


@pytest.mark.parametrize("matches", [0, -1, coaching.MAX_MATCHES + 1])
def test_a_number_of_matches_out_of_range_changes_nothing(command, matches):
    with pytest.raises(Refusal, match="must be from 1 to"):
        coached(command, "Ada", "Achi", matches)
    assert command("player", "Ada", "--json")["pending"] == 0


def test_ready_made_opponents_are_raised_once_and_behind_other_work(command):
    assert ready_made.raise_missing() == ["Ready-Tic-Tac-Toe", "Ready-3on5sq", "Ready-Connect4"]
    assert ready_made.raise_missing() == []
    command("match", "Achi", "Random", "Random", "-n", 5)
    assert Match.objects.count() == 5
    for _ in range(9):
        runner.run_slice()
    assert set(Job.objects.values_list("priority", flat=True)) == {jobs.BACKGROUND}
    assert Job.objects.count() > 3


@pytest.mark.parametrize("game", ["Tic-Tac-Toe", "Tapatan", "3P-Notakto"])
def test_a_losing_line_is_legal_and_the_ai_really_plays_it(command, game):
    coached(command, "Ada", game, 20)
    found = command("verify", game, "Ada", "--json")
    line, seat = found["losing_line"], found["seat"] - 1
    assert not found["unbeatable"]
    assert functools.reduce(lambda at, move: at.play(move), line, games.start(game)).outcomes[seat] == "lose"
    mood = [f"--{word.lower()}" for word in found["impulses"] if word in ("Subtle", "Rare")]
    position = games.start(game)
    for number, move in enumerate(line):
        if position.mover == seat:
            judged = scores(command, "Ada", game, *line[:number], *mood, "--flag", found["flags"][0])
            assert judged[move] == pytest.approx(max(judged.values()), abs=1e-9)
        position = position.play(move)


def test_a_proof_on_borrowed_weights_is_outdated_once_the_lender_learns(command, client):
    coached(command, "Ada", "3on5sq", 5)
    command("verify", "Tic-Tac-Toe", "Ada")
    assert "learned more since" not in client.get("/players/Ada/stats/").text
    command("ai", "train", "Ada", "3on5sq", "--matches", 1)
    assert "learned more since" in client.get("/players/Ada/stats/").text


def test_more_proofs_cost_the_stats_tab_no_more_queries(command, client):
    command("ai", "create", "Ada")
    counts = []
    for game in ("Tic-Tac-Toe", "Tapatan"):
        command("verify", game, "Ada")
        with CaptureQueriesContext(connection) as made:
            assert game in client.get("/players/Ada/stats/").text
        counts.append(len(made))
    assert counts[1] <= counts[0]


def test_built_in_bots_are_verified_too(command):
    assert command("verify", "Tapatan", "Perfect", "--json")["unbeatable"]
    assert len(command("verify", "Tic-Tac-Toe", "Random", "--json")["losing_line"]) == 6
    assert command("verify", "Achi", "Perfect", "--json")["seat"] == 2


@pytest.mark.parametrize(
    ("game", "player", "reason"),
    [("3on5sq", "Random", "too many positions"), ("FowlPlay", "Random", "chance"), ("Achi", "MCTS-100", "rollouts")],
)
def test_what_cannot_be_verified_is_refused_with_the_reason(command, game, player, reason):
    with pytest.raises(Refusal, match=reason):
        command("verify", game, player)
