"""The compiled forward pass of the neural network.

The first layer is added up once for a position, and for each move only over what the move changes. Hidden units come
in blocks that fit four vector registers; those that fill up the last block have no weights.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from common.compiled import implement, inlined, unsigned
from games.features import Row
from players.ai import scorer
from players.ai.labels import LABEL_COUNT
from players.ai.learners.vectors import LANES, add_scaled, load, store
from players.ai.rows import CONTEXT_FEATURES

BLOCK = 4 * LANES
_BIAS, _CONTEXT, _TURN, _MOVE, _OUT = range(5)  # the rows of `NetworkPass.sums`
_Matrix = Annotated[np.ndarray, np.float32, 2]


class NetworkPass(NamedTuple):
    first: _Matrix  # [feature, unit]
    second: _Matrix  # [unit, label], and then the labels' biases; a row is one vector
    sums: _Matrix


def network_pass(first: np.ndarray, first_bias: np.ndarray, second: np.ndarray, second_bias: np.ndarray) -> NetworkPass:
    spare = -len(first_bias) % BLOCK
    sums = np.zeros((_OUT + 1, len(first_bias) + spare), np.float32)
    sums[_BIAS, : len(first_bias)] = first_bias
    second = np.vstack([np.pad(second, ((0, spare), (0, 0))), second_bias])
    return NetworkPass(np.pad(first, ((0, 0), (0, spare))), second, sums)


@inlined
def _add(model: Any, source: int, target: int, row: Row, first_feature: int) -> None:
    """Set one row of the sums to another, plus what these features bring."""
    first = model.first
    sums = model.sums
    units = model.sums.shape[1]
    for block in range(0, units, BLOCK):
        at = source * units + block
        a = load(sums, at)
        b = load(sums, at + LANES)
        c = load(sums, at + 2 * LANES)
        d = load(sums, at + 3 * LANES)
        for i in range(len(row.indices)):
            at = (first_feature + row.indices[unsigned(i)]) * units + block
            value = np.float32(row.values[unsigned(i)])
            a = add_scaled(a, load(first, at), value)
            b = add_scaled(b, load(first, at + LANES), value)
            c = add_scaled(c, load(first, at + 2 * LANES), value)
            d = add_scaled(d, load(first, at + 3 * LANES), value)
        for i, vector in enumerate((a, b, c, d)):
            store(sums, target * units + block + i * LANES, vector)


def begin_turn(model: NetworkPass, context: Row, turn: Row) -> None:
    _add(model, _BIAS, _CONTEXT, context, 0)
    _add(model, _CONTEXT, _TURN, turn, CONTEXT_FEATURES)


def outputs(model: NetworkPass, move: Row, adds: bool, out: np.ndarray) -> bool:
    _add(model, _TURN if adds else _CONTEXT, _MOVE, move, CONTEXT_FEATURES)
    units = model.sums.shape[1]
    margins = load(model.second, units * LANES)
    for unit in range(units):
        active = max(model.sums[_MOVE, unsigned(unit)], np.float32(0))
        margins = add_scaled(margins, load(model.second, unit * LANES), active)
    store(model.sums, _OUT * units, margins)
    for label in range(LABEL_COUNT):
        out[label] = model.sums[_OUT, label]
    return False


PART = implement(scorer.ForwardPass, NetworkPass, begin_turn, outputs)
