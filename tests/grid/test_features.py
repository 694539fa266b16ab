"""What an AI sees of a grid game, what it says of that, and the board that people see."""

import numpy as np
import pytest
from django.template.loader import render_to_string
from hypothesis import given, settings

from games import registry
from games.grid import stock
from games.grid.features import tables as t
from games.position import Position
from players.ai import examples, rows
from tests.grid import mixes


def features(position, move):
    given = rows.Moves(position.state[None].copy(), np.array([move]), np.zeros(1, np.int64))
    row = examples.features(position.game, given).matrix()
    return {
        index - rows.CONTEXT_FEATURES: value
        for index, value in zip(row.indices.tolist(), row.data, strict=True)
        if index
    }


def before_last(record, moves):
    *earlier, last = moves.split()
    position = Position.start(mixes.game_of(record))
    for text in earlier:
        position = position.play(text)
    return position, position.read(last)


def reasons(record, moves):
    position, move = before_last(record, moves)
    return {
        each.words: [*each.spaces] for each in position.game.reasons(position.state, move, features(position, move))
    }


@pytest.mark.parametrize(
    ("record", "one", "other"),
    [
        (stock.reversi(8, 8), "d3 c3 c4", "f5 f6 e6"),
        (stock.hex_game(11, 11), "b3 f6 c9", "j9 f6 i3"),
        (stock.breakthrough(8, 8), "b2c3 g7g6 c3c4", "g2f3 b7b6 f3f4"),
        (stock.breakthrough(9, 9), "a2a3 i8h7 e2d3", "e2d3 i8h7 a2a3"),  # the same position by another way
    ],
)
def test_positions_that_are_alike_have_the_same_features(record, one, other):
    assert features(*before_last(record, one)) == features(*before_last(record, other))
    assert features(*before_last(record, one)) != features(*before_last(record, one.split()[0]))


def test_white_sees_hex_as_black_would_on_the_turned_board():
    black = features(*before_last(stock.hex_game(5, 5) | {"placed": {"b4": "white"}}, "c2"))
    assert features(*before_last(stock.hex_game(5, 5), "d2 b3")) == black


def test_a_swap_is_seen_as_the_first_move_would_be_without_the_rule():
    swap = features(*before_last(stock.hex_game(5, 5) | {"swap": True}, "c2 swap"))
    assert swap == features(*before_last(stock.hex_game(5, 5), "c2"))


@settings(max_examples=40)
@given(mixes.games())
def test_reasons_name_features_that_the_move_has_and_none_twice(game):
    names = {*map(game.rules.grid.name, range(game.rules.grid.spaces))}
    steps = [*mixes.random_match(Position.start(game), 1)]
    for position, move in steps[:2] + steps[2:][-2:]:
        own = features(position, move)
        found = [*game.reasons(position.state, move, own)]
        named = [feature for each in found for feature in each.features]
        assert (
            len(named) == len({*named}) and {each for each in own if each < t.FIRST_PATTERN} <= {*named} <= own.keys()
        )
        assert all(names.issuperset(each.spaces) and each.words[0].islower() for each in found)


def test_reasons_give_each_goals_progress_and_mark_where_it_is():
    found = reasons(stock.hex_game(3, 3), "b2 a1 c1")
    assert found["leaves black 2 spaces to win on"] == ["1,3", "2,3"]
    assert "leaves black 1 piece short of a chain" in found and "leaves white 3 pieces short of a chain" in found
    assert "wins the match" in reasons(stock.hex_game(3, 3), "b2 a1 c1 a3 b3")

    found = reasons(stock.breakthrough(4, 6), "a2a3 d5d4 a3a4")
    assert (
        found["leaves black 2 rows to go"]
        == found["leaves black 1 piece with more attackers than defenders"]
        == ["1,4"]
    )

    found = reasons(stock.reversi(4, 4), "b1 a1")
    assert found["leaves white 1 piece that cannot be flipped"] == found["puts a piece in a corner"] == ["1,1"]
    assert found["flips 1 piece"] == ["2,2"]

    found = reasons({"sides": [9, 9], "goal": "line", "line": 4}, "c8 a1 d8 a3 e8")
    assert found["leaves black 2 spaces to win on"] == ["2,8", "6,8"]
    assert "leaves white 45 moves" in reasons(stock.clobber(6, 5), "a1b1")


def drawn(position, pick):
    board = position.game.board(position.state, None, dict.fromkeys(position.legal.tolist()), pick)
    return board, render_to_string(position.game.board_template, {"board": board})


def test_the_board_shows_where_a_piece_may_go_and_what_it_would_take():
    board, page = drawn(Position.start(registry.stock_game("Reversi")), "4,3")
    assert [cell.name for cell in board.cells if cell.reachable] == ["4,3", "3,4", "6,5", "5,6"]
    assert [cell.name for cell in board.cells if cell.taken] == ["4,4"] and page.count("data-space=") == 64
    clobber = Position.start(registry.stock_game("Clobber"))
    assert [cell.pick for cell in drawn(clobber, "1,1>")[0].cells if cell.reachable] == ["1,1>2,1", "1,1>1,2"]
    assert [cell.name for cell in drawn(clobber, "1,1>1,2")[0].cells if cell.taken and cell.accepts] == ["1,2"]


def test_the_board_offers_the_swap_and_then_says_who_is_who():
    position = Position.start(mixes.game_of(stock.hex_game(4, 4) | {"swap": True})).play("b2")
    assert 'name="pick" value="swap"' in drawn(position, "")[1]
    page = drawn(position.play("swap"), "")[1]
    assert "first plays white" in page and 'value="swap"' not in page
