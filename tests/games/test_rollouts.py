"""The quick ways to the end of a line game, held to the plain ones."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.compiled import pinned, unpinned
from games import line, registry
from games.line.reading import read_rules
from games.playouts import play_at_random
from games.position import Position
from tests.games.strategies import line_rules

NO_SPARE_BITS = [
    {"sides": [8, 8], "line": 5, "locked": ["1,1"], "colours": "chosen", "reserve": [3, 64, 9]},
    {"sides": [8, 8], "line": None, "players": 4, "stalemate": "longest-row-wins"},
    {"sides": [8, 8], "line": 4, "reserve": [7, 4], "movement": "linear-or-knight"},
    {"sides": [4, 4, 4], "line": 4, "board": "stacks", "reserve": [9, 9], "movement": "adjacent", "locked": ["2,2,2"]},
    {"sides": [4, 4, 4], "line": 4, "players": 3, "pieces_a_turn": 2, "stalemate": "shortest-row-loses"},
]


def check_bitboards(rules, moves=()):
    game = registry.load(rules)
    plain, position = registry.build(rules), Position.start(game)
    plain.tables = pinned(unpinned(game.tables)._replace(step_masks=0))
    for number in moves:
        position = position if position.over else position.after([position.legal[number % len(position.legal)]])
    assert game.tables.step_masks
    assert play_at_random(game, 100, 1, position.state) == play_at_random(plain, 100, 1, position.state)


@settings(max_examples=150)
@given(line_rules(), st.lists(st.integers(0, 99), max_size=12))
def test_bitboards_change_no_random_match(rules, moves):
    check_bitboards(rules, moves)


@pytest.mark.parametrize("record", [*NO_SPARE_BITS, line.STOCK["Qubic-4"]])
def test_bitboards_serve_a_board_that_uses_every_bit(record):
    check_bitboards(read_rules(record))


def test_a_seed_gives_the_matches_that_it_always_has():
    played = {name: play_at_random(registry.stock_game(name), 2000, 1)[0] for name in ("Connect4", "Achi", "5on15sq")}
    assert played == {"Connect4": 42914, "Achi": 17003, "5on15sq": 217855}
