import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import games
from games.records.replay import replay_line
from games.registry import stock_game
from tests.games.test_engine import after

TAPATAN = "1,1 2,1 3,1 1,3 2,3 3,3"


@pytest.mark.parametrize(
    ("name", "before", "move", "reason"),
    [
        ("Tic-Tac-Toe", "2,2", "2,2", "2,2 is taken"),
        ("Tic-Tac-Toe", "", "4,1", "4,1 is off the board"),
        ("Tic-Tac-Toe", "", "0,1", "off the board"),
        ("Tic-Tac-Toe", "", "b2", "not a space; they run from 1,1 to 3,3"),
        ("Tic-Tac-Toe", "", "pass", "only when they have no move"),
        ("Tic-Tac-Toe", "", "1,1=white", "do not choose a colour"),
        ("Tic-Tac-Toe", "1,1 2,2", "1,1>1,2", "do not move"),
        ("Tic-Tac-Toe", "", "offer-draw", "no draw offers"),
        ("Tic-Tac-Toe", "1,1 2,1 1,2 2,2 1,3", "3,3", "already over"),
        ("4on7sq", "offer-draw", "offer-draw", "cannot be repeated"),
        ("Wild-TTT-6sq3143", "", "4,3=black", "4,3 is locked"),
        ("Wild-TTT-6sq3143", "", "1,1", "Say which colour"),
        ("Connect4", "1 1 1 1 1 1", "1", "Stack 1 is full"),
        ("Connect4", "", "8", "not a stack; they run from 1 to 7"),
        ("Qubic-4", "", "1,1", "from 1,1,1 to 4,4,4"),
        ("Tapatan", "1,1 2,2", "1,1>1,2", "only once the reserve is empty"),
        ("Tapatan", TAPATAN, "2,2", "reserve is empty"),
        ("Tapatan", TAPATAN, "2,1>2,2", "is white's"),
        ("Tapatan", TAPATAN, "2,2>1,2", "no piece on 2,2"),
        ("Tapatan", TAPATAN, "1,1>3,2", "moves one step"),
    ],
)
def test_an_illegal_move_says_why(name, before, move, reason):
    with pytest.raises(games.Refusal, match=reason):
        after(name, before).play(move)


def test_case_and_spaces_do_not_matter():
    assert "2,3=black" not in games.start("wild-ttt-6SQ3143").play(" 2, 3 = White ").moves


def test_a_draw_may_be_offered_again_in_a_later_turn():
    assert after("4on7sq", "offer-draw 1,1 offer-draw 2,2 offer-draw").mover == 0


@given(
    st.sampled_from(["Tapatan", "Connect4", "Qubic-4", "Wild-TTT-6sq3143"]),
    st.lists(st.text("0123,>= pasblck-٣²", max_size=8) | st.text(), max_size=4),
)
def test_any_moves_give_a_verdict_or_an_error(name, moves):
    verdict = replay_line(json.dumps({"game": name, "moves": moves}), stock_game)
    assert "error" in verdict or len(verdict["legal_counts"]) == len(moves)


@pytest.mark.parametrize("line", ["{", "[]", "[" * 10**5, '{"game": 3}', '{"game": "Achi", "moves": "1,1"}'])
def test_a_malformed_line_is_an_error(line):
    assert list(replay_line(line, stock_game)) == ["error"]
