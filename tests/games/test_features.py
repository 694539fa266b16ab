import random

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from common.compiled import Wholes, entry
from games import kernel
from games.line.engine import LEFT
from games.line.layout import MAX_SPACES, STEP
from games.position import Position
from games.registry import load
from players.ai import examples, rows
from tests.games.strategies import line_rules
from tests.games.test_engine import after


@entry
def survey(buffers: rows.RowBuffers, state: Wholes):
    return buffers.features.turn_features(state, buffers.turn)


def row_of(position, move):
    one = examples.Examples(position.state[None], np.array([move]), *np.zeros((4, 1), np.int64))
    found = examples.features(position.game, one)
    matrix, keys = found.matrix(), found.keys
    return matrix.toarray()[0, rows.CONTEXT_FEATURES :], keys[0]


@settings(max_examples=80, suppress_health_check=list(HealthCheck))
@given(line_rules().filter(lambda rules: not rules.counts_rows), st.integers(0, 10**6))
def test_scoring_a_placement_by_its_changes_equals_surveying_the_board_afresh(rules, seed):
    game, draw = load(rules), random.Random(seed)
    position, buffers = Position.start(game), rows.buffers_for(game)
    while (move := draw.choice(position.legal)) < STEP * MAX_SPACES and not position.after([move]).over:
        state = position.after([move]).state.copy()
        state[[kernel.MOVER, LEFT]] = position.state[[kernel.MOVER, LEFT]]
        count = survey(buffers, state)
        before_hash = game.tables.position_features
        fresh = np.bincount(buffers.turn.indices[:count], buffers.turn.values[:count], before_hash)[:before_hash]
        assert np.array_equal(row_of(position, move)[0][:before_hash], fresh)
        position = position.after([move])


def described(name, moves):
    *before, last = moves.split()
    position = after(name, " ".join(before))
    row, key = row_of(position, position.read(last))
    return row.tolist(), key


def test_symmetric_positions_look_the_same():
    assert described("3on5sq", "1,2 3,3 2,2") == described("3on5sq", "4,5 3,3 4,4")
    assert described("Connect4", "1 2 2") == described("Connect4", "7 6 6")
    assert described("Qubic-4", "1,2,3 1,1,1") == described("Qubic-4", "3,1,2 1,1,1")


def test_other_positions_do_not():
    assert described("3on5sq", "1,2 3,3 2,2")[0] != described("3on5sq", "1,2 3,3 2,1")[0]
    assert described("Wild-TTT-6sq3143", "1,1=black")[1] != described("Wild-TTT-6sq3143", "6,6=black")[1]
