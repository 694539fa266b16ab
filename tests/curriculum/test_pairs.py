"""Comparing two policies, with no database."""

import json
import math

import pytest

from curriculum.evaluation import pairs
from games import registry
from games.position import Position
from players.policies import catalogue
from players.policies.interface import Judgement, Policy, RandomPolicy
from tournaments.arithmetic.openings import ENOUGH, book_of


def searcher(game, simulations):
    return catalogue.policy("mcts", game, {"simulations": simulations})


def compared(game, a, b, seconds=math.inf, seed=1, margin=20):
    progress = pairs.begin(seed, margin)
    while not pairs.findings(progress)["verdict"]:
        progress = json.loads(json.dumps(pairs.play(seconds, game, a, b, progress, 0)))
    return pairs.findings(progress)


class Leftmost(Policy):
    """It is not compiled, and it keeps what it was shown."""

    def __init__(self):
        self.first_seen = []

    def decision(self, seen, number):
        self.first_seen.append(seen.position)
        return Judgement(int(seen.position.legal[0]))


@pytest.mark.parametrize(("name", "count", "length"), [("Tic-Tac-Toe", 72, 2), ("Connect4", 4263, 5)])
def test_a_book_has_every_position_of_its_length_once(name, count, length):
    """The counts are those in the literature."""
    book = book_of(game := registry.stock_game(name))
    positions = {Position.start(game).after([move for move, _ in opening]) for opening in book.openings}
    assert (len(positions), len(book.openings), book.complete) == (count, count, True)
    assert {len(opening) for opening in book.openings} == {length}


def test_a_large_board_gets_a_sample_of_short_openings():
    book = book_of(registry.stock_game("5on15sq"))
    assert not book.complete and len(set(book.openings)) > ENOUGH and len(book.openings[0]) == 2


@pytest.mark.parametrize("name", ["Connect4", "3P-Notakto", "FowlPlay", "Azul"])
def test_a_search_is_stronger_than_random_and_equal_to_itself(name):
    game = registry.stock_game(name)
    found = compared(game, searcher(game, 40), RandomPolicy(), margin=60)
    assert found["verdict"] == "stronger" and 0.5 < found["interval"][0] <= found["score"] <= found["interval"][1]
    assert 0 < found["elo"] < 2000
    same = compared(game, searcher(game, 2), searcher(game, 2), margin=60)
    assert (same["verdict"], same["score"], same["elo"]) == ("equal", 0.5, 0)


def test_the_sides_can_be_exchanged_and_the_play_cut_anywhere():
    game = registry.stock_game("Connect4")
    a, b = searcher(game, 30), Leftmost()
    whole, other = compared(game, a, b), compared(game, b, a)
    assert compared(game, a, b, seconds=0) == whole
    assert (whole["verdict"], other["verdict"], other["matches"]) == ("stronger", "weaker", whole["matches"])
    assert other["score"] == pytest.approx(1 - whole["score"]) and whole["note"] is None


def test_a_game_with_few_openings_is_played_from_all_of_them_and_says_so():
    game, weak = registry.stock_game("Tic-Tac-Toe"), Leftmost()
    found = compared(game, searcher(game, 100), weak)
    assert (found["verdict"], found["matches"]) == ("stronger", 144)
    assert len({position for position in weak.first_seen if len(position.legal) == 7}) == 72
    assert found["note"] == "This game has only 72 distinct openings of 2 moves, so it is played out from all of them."
