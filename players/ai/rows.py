"""The rows that a classifier reads: the mover's context, then the game's own features."""

from typing import NamedTuple

import numpy as np

from common.compiled import Reals, Wholes, Wholes2D, entry, kernel
from games.features import Features, Indices, Row, empty_row
from games.interface import Game
from games.kernel import MOVER, Referee, copy_into
from games.outcomes import MAX_PLAYERS
from players.ai.context import FLAG_BITS, FLAGS, IMPULSE_BITS

# The type of play is always "explore", so its feature is also the classifier's intercept.
EXPLORE = 0
IMPULSES = 1
FLAG_COUNT = len(FLAGS)
FIRST_FLAG = IMPULSES + IMPULSE_BITS
CONTEXT_FEATURES = FIRST_FLAG + (MAX_PLAYERS - 1) * FLAG_COUNT
EXPLORE_VALUE, CONTEXT_VALUE = 1 / 4, 1 / 64


class RowBuffers(NamedTuple):
    """A game's features, and room for one move's row in three pieces."""

    features: Features
    context: Row
    turn: Row
    move: Row
    survey_work: int  # as `Game` has them
    change_work: int


class Moves(NamedTuple):
    """Moves to study, each with the state that it was made from and its mover's context."""

    states: Wholes2D
    moves: Wholes
    contexts: Wholes


def width(game: Game) -> int:
    return CONTEXT_FEATURES + game.feature_count


def buffers_for(game: Game) -> RowBuffers:
    context, turn, move = map(empty_row, (CONTEXT_FEATURES, game.max_row, game.max_row))
    return RowBuffers(Features.of(game.workspace()), context, turn, move, game.survey_work, game.change_work)


@kernel
def _put(row: Row, count: int, index: int, value: float) -> int:
    row.indices[count] = index
    row.values[count] = value
    return count + 1


@kernel
def context_features(context: int, row: Row) -> int:
    """Basic, Common and the Random flag write nothing, so a context that was never studied counts as that one."""
    count = _put(row, 0, EXPLORE, EXPLORE_VALUE)
    for bit in range(IMPULSE_BITS):
        if (context >> bit) & 1:
            count = _put(row, count, IMPULSES + bit, CONTEXT_VALUE)
    for other in range(MAX_PLAYERS - 1):
        flag = (context >> (IMPULSE_BITS + FLAG_BITS * other)) % FLAG_COUNT
        if flag:
            count = _put(row, count, FIRST_FLAG + other * FLAG_COUNT + flag, CONTEXT_VALUE)
    return count


@kernel
def _gather(row: Row, count: int, offset: int, sums: np.ndarray, indices: np.ndarray, end: int) -> int:
    """Add a row's values to the sums, and list its indices from `end` on. Returns the new end."""
    for i in range(count):
        indices[end + i] = offset + row.indices[i]
        sums[offset + row.indices[i]] += row.values[i]
    return end + count


@entry
def fill_rows(studied: Moves, buffers: RowBuffers, sums: Reals, out: Row, ends: Indices, keys: Wholes) -> None:
    """Write a compressed sparse row for each move, and the hash of its position. `sums` starts and ends all zero."""
    for i in range(len(studied.moves)):
        state = studied.states[i]
        context_count = context_features(studied.contexts[i], buffers.context)
        turn_count = buffers.features.turn_features(state, buffers.turn)
        move_count, adds, keys[i] = buffers.features.move_features(state, studied.moves[i], buffers.move)
        listed = _gather(buffers.context, context_count, 0, sums, out.indices, ends[i])
        if adds:
            listed = _gather(buffers.turn, turn_count, CONTEXT_FEATURES, sums, out.indices, listed)
        listed = _gather(buffers.move, move_count, CONTEXT_FEATURES, sums, out.indices, listed)
        end = ends[i]
        for index in out.indices[ends[i] : listed]:  # each feature is kept once, unless its values have cancelled
            if sums[index] != 0:
                end = _put(out, end, index, sums[index])
                sums[index] = 0
        ends[i + 1] = end


@entry
def fill_states(referee: Referee, state: Wholes, moves: Wholes, states: Wholes2D, movers: Wholes) -> None:
    """Play a match through from `state`, and write the state and the mover before each move."""
    for i in range(len(moves)):
        copy_into(states[i], state)
        movers[i] = state[MOVER]
        referee.apply(state, moves[i])
