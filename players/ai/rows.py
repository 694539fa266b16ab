"""The rows that a classifier reads: the mover's context, then the game's own features."""

from typing import Any, NamedTuple

import numpy as np

from common.compiled import entry, kernel
from games.interface import Game
from games.kernel import MOVER, Row, apply, copy_into, move_features, turn_features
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
    """Room for one move's row, in three parts."""

    context: Row
    turn: Row
    move: Row
    work: Any
    survey_work: int  # as `Game` has them
    change_work: int


class Moves(NamedTuple):
    """Moves to study, each with the state that it was made from and its mover's context."""

    states: np.ndarray
    moves: np.ndarray
    contexts: np.ndarray


def width(game: Game) -> int:
    return CONTEXT_FEATURES + game.feature_count


def buffers_for(game: Game) -> RowBuffers:
    context, turn, move = (
        Row(np.empty(size, np.int64), np.empty(size)) for size in (CONTEXT_FEATURES, game.max_row, game.max_row)
    )
    return RowBuffers(context, turn, move, game.workspace(), game.survey_work, game.change_work)


@kernel
def context_features(context: int, row: Row) -> int:
    """Basic, Common and the Random flag write nothing, so a context that was never studied counts as that one."""
    row.indices[0], row.values[0], n = EXPLORE, EXPLORE_VALUE, 1
    for bit in range(IMPULSE_BITS):
        if context >> bit & 1:
            row.indices[n], row.values[n], n = IMPULSES + bit, CONTEXT_VALUE, n + 1
    for other in range(MAX_PLAYERS - 1):
        flag = (context >> IMPULSE_BITS + FLAG_BITS * other) % FLAG_COUNT
        if flag:
            row.indices[n], row.values[n], n = FIRST_FLAG + other * FLAG_COUNT + flag, CONTEXT_VALUE, n + 1
    return n


@kernel
def _gather(row: Row, count: int, offset: int, sums: np.ndarray, indices: np.ndarray, n: int) -> int:
    for i in range(count):
        indices[n + i] = offset + row.indices[i]
        sums[offset + row.indices[i]] += row.values[i]
    return n + count


@entry
def fill_rows(
    tables: Any, studied: Moves, buffers: RowBuffers, sums: np.ndarray, out: Row, ends: np.ndarray, keys: np.ndarray
) -> None:
    """Write a compressed sparse row for each move, and the hash of its position. `sums` starts and ends all zero."""
    for i in range(len(studied.moves)):
        state, start = studied.states[i], ends[i]
        turn = turn_features(tables, state, buffers.work, buffers.turn)
        count, adds, keys[i] = move_features(tables, state, buffers.work, studied.moves[i], buffers.move)
        known = context_features(studied.contexts[i], buffers.context)
        n = _gather(buffers.context, known, np.int64(0), sums, out.indices, start)  # type: ignore[arg-type]
        n = _gather(buffers.turn, turn if adds else 0, CONTEXT_FEATURES, sums, out.indices, n)
        n = _gather(buffers.move, count, CONTEXT_FEATURES, sums, out.indices, n)
        end = start
        for index in out.indices[start:n]:
            if sums[index] != 0:
                out.indices[end], out.values[end], sums[index] = index, sums[index], 0
                end += 1
        ends[i + 1] = end


@entry
def fill_states(tables: Any, state: np.ndarray, moves: np.ndarray, states: np.ndarray, movers: np.ndarray) -> None:
    """Play a match through from `state`, and write the state and the mover before each move."""
    for i in range(len(moves)):
        copy_into(states[i], state)
        movers[i] = state[MOVER]
        apply(tables, state, moves[i])
