"""The compiled forward pass of the linear learners."""

from typing import NamedTuple

import numpy as np

from common.compiled import Reals, Reals2D, implement, inlined, unsigned
from games.features import Row
from games.kernel import copy_into
from players.ai import scorer
from players.ai.rows import CONTEXT_FEATURES


class LinearPass(NamedTuple):
    weights: Reals2D  # [feature, label]
    bias: Reals
    softmax: bool
    sums: Reals2D  # the margins of the context, and of that with the turn's features


@inlined
def _add(weights: np.ndarray, row: Row, margins: np.ndarray) -> None:
    m0 = m1 = m2 = m3 = m4 = m5 = m6 = m7 = 0.0  # in registers; summing in `margins` is twice as slow
    for i in range(len(row.indices)):
        w = weights[unsigned(row.indices[i])]
        value = row.values[i]
        m0 = m0 + w[0] * value
        m1 = m1 + w[1] * value
        m2 = m2 + w[2] * value
        m3 = m3 + w[3] * value
        m4 = m4 + w[4] * value
        m5 = m5 + w[5] * value
        m6 = m6 + w[6] * value
        m7 = m7 + w[7] * value
    for label, margin in enumerate((m0, m1, m2, m3, m4, m5, m6, m7)):
        margins[label] += margin


def begin_turn(model: LinearPass, context: Row, turn: Row) -> None:
    copy_into(model.sums[0], model.bias)
    _add(model.weights, context, model.sums[0])
    copy_into(model.sums[1], model.sums[0])
    _add(model.weights[CONTEXT_FEATURES:], turn, model.sums[1])


def outputs(model: LinearPass, move: Row, adds: bool, out: np.ndarray) -> bool:
    copy_into(out, model.sums[1 if adds else 0])
    _add(model.weights[CONTEXT_FEATURES:], move, out)
    if model.softmax:
        scorer.softmax(out)
    return model.softmax


PART = implement(scorer.ForwardPass, LinearPass, begin_turn, outputs)
