import collections
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.errors import Refusal
from games import registry
from games.azul import engine, notation, scoring
from games.azul.layout import DEAL, MAX_ROUNDS
from games.kernel import CHANCE, MOVER
from games.position import Position
from tests.azul.positions import census, heap, played, scores, set_up, side, turns, walk


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 2**32))
def test_all_hundred_tiles_are_always_somewhere(seed):
    for position in walk(seed):
        assert census(position.state) == [20] * 5
        assert min(scores(position)) >= 0


def test_a_game_that_stalls_ends_at_the_cap_with_all_its_tiles():
    *before, last = walk(1, lambda position: position.legal[-1])  # every move goes to the floor
    assert (last.state[engine.ROUND], last.outcomes) == (MAX_ROUNDS, ["draw", "draw"])
    assert len(before) <= last.game.max_moves
    assert census(last.state) == [20] * 5


def test_the_marker_onto_a_full_floor_costs_nothing_more_and_still_starts_the_next_round():
    position = set_up([], side(), side(floor="BBBBYYY", score=20), centre="RR", mover=1).play("C:R:F")
    assert scores(position) == [0, 6]
    assert position.state[engine.STARTER] == 1
    assert position.state[engine.LID] == heap("BBBBYYYRR")


def test_the_marker_takes_the_last_space_of_a_floor_before_the_tiles_do():
    position = set_up(["WWWW"], side(floor="BBBBYY"), centre="RR").play("C:R:F")
    assert (position.state[engine.FLOOR], position.state[engine.LID]) == (7, heap("RR"))


@pytest.mark.parametrize("starter", [0, 1])
def test_if_nobody_takes_from_the_centre_the_starter_stays(starter):
    game = registry.stock_game("Azul")
    deals = ["BBBB", "YYYY", "RRRR", "KKKK", "WWWW"]
    position = played(Position(game, engine.first_state(starter), game.first_state[:0]).after([]), *deals)
    position = played(position, "1:B:4", "2:Y:4", "3:R:5", "4:K:5", "5:W:3", *deals)
    assert position.mover == starter
    assert scores(position)[starter] == scores(position)[1 - starter] == 1  # two tiles less a floor of one; one tile


def test_the_bag_is_emptied_before_the_lid_refills_it():
    position = set_up(["W"], bag="BBBBKR", lid="YYYW").play("1:W:2").play("BBBB")
    assert position.moves == ["deal:YYRK", "deal:YRKW"]
    with pytest.raises(Refusal, match="The bag is emptied before the lid refills it, and it has 1 red tile"):
        position.play("YYYK")
    position = position.play("KRYY")
    assert (position.state[engine.BAG], position.state[engine.LID]) == (heap("YW"), 0)


def test_when_bag_and_lid_run_out_play_goes_on_with_what_there_is():
    position = set_up(["W"], bag="BBBBK", lid="Y").play("1:W:2").play("BBBB")
    assert position.moves == ["deal:YK"]
    assert position.game.move_text(position.chance_event(5)) == "deal:YK"
    position = position.play("YK")
    assert {text[:3] for text in position.moves} == {"1:B", "2:Y", "2:K"}


def test_with_no_tile_to_deal_the_game_is_over():
    position = set_up(["W"], side(score=3), bag="").play("1:W:2")
    assert position.outcomes == ["win", "lose"]


def test_deals_come_as_often_as_drawing_tiles_would_bring_them():
    position = set_up(["W"], bag="BBBBBBYYYR").play("1:W:2")
    seen = collections.Counter(position.chance_event(seed) for seed in range(3000))
    assert set(seen) == set(position.legal.tolist())
    for move, count in seen.items():
        ways = math.prod(math.comb(have, engine.held(move - DEAL, colour)) for colour, have in enumerate((6, 3, 1)))
        assert count / 3000 == pytest.approx(ways / math.comb(10, 4), abs=0.025)


def test_a_round_is_scored_from_the_top_and_told_tile_by_tile():
    before = side(rows=["BY", "", "Y"], lines=["R", "Y", "BBB", "K"], floor="KK", score=10)
    position = set_up(["Y"], before, side(floor="RRR", score=1)).play("1:Y:2")
    assert scores(position) == [10 + 3 + 2 + 5 - 2, 0]
    told = [[item[:2] for item in scoring.last_breakdown(position.state, seat).items] for seat in range(2)]
    assert told == [
        [("Row 1: 3 across", 3), ("Row 2: 2 down", 2), ("Row 3: 2 across + 3 down", 5), ("Floor: 2 spaces", -2)],
        [("Floor: 3 spaces", -4), ("A score never falls below 0", 3)],
    ]


def test_every_account_adds_up_to_the_score():
    for position in [*walk(3), *turns(4)]:
        assert [scoring.last_breakdown(position.state, seat).total for seat in range(2)] == scores(position)


def test_a_complete_row_ends_the_game_with_its_bonuses():
    position = set_up(["B"], side(rows=["YRKW", "WB", "KB", "RB", "YB"])).play("1:B:1")
    assert scores(position) == [5 + 5 + 2 + 7 + 10, 0]
    assert position.outcomes == ["win", "lose"]


@pytest.mark.parametrize(
    ("other", "outcomes"),
    [
        (side(score=7), ["win", "lose"]),
        (side(score=8), ["lose", "win"]),
        (side(rows=["BRKW"], lines=["Y"]), ["draw", "draw"]),
    ],
)
def test_a_tie_goes_to_more_complete_rows(other, outcomes):
    assert set_up(["B"], side(rows=["YRKW"]), other).play("1:B:1").outcomes == outcomes


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("1:B:1", "Line 1 is full."),
        ("1:B:2", "Row 2 of the wall already has blue, so its line cannot take that colour."),
        ("1:B:3", "Line 3 holds red, and a line holds only one colour."),
        ("1:W:4", "Factory 1 has no white tile."),
        ("2:B:4", "Factory 2 is empty."),
        ("C:B:4", "The centre is empty."),
        ("6:B:4", '"6" is not a source'),
        ("1:G:4", '"G" is not a colour'),
        ("1:B:", '"" is not a line'),
        ("1,1", "A move is SOURCE:COLOUR:LINE"),
    ],
)
def test_an_illegal_move_says_which_rule_forbids_it(text, reason):
    with pytest.raises(Refusal) as refusal:
        set_up(["BBYR"], side(rows=["", "B"], lines=["B", "", "R"])).play(text)
    assert str(refusal.value).startswith(reason)


def test_text_is_accepted_exactly_when_the_move_is_legal():
    deals = [DEAL | each for each in engine.build_tables().deals.tolist()]
    moves = [engine.move_of(source, colour, line) for source in range(6) for colour in range(5) for line in range(6)]
    for position in [*walk(7)][:-1:3]:
        accepted = []
        for move in deals if position.state[MOVER] == CHANCE else moves:
            try:
                accepted.append(position.read(f" {notation.move_text(move).lower()} "))
            except Refusal:
                continue
        assert accepted == position.legal.tolist()


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.text("12356CFBRKWdeal: ß", max_size=9) | st.text(max_size=6), st.booleans())
def test_any_text_is_a_legal_move_or_is_refused(text, dealing):
    position = Position.start(registry.stock_game("Azul")) if dealing else set_up(["BBRK", "KWWW"], centre="RB")
    try:
        assert position.read(text) in position.legal
    except Refusal as refusal:
        assert str(refusal).endswith(".")


def test_azul_has_no_rules_to_set():
    with pytest.raises(Refusal, match='"players" cannot be set'):
        registry.read_rules("azul", {"players": 3})
