import numpy as np
import pytest

from games.azul import engine, features
from games.features import Row
from players.ai.algorithms import checked_settings
from players.ai.labels import LABEL_COUNT
from players.ai.rows import width
from players.ai.training import Training
from players.policies.ai import AiPolicy
from players.policies.interface import Viewpoint
from tests.azul.positions import set_up, side, turns


def drawn(position, pick="", scores=None):
    return position.game.board(position.state, None, dict.fromkeys(position.legal.tolist()) | (scores or {}), pick)


def lines_of(board, seat=0):
    return [*(line for line, *_ in board.sides[seat].rows), board.sides[seat].floor]


def test_two_clicks_reach_every_legal_move_and_no_other():
    for position in turns(1)[::4]:
        halves = {pile.click.pick for source in drawn(position).sources for pile in source.piles}
        clicks = [line.click for half in halves for line in lines_of(drawn(position, half), position.mover)]
        assert sorted(click.pick for click in clicks if click.whole) == sorted(position.moves)


def test_a_selected_move_shows_where_its_tiles_land_and_what_they_will_score():
    position = set_up(["WWWW"], side(rows=["B"], lines=["", "W"], score=5), centre="WWW")
    board = drawn(position, "C:W:2")
    _, second, *_, floor = lines_of(board)
    assert [(slot.tile, slot.ghost) for slot in second.slots] == [("white", False), ("white", True)]
    assert [slot.tile for slot in floor.slots if slot.ghost] == ["marker", "white", "white"]
    assert [line.loss for line in lines_of(board)] == [4, 4, 1, 1, 1, 6]
    assert (board.sides[0].rows[1][1][0].due, board.sides[0].if_ended) == (2, 5 + 2 - 4)


def test_the_marker_shows_beyond_a_full_floor():
    position = set_up(["WWWW"], side(floor="BBBBYYY"), centre="R").play("C:R:1")
    assert [slot.tile for slot in drawn(position).sides[0].floor.slots].count("marker") == 1


def test_tiles_show_the_best_score_of_their_moves():
    position = set_up(["BBYR"])
    scores = {position.read("1:B:2"): 0.5, position.read("1:B:F"): -0.5, position.read("1:Y:1"): 0.0}
    piles = [pile for pile in drawn(position, "", scores).sources[0].piles if pile.leading]
    assert [(pile.click.score, pile.click.heat) for pile in piles] == [(0.5, 5), (0.0, 3), (None, 0)]


def test_a_move_stays_legal_in_each_variation_and_the_largest_shifts_name_their_place():
    for position in turns(2)[3::9]:
        move = position.legal[len(position.legal) // 2]
        for variation in position.game.variations(position.state, move):
            legal = np.empty(120, np.int64)
            assert not np.array_equal(variation.state, position.state)
            assert move in legal[: engine.turns(variation.state, legal)]
    weights = np.zeros((width(position.game), LABEL_COUNT))
    weights[features.PENALTY - features.FEATURES] = np.arange(LABEL_COUNT)
    position = set_up(["BBYR"])
    policy = Training(position.game, checked_settings(tactical=1, faith=1)).scorer()
    policy = AiPolicy(policy._replace(model=policy.model._replace(weights=weights)))
    shifts = Viewpoint(position, policy, 0, 0).shifts(position.read("1:B:2"))
    assert [shift.place for shift in shifts if shift.shift] == ["first player's floor"]


@pytest.mark.filterwarnings("ignore:overflow")
def test_features_are_from_the_movers_side_and_know_nothing_of_the_bag():
    def described(position):
        row = Row(np.empty(features.MAX_ROW + 1, np.int64), np.empty(features.MAX_ROW + 1))
        count, *_ = features.move_features(position.game.workspace(), position.state, position.read("1:B:2"), row)
        assert count < features.MAX_ROW
        return dict(zip(row.indices[:count].tolist(), row.values[:count].tolist(), strict=True))

    one, other = side(rows=["Y", "", "W"], lines=["", "", "RR"], score=4), side(floor="K", score=3)
    found = described(set_up(["BBYR"], one, other))
    assert found == described(set_up(["BBYR"], other, one, mover=1, bag="KKKK"))
    assert found[features.AHEAD + 1] == (4 + 3 - 2) * features.POINT
