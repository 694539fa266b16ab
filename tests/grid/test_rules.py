"""The grid engine, against OpenSpiel and against a plain reading of the rules."""

import json

import numpy as np
import pytest
from hypothesis import given, settings

from common.errors import Refusal
from games import registry
from games.grid import stock
from games.grid.reading import read_rules
from games.playouts import play_at_random
from games.position import Position
from games.records.replay import replay_line
from players.policies import catalogue
from players.policies.interface import RandomPolicy, Viewpoint
from players.policies.runner import MatchSetup, play
from tests.games.conformance import check_conformance
from tests.grid import mixes
from tests.grid.plain_rules import PlainGame

RESULTS = {"first": ["win", "lose"], "second": ["lose", "win"], "draw": ["draw", "draw"]}
PERFT = [  # the legal sequences of 1, 2, 3… moves, as OpenSpiel 2.0 counts them
    (stock.reversi(8, 8), [4, 12, 56, 244, 1396, 8200, 55092]),
    (stock.hex_game(7, 7), [49, 2352, 110544]),
    (stock.hex_game(11, 11), [121, 14520, 1727880]),
    (stock.hex_game(3, 3), [9, 72, 504, 3024, 15120, 54720, 146880, 207360, 120960]),
    (stock.hex_game(4, 2), [8, 56, 336, 1260, 5040, 7200, 14400, 2880]),
    (stock.breakthrough(8, 8), [22, 484, 11132, 256036]),
    (stock.breakthrough(3, 6), [7, 49, 375, 2763, 22102, 170740]),
    (stock.breakthrough(9, 10), [25, 625, 16250]),
    (stock.clobber(6, 5), [49, 2116, 80063, 2630382]),
    (stock.clobber(4, 3), [17, 204, 1671, 8974, 34450, 99140, 180230, 239040]),
]


def test_the_reference_games_replay(reference):
    lines = (reference / "grid-games.jsonl").read_text().splitlines()
    assert len(lines) == 150
    for line in lines:
        record = json.loads(line)
        expected = {"legal_counts": record["legal_counts"], "outcomes": RESULTS[record["result"]]}
        assert replay_line(line, registry.stock_game) == expected


@pytest.mark.parametrize(("record", "expected"), PERFT)
def test_perft_agrees_with_openspiel(record, expected):
    level, counts = {Position.start(mixes.game_of(record)): 1}, []
    for depth in range(len(expected), 0, -1):
        counts.append(sum(len(position.legal) * ways for position, ways in level.items()))
        level, before = {}, level
        for position, ways in before.items() if depth > 1 else ():
            for child in map(position.play, position.moves):
                level[child] = level.get(child, 0) + ways
    assert counts == expected


@settings(max_examples=120)
@given(mixes.records)
def test_a_mix_is_refused_with_a_reason_or_conforms_and_ends_by_the_rules(record):
    try:
        game = registry.build(read_rules(record))
    except Refusal as refusal:
        assert len(str(refusal).split()) >= 4 and str(refusal).endswith(".")
        return
    assert read_rules(game.rules.record()) == game.rules
    check_conformance(game, matches=2)
    plain, made, start = PlainGame(record, game.rules.step_limit), [], Position.start(game)
    for position, move in mixes.random_match(start, len(record["placed"])):
        assert (position.mover, sorted(position.moves)) == (plain.mover, plain.moves)
        plain.play(game.move_text(move))
        made.append(move)
    end = start.after(made)
    assert end.outcomes == plain.outcomes and len(made) <= game.max_moves
    assert ("draw" in game.ending(end.state, np.array(made))) == (
        plain.outcomes[0] == "draw" and record["goal"] != "most"
    )


@settings(max_examples=40)
@given(mixes.games())
def test_quick_rollouts_end_as_random_matches_do(game):
    count = 40_000 // max(game.rules.rollout_moves, 40)
    played = play(game, [RandomPolicy()] * 2, [MatchSetup((0, 1), [0, 0], i, i, 0) for i in range(count)], 0)
    moves, quick = play_at_random(game, count, seed=1)
    assert np.abs(np.bincount(played.outcomes[:, 0], minlength=3) - quick[0]).max() <= 3.5 * count**0.5
    assert abs(moves - len(played.moves)) <= 7 * np.diff(played.ends).std() * count**0.5 + 0.01 * moves


@settings(max_examples=60)
@given(mixes.games().filter(lambda game: game.rules.goal in ("connect", "reach", "line")))
def test_a_search_of_one_simulation_takes_any_chain_line_or_arrival(game):
    policy = catalogue.policy("rave", game, {"simulations": 1})
    for seed in range(3):
        *_, (position, move) = mixes.random_match(Position.start(game), seed)
        if (
            "has no move" not in game.ending((end := position.after([move])).state, np.array([move]))
            and "win" in end.outcomes
        ):
            chosen = position.after([Viewpoint(position, policy, 0, 0).decision(seed).move])
            assert chosen.outcomes == end.outcomes


def test_after_a_swap_the_second_seat_has_the_first_piece_and_the_first_moves_again():
    position = Position.start(mixes.game_of(stock.hex_game(2, 2) | {"swap": True}))
    assert "swap" not in position.moves
    position = position.play("b1").play("swap")
    assert (position.mover, position.moves) == (0, ["1,1", "1,2", "2,2"])
    assert (position.view["spaces"]["2,1"], position.view["colours"]) == ("black", ["white", "black"])
    assert position.play("a1").play("a2").outcomes == ["lose", "win"]


def test_pieces_that_can_step_back_and_forth_are_stopped_after_200_steps():
    record = {"sides": [4, 4], "placed": {"a1": "black", "d4": "white", "d3": "white"}, "action": "step"}
    record |= {"steps": ["orthogonal"], "capture": "flip"}
    for goal, outcomes in (("most", ["lose", "win"]), ("last-move", ["draw", "draw"])):
        position = Position.start(mixes.game_of(record | {"goal": goal}))
        for text in ["a1-a2", "d4-c4", "a2-a1", "c4-d4"] * 50:
            position = position.play(text)
        assert position.outcomes == outcomes
