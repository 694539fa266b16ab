"""Records and moves as people write them, and the rules in words."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import games
from common.errors import Refusal
from games.grid import layout, stock
from games.grid.reading import DEFAULTS, read_rules
from games.models import RuleSet, save_rule_set
from redscience.preparation import add_stock

HEX, REVERSI, RACE = stock.hex_game(3, 3), stock.reversi(4, 4), stock.breakthrough(4, 6)


@pytest.mark.parametrize(
    ("record", "reason"),
    [
        ({}, "needs a goal"),
        (HEX | {"gaol": "most"}, "goal"),
        (HEX | {"sides": [3, 3, 3]}, "two numbers"),
        (HEX | {"sides": [21, 3]}, "from 1 to 20"),
        (HEX | {"sides": [1, 5]}, "two rows and two columns"),
        (HEX | {"steps": ["forward"]}, "do not step"),
        (HEX | {"capture": "cover"}, "pieces must step"),
        (HEX | {"must_capture": True}, "no way to capture"),
        (HEX | {"line": 3}, "only to the goal of making a line"),
        (HEX | {"goal": "line"}, "needs the length"),
        (HEX | {"goal": "line", "line": 4}, "does not fit"),
        (HEX | {"goal": "most"}, "Without captures"),
        (HEX | {"goal": "reach"}, "no race"),
        (HEX | {"goal": "last-move"}, "their number alone"),
        (HEX | {"locked": ["c1", "b2", "a3"]}, "Locks bar both"),
        (HEX | {"locked": ["a1"], "placed": {"1,1": "black"}}, "1,1 is locked"),
        (HEX | {"placed": {"a1": "red"}}, "black, white"),
        (HEX | {"placed": dict.fromkeys(["c1", "b2", "a3"], "white")}, "already win for white"),
        (REVERSI | {"placed": {}}, "Nobody has a first move that captures"),
        (REVERSI | {"placed": {"a1": "white", "b1": "black"}, "swap": True}, "no first move to swap"),
        (RACE | {"steps": "forward"}, "must be a list"),
        (RACE | {"steps": ["backward"]}, "must be one of forward"),
        (RACE | {"capture_steps": []}, "at least one way to step onto"),
        (RACE | {"capture": "none"}, "need captures by covering"),
        (RACE | {"placed": {"a1": "black"}}, "white needs at least one"),
        (RACE | {"placed": {"a1": "black", "d6": "white"}, "goal": "connect"}, "enough pieces"),
    ],
)
def test_a_mix_that_cannot_work_is_refused_with_the_reason(record, reason):
    with pytest.raises(Refusal, match=reason):
        read_rules(record)


_WORDS = st.sampled_from([*layout.WAYS, *layout.GOALS, *layout.CAPTURES, "step", "hexes", "a1", "2,2", "black"])
_JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 21) | _WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_WORDS, inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=150)
@given(st.sampled_from([HEX, REVERSI, RACE]), st.dictionaries(st.sampled_from([*DEFAULTS]), _JSON, max_size=2))
def test_any_record_is_read_or_refused(record, changes):
    try:
        rules = read_rules(record | changes)
    except Refusal:
        return
    assert read_rules(rules.record()) == rules


def test_the_same_game_written_another_way_has_the_same_rules():
    longhand = RACE | {"steps": [" Diagonal", "forward-diagonal", "FORWARD"], "sides": [4.0, 6]}
    assert read_rules(longhand) == read_rules(RACE | {"steps": ["forward", "diagonal"]})


@pytest.mark.parametrize("text", ["2,2>3,3", " 2, 2 > 3, 3", "b2>c3", "B2-C3", "b2c3", "b2xc3", "b2c3*"])
def test_a_step_is_read_as_players_write_it(text):
    assert games.start("Breakthrough").play(text).history == ["2,2>3,3"]


@pytest.mark.parametrize(
    ("game", "moves", "reason"),
    [
        ("Reversi", "a1", "1,1 would flip nothing"),
        ("Reversi", "d3 d3", "4,3 is taken"),
        ("Reversi", "i1", "9,1 is off the board"),
        ("Reversi", "pass", "only when they have no move"),
        ("Reversi", "d5-d3", "are placed"),
        ("Hex11", "k11 swap", "no swap rule"),
        ("Hex7", "what", "not a space"),
        ("Breakthrough", "a3", "Pieces step"),
        ("Breakthrough", "a3-a4", "no piece on 1,3"),
        ("Breakthrough", "a7-a6", "is white's"),
        ("Breakthrough", "a2-a4", "steps one space straight forward or diagonally forward"),
        ("Breakthrough", "a2a3 a7a6 a3a4 a6a5 a4a5", "captures one space diagonally forward"),
        ("Clobber", "a1b1 c2c1 b1a1", "nothing to capture on 1,1"),
    ],
)
def test_an_illegal_move_says_why(game, moves, reason):
    *before, last = moves.split()
    position = games.start(game)
    for text in before:
        position = position.play(text)
    with pytest.raises(Refusal, match=reason):
        position.play(last)


def test_the_words_give_every_part():
    words = " ".join(read_rules(RACE | {"steps": ["orthogonal"], "swap": True, "locked": ["b3"]}).words())
    parts = "along its row or column", "captures by stepping diagonally forward", "bottom row", "after 200 steps"
    assert all(part in words for part in (*parts, "may swap", "row 5 and row 6", "take no piece: 2,3"))


def test_a_users_game_keeps_its_name_and_the_stock_one_is_numbered(cast):
    RuleSet.named("Reversi").delete()
    theirs = save_rule_set("reversi", "line", {"clock": 7}, cast["creator"])
    for _ in range(2):
        add_stock()
    assert RuleSet.named("Reversi") == theirs
    assert [game.name for game in RuleSet.objects.filter(family="grid", key__startswith="rev")] == ["Reversi-2"]
