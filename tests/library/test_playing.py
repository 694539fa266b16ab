import random
from collections import Counter

import numpy as np
import pytest

import games
import redscience
from games import registry
from players.policies.moves import unpack
from redscience.library import playing
from tests.helpers import plan, run
from tournaments.models import Match

ONE_OF_EACH = [next(iter(family.stock)) for family in registry.FAMILIES.values()]


class Anything(games.Agent):
    def choose(self, position, seconds):
        return self.random.choice(position.moves)


class HoldAtThree(games.FowlPlayPlayer):
    def will_draw(self, i, j, k, w, c):
        return k < 3


def leftmost(observation, configuration):
    return observation.board.index(0)


def replayed(game, match):
    position = games.start(game)
    for move in match["moves"]:
        position = position.play(move)
    return position


@pytest.mark.parametrize("game", [*ONE_OF_EACH, "3P-Notakto", games.start("Achi").rules])
def test_seats_are_balanced_and_the_moves_lead_to_the_outcomes(game):
    seats = games.start(game).game.rules.players
    players = [Anything, *["Random"] * (seats - 1)]
    matches = redscience.play(game, players, n=2 * seats, seed=1)
    assert Counter(match["players"].index("Anything") for match in matches) == dict.fromkeys(range(seats), 2)
    assert [replayed(game, match).outcomes for match in matches] == [match["outcomes"] for match in matches]
    assert redscience.play(game, players, n=2 * seats, seed=np.int64(1)) == matches
    assert redscience.play(game, players, n=2 * seats, seed=2) != matches


def test_a_game_may_be_a_python_file():
    file = "tests/authored/files/noughts.py"
    [match] = redscience.play(file, [Anything, "Random"], n=1)
    assert replayed(file, match).outcomes == match["outcomes"]


@pytest.mark.parametrize("names", [("MCTS-100", "Random"), ("MCTS-100", "MCTS-100")])
def test_a_seed_gives_the_matches_that_it_gives_on_a_site_however_they_are_sliced(db, monkeypatch, names):
    monkeypatch.setattr(playing, "SLICE_SECONDS", 0)
    run(plan("Connect4", *names, matches=6, opening=3), seed=5)
    start = games.start("Connect4")
    recorded = [start.texts(unpack(match.moves)["move"].tolist()) for match in Match.objects.order_by("number")]
    assert [match["moves"] for match in redscience.play("Connect4", names, n=6, seed=5, opening=3)] == recorded


def test_every_kind_of_agent_plays():
    for match in redscience.play("FowlPlay", [HoldAtThree, HoldAtThree], n=2, seed=1):
        position = games.start("FowlPlay")
        for move in match["moves"]:
            if position.mover is not None and len(position.moves) == 2:
                assert (move == "draw") == (position.view["k"] < 3)
            position = position.play(move)
    assert redscience.play("Connect4", [leftmost, leftmost], n=1)[0]["moves"][:7] == [*"1111112"]
    [match] = redscience.play("Connect4", [Anything(), Anything()], n=1)
    assert sorted(match["players"]) == ["Anything", "Anything (2)"]


def test_an_agent_is_new_in_each_match_and_its_exception_is_raised_as_it_is():
    made, mistake = [], KeyError("mine")

    class Counting(Anything):
        def __init__(self):
            made.append(self)
            if len(made) == 4:
                raise mistake

    with pytest.raises(KeyError) as raised:
        redscience.play("Tic-Tac-Toe", [Counting, "Random"], n=4)
    assert raised.value is mistake


def test_the_libraries_generators_are_seeded_for_agents_and_then_put_back():
    class Global(games.Agent):
        def choose(self, position, seconds):
            return random.choice([position.moves[0], str(np.random.choice(position.moves))])

    state = random.getstate(), np.random.get_state()[1].tolist()
    first = redscience.play("Connect4", [Global, "Random"], n=4, seed=1)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == state
    random.random()
    np.random.random()
    assert redscience.play("Connect4", [Global, "Random"], n=4, seed=1) == first


def answering(move):
    return type("Stubborn", (games.Agent,), {"choose": lambda *_: move})


@pytest.mark.parametrize(
    ("players", "options", "message"),
    [
        (["Random"], {}, "for 2 players, not 1"),
        ("Random", {}, "as a list"),
        (["Random", 7], {}, "7 is not a player"),
        (["Random", games.Agent], {}, "no method named choose"),
        (["Random", HoldAtThree], {}, "plays only Fowl Play"),
        (["Random", answering("9")], {}, "Stubborn played '9', which is illegal"),
        (["Random", answering(4)], {}, "Stubborn returned 4, not a move as text"),
        (["Random"] * 2, {"n": 0}, "number of matches"),
        (["Random"] * 2, {"opening": -1}, "The opening"),
        (["Random"] * 2, {"seed": -1}, "A seed"),
    ],
)
def test_a_mistake_is_named(players, options, message):
    with pytest.raises(games.Refusal, match=message):
        redscience.play("Connect4", players, **options)
