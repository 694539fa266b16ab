"""What the calibrator is fitted on: a learner's outputs for moves that it had not yet learned, with their labels.

Its outputs for moves that it has learned would not do. It has seen their labels, and so seems more reliable than it is.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from players.ai.labels import LABEL_COUNT

MOST = 16_000  # the moves of a match share one outcome, so it takes many to tell how often a chance comes true
ENOUGH = 2_000  # to take the place of a calibrator that was fitted on others
_STRIDE = 3  # once there are plenty, a few moves from each of many matches tell more than all the moves of a few


class Forecasts(NamedTuple):
    """The oldest comes first."""

    outputs: np.ndarray  # [move, label]
    labels: np.ndarray

    def extended(self, outputs: np.ndarray, labels: np.ndarray, moves_studied: int) -> "Forecasts":
        """Those of the first fifth of its moves are not kept: it was a much poorer learner then."""
        if moves_studied > 2 * MOST:
            outputs = outputs[::_STRIDE]
            labels = labels[::_STRIDE]
        kept = min(moves_studied - moves_studied // 5, MOST)
        return Forecasts(
            np.concatenate([self.outputs, outputs], dtype=np.float32)[-kept:],
            np.concatenate([self.labels, labels.astype(np.int8)])[-kept:],
        )

    def saved(self) -> dict[str, np.ndarray]:
        return {"forecast_outputs": self.outputs, "forecast_labels": self.labels}


def restored(arrays: Mapping[str, np.ndarray]) -> Forecasts:
    if "forecast_labels" not in arrays:
        return Forecasts(np.zeros((0, LABEL_COUNT), np.float32), np.zeros(0, np.int8))
    return Forecasts(arrays["forecast_outputs"], arrays["forecast_labels"])
