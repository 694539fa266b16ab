import copy
import json
import pickle
from collections import Counter

import numpy as np
import pytest

import games


def played(game, moves):
    position = games.start(game)
    for move in moves.split():
        assert position.moves  # a search reads them, and `play` then takes its quick way
        position = position.play(move)
    return position


DEAL = "deal:BBYY deal:RRKK deal:WWWW deal:BBBB deal:YRKW "


@pytest.mark.parametrize(
    ("game", "one", "other", "equal"),
    [
        ("Connect4", "1 2 3 4", "3 4 1 2", True),
        ("Connect4", "1 2", "2 1", False),
        ("FowlPlay", "", "draw wolf " * 6, True),
        ("FowlPlay", "draw chicken draw wolf draw wolf", "draw wolf draw chicken draw wolf", True),
        ("FowlPlay", "draw wolf", "draw wolf " * 3, False),
        ("Azul", DEAL + "3:W:4 1:B:2 4:B:F 2:R:3", DEAL + "4:B:F 2:R:3 3:W:4 1:B:2", True),
        ("Azul", DEAL + "3:W:F 4:B:F", DEAL + "4:B:F 3:W:F", True),
        ("Azul", DEAL + "3:W:4", DEAL + "3:W:5", False),
        ("4on7sq", "1,1", "1,1 offer-draw", False),
        # Back on the same spaces, but the next of these steps would be a repetition, and end the match.
        ("Tapatan", "1,1 2,1 3,1 1,3 2,3 3,3", "1,1 2,1 3,1 1,3 2,3 3,3 1,1>1,2 3,3>3,2 1,2>1,1 3,2>3,3", False),
    ],
)
def test_positions_are_equal_when_the_same_things_can_happen(game, one, other, equal):
    assert len({played(game, one), played(game, other)}) == (1 if equal else 2)


def test_tic_tac_toe_has_its_known_number_of_positions():
    seen = level = {games.start("Tic-Tac-Toe")}
    while level := {position.play(move) for position in level for move in position.moves}:
        seen = seen | level
    assert len(seen) == 5478
    assert games.start("Tic-Tac-Toe") != games.start({"family": "line", "rules": {"diagonals": False}})


@pytest.mark.parametrize(("game", "moves"), [("FowlPlay", "draw wolf draw"), ("Azul", "deal:BBBB " * 4)])
def test_chances_are_those_of_the_engine(game, moves):
    position, draws = played(game, moves), 20_000
    seen = Counter(position.game.move_text(position.chance_event(seed)) for seed in range(draws))
    assert seen.keys() <= position.chances.keys()
    for event, chance in position.chances.items():
        assert abs(seen[event] - draws * chance) < 5 * (draws * chance) ** 0.5 + 1


def test_chances_are_exact():
    assert played("FowlPlay", "draw").chances == pytest.approx({"wolf": 6 / 48, "chicken": 42 / 48})
    assert games.start("Azul").chances["deal:BBRW"] == pytest.approx(190 * 20 * 20 / 3_921_225)


def test_views_and_prints():
    four = played("Connect4", "4 4 5")
    assert {name: piece for name, piece in four.view["spaces"].items() if piece} == {
        "4,1": "black",
        "5,1": "black",
        "4,2": "white",
    }
    assert str(four).splitlines()[4:7] == ["2 . . . O . . .", "1 . . . X X . .", "  1 2 3 4 5 6 7"]
    fowl = played("FowlPlay", "draw chicken hold draw wolf draw chicken")
    assert fowl.view == {"i": 1, "j": 0, "k": 1, "w": 1, "c": 2, "turn": 0, "scores": [1, 0]}
    azul = played("Azul", DEAL + "1:B:2 C:Y:1").view
    assert azul["factories"] == ["", "RRKK", "WWWW", "BBBB", "YRKW"]
    assert (azul["lines"][0][1], azul["lines"][1][0], azul["floors"], azul["marker"]) == ("BB", "Y", [0, 2], 1)
    assert (azul["bag"]["B"], azul["lid"]["Y"]) == (14, 1)


def test_an_observation_is_from_the_movers_side():
    position = played("Connect4", "4 4 5")
    own, other = position.observation()[:2]
    assert (np.argwhere(own).tolist(), np.argwhere(other).tolist()) == ([[1, 3]], [[0, 3], [0, 4]])
    assert np.array_equal(position.observation(0)[0], other)


def test_rollouts_give_the_known_shares_and_repeat():
    start = games.start("Tic-Tac-Toe")
    first, second = start.rollouts(50_000, 1)
    assert first == pytest.approx({"win": 737 / 1260, "draw": 160 / 1260, "lose": 363 / 1260}, abs=0.01)
    assert second["win"] == first["lose"]
    assert start.rollouts(99, 5) == start.rollouts(99, 5) != start.rollouts(99, 6)
    with pytest.raises(games.Refusal, match="at least 1"):
        start.rollouts(0)


def test_a_position_is_copied_and_pickled_and_never_changed():
    position = played("Azul", DEAL + "1:B:2")
    position.moves.clear()
    for twin in (copy.deepcopy(position), pickle.loads(pickle.dumps(position))):
        assert (twin, twin.history) == (position, position.history)
        assert twin.moves == position.moves != []
    with pytest.raises(games.Refusal, match="A move is text"):
        games.start("Connect4").play(4)


def test_a_game_starts_from_a_record_or_a_file(tmp_path):
    record = {"family": "line", "rules": {"sides": [4, 2]}}
    (file := tmp_path / "wide.json").write_text(json.dumps(record), encoding="utf-16")
    position = games.start(record)
    assert position == games.start(file) == games.start(str(file)) == games.start(position.rules)
    assert len(position.moves) == 8
    with pytest.raises(games.Refusal, match="Cannot read"):
        games.start("missing.json")
