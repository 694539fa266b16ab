"""The compiled forward pass of the linear learners."""

from typing import NamedTuple

import numpy as np

from common.compiled import implement, inlined, unsigned
from games.kernel import Row, copy_into
from players.ai import scorer
from players.ai.labels import LABEL_COUNT
from players.ai.rows import CONTEXT_FEATURES


class LinearPass(NamedTuple):
    weights: np.ndarray  # [feature, label]
    bias: np.ndarray
    softmax: bool
    sums: np.ndarray  # the margins of the context, and of that with the turn's features


@inlined
def _add(weights: np.ndarray, row: Row, count: int, margins: np.ndarray) -> None:
    m0 = m1 = m2 = m3 = m4 = m5 = m6 = m7 = 0.0  # in registers; summing in `margins` is twice as slow
    for i in range(count):
        w, value = weights[unsigned(row.indices[i])], row.values[i]
        m0, m1, m2, m3 = m0 + w[0] * value, m1 + w[1] * value, m2 + w[2] * value, m3 + w[3] * value
        m4, m5, m6, m7 = m4 + w[4] * value, m5 + w[5] * value, m6 + w[6] * value, m7 + w[7] * value
    for label, margin in enumerate((m0, m1, m2, m3, m4, m5, m6, m7)):
        margins[label] += margin


def _begin_turn(model: LinearPass, context: Row, context_count: int, turn: Row, turn_count: int) -> None:
    copy_into(model.sums[0], model.bias)
    _add(model.weights, context, context_count, model.sums[0])
    copy_into(model.sums[1], model.sums[0])
    _add(model.weights[CONTEXT_FEATURES:], turn, turn_count, model.sums[1])


def _outputs(model: LinearPass, move: Row, count: int, adds: bool, out: np.ndarray) -> bool:
    for label in range(LABEL_COUNT):
        out[label] = model.sums[int(adds), label]
    _add(model.weights[CONTEXT_FEATURES:], move, count, out)
    if model.softmax:
        scorer.softmax(out)
    return model.softmax


implement(scorer.begin_turn, LinearPass, _begin_turn)
implement(scorer.outputs, LinearPass, _outputs, inline=True)
