"""How well AIs play after their first lessons, through the commands that a trainer would type."""

import pytest

from players.ai.algorithms import ALGORITHMS
from tests.helpers import plan, run


def raised(command, name, *tournaments, algorithm="logistic-regression"):
    command("ai", "create", name, "--algorithm", algorithm)
    for tournament in tournaments:
        command("ai", "study", name, "--tournament", tournament, "--seed", 1)


def against_random(command, name, game, matches=1000):
    own = command("match", game, name, "Random", "-n", matches, "--seed", 1, "--json")["sets"][0]["players"][0]
    return own["wins"] / matches, own["losses"] / matches


def scores(command, name, game, *moves):
    return {each["move"]: each["score"] for each in command("analyze", game, name, *moves, "--json")["moves"]}


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_each_algorithm_masters_random_at_3on5sq(command, algorithm):
    raised(command, "Ada", "Random 3on5sq 500", algorithm=algorithm)
    assert against_random(command, "Ada", "3on5sq")[0] >= 0.95


@pytest.mark.parametrize("seed", range(2))
def test_a_learner_that_stops_at_its_margin_still_takes_a_win(command, seed):
    command("ai", "create", "Ada", "--algorithm", "passive-aggressive-1")
    command("ai", "study", "Ada", "--tournament", "Random 3on5sq 500", "--seed", seed)
    best = next(iter(scores(command, "Ada", "3on5sq", "3,3", "1,1", "3,2", "5,5", "2,3", "1,5")))
    assert best in ("3,1", "3,4", "1,3", "4,3", "1,4", "4,1")


@pytest.mark.parametrize("algorithm", ["passive-aggressive-1"])
def test_a_large_board_does_not_drown_the_jumpiest_learners(command, algorithm):
    """The first-lesson benchmark has all seven."""
    raised(command, "Ada", run(plan("5on15sq", "Random", "Random", matches=500)).name, algorithm=algorithm)
    assert against_random(command, "Ada", "5on15sq", 200)[0] >= 0.9


def test_the_default_ai_seldom_loses_tic_tac_toe_and_can_borrow_from_it(command):
    raised(command, "Ada", "Random Tic-Tac-Toe 500")
    wins, losses = against_random(command, "Ada", "Tic-Tac-Toe")
    assert wins >= 0.85 and losses <= 0.03
    assert against_random(command, "Ada", "3on5sq")[0] >= 0.9
    assert "borrows" in command("analyze", "3on5sq", "Ada", "--json")["note"]
    for unlike in ("3P-Notakto", "Treblecross15", "Connect4"):
        assert set(scores(command, "Ada", unlike).values()) == {0}


def test_it_borrows_from_the_nearest_game(command):
    raised(command, "Ada", "Random 3on15line 500", "Random Tic-Tac-Toe 500", "Random 3on5sq 500")
    assert "from Tic-Tac-Toe" in command("analyze", "Achi", "Ada", "--json")["note"]


def test_other_games_cost_nothing_at_tic_tac_toe(command):
    raised(command, "Ada", "Random Tic-Tac-Toe 500")
    before = scores(command, "Ada", "Tic-Tac-Toe", "1,2")
    for other in ("3P-Notakto", "3on5sq", "3on15line", "3P-Misere-Notakto"):
        command("ai", "study", "Ada", "--tournament", f"Random {other} 500")
    assert scores(command, "Ada", "Tic-Tac-Toe", "1,2") == before


@pytest.mark.parametrize("algorithm", ["naive-bayes", "modified-huber"])
def test_a_fork_equals_its_parent_at_that_point(command, algorithm):
    raised(command, "Ada", "Random 3on5sq 500", algorithm=algorithm)
    after_one = scores(command, "Ada", "3on5sq", "1,2")
    command("ai", "study", "Ada", "--tournament", run(plan("3on5sq", "Ada", "Random", matches=200, opening=4)).name)
    run(plan("3on5sq", "Ada", "Random"))  # new verdicts on the matches that it has studied
    command("ai", "fork", "Ada", "Latest")
    command("ai", "fork", "Ada", "First", "--at", 1)
    assert scores(command, "Latest", "3on5sq", "1,2") == scores(command, "Ada", "3on5sq", "1,2") != after_one
    assert scores(command, "First", "3on5sq", "1,2") == after_one


def test_a_fork_at_creation_plays_no_better_than_random(command):
    raised(command, "Ada", "Random 3on5sq 500")
    command("ai", "fork", "Ada", "Baby", "--at", "created")
    assert set(scores(command, "Baby", "3on5sq").values()) == {0}
    assert 0.45 < against_random(command, "Baby", "3on5sq")[0] < 0.55
