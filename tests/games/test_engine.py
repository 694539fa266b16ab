import json
import random

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import games
from common.compiled import Wholes, Wholes2D, entry
from games import kernel, registry
from games.line.reading import read_rules
from games.line.stock import STOCK
from games.position import Position
from games.registry import load
from tests.games.plain_rules import PlainMatch
from tests.games.strategies import line_rules


def play_both(rules, seed):
    position, plain, draw = Position.start(load(rules)), PlainMatch(rules.record()), random.Random(seed)
    made = 0
    while legal := plain.legal():
        assert (sorted(position.moves), position.mover) == (legal, plain.mover)
        move = draw.choice(legal)
        plain.play(move)
        position, made = position.play(move), made + 1
    assert position.outcomes == plain.outcomes
    assert made <= position.game.max_moves
    return plain


@settings(max_examples=250, suppress_health_check=list(HealthCheck))
@given(line_rules(), st.integers(0, 10**6))
def test_the_engine_agrees_with_a_plain_reading_of_the_rules(rules, seed):
    play_both(rules, seed)


@pytest.mark.parametrize("name", [name for name in STOCK if name not in ("5on15sq", "Connect6-19x19")])
def test_stock_games_agree_with_the_plain_reading(name):
    for seed in range(5):
        play_both(registry.stock_game(name).rules, seed)


def test_a_match_with_moving_pieces_stops_at_the_cap():
    record = {"sides": [6, 6], "reserve": [3, 3], "line": None, "stalemate": "longest-row-wins"}
    assert len(play_both(read_rules(record | {"movement": "linear-or-knight"}), seed=1).steps) == 200


def after(name, moves):
    position = games.start(name)
    for move in moves.split():
        position = position.play(move)
    return position


@pytest.mark.parametrize(
    ("name", "moves", "outcomes"),
    [
        ("3P-Notakto", "1,1 2,2 3,3", "win win lose"),
        ("3P-Misere-Notakto", "1,1 2,2 3,3", "lose lose win"),
        ("Wild-TTT-6sq3143", "1,2=white 2,2=white 3,2=white", "win lose"),
        ("Wild-TTT-6sq3143", "1,1=white 2,1=white 4,1=white", None),  # the lock on 3,1 breaks the line
        ("9-Holes", "1,1 1,2 2,2 1,3 3,3", None),
        ("Connect6-19x19", "1,1 2,1 9,9 8,8 3,1 4,1 7,7 6,6 19,1 19,2 5,5", "lose win"),  # with the piece on 10,10
        ("3on15line", "1,1 8,1 2,1 10,1 4,1 12,1 5,1 14,1 3,1", "win lose"),  # five in a row
        ("Tapatan", "1,1 2,1 3,1 1,3 2,3 3,3 1,1>1,2 3,3>3,2 1,2>1,1 3,2>3,3 1,1>1,2", "draw draw"),
        ("3P-MostWins-3x4", "1,1 2,1 3,1 1,2 2,2 3,2 1,3 2,3 3,3 1,4 3,4 2,4", "win lose lose"),
        ("3P-LeastLoses-3x4", "1,1 2,1 3,1 1,2 2,2 3,2 1,3 2,3 3,3 1,4 3,4 2,4", "win lose lose"),
        ("3P-LeastLoses-3x4", "1,1 2,1 3,1 1,2 2,2 3,2 1,3 2,3 3,3 1,4 2,4 3,4", "draw draw draw"),
    ],
)
def test_endings_worked_by_hand(name, moves, outcomes):
    assert after(name, moves).outcomes == (outcomes and outcomes.split())


@pytest.mark.parametrize(("name", "side"), [("4on7sq", 7), ("5on15sq", 15)])
def test_a_full_board_without_a_line_is_a_draw(name, side):
    spaces = [(x, y) for x in range(side) for y in range(side)]
    by_colour = [[f"{x + 1},{y + 1}" for x, y in spaces if (x // 2 + y) % 2 == colour] for colour in (0, 1)]
    moves = [None] * len(spaces)
    moves[::2], moves[1::2] = by_colour
    assert after(name, " ".join(moves)).outcomes == ["draw", "draw"]


def test_there_are_17_stock_games_and_qubic_has_76_lines():
    assert len({registry.stock_game(name).rules for name in STOCK}) == 17
    assert len(registry.stock_game("qubic-4").tables.windows) == 76


@entry
def count_sequences(referee: kernel.Referee, states: Wholes2D, moves: Wholes2D, left: Wholes, counts: Wholes):
    depth = 0
    counts[0] = left[0] = referee.legal_moves(states[0], moves[0])
    while depth >= 0:
        if not left[depth] or depth + 1 == len(counts):
            depth -= 1
            continue
        left[depth] -= 1
        kernel.copy_into(states[depth + 1], states[depth])
        referee.apply(states[depth + 1], moves[depth, left[depth]])
        if states[depth + 1, kernel.MOVER] != kernel.OVER:
            depth += 1
            left[depth] = referee.legal_moves(states[depth], moves[depth])
            counts[depth] += left[depth]


def perft(name, depth):
    game = registry.stock_game(name)
    left, counts = np.zeros((2, depth), np.int64)
    moves = np.zeros((depth, game.max_legal), np.int64)
    count_sequences(game.referee, np.tile(game.first_state, (depth, 1)), moves, left, counts)
    return counts.tolist()


def test_move_counts_agree_with_the_reference(reference):
    expected = json.loads((reference / "perft.json").read_text())
    assert {name: perft(name, len(counts)) for name, counts in expected.items()} == expected
