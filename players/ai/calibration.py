"""Fit a sigmoid for each label, which turns a learner's outputs into probabilities.

One slope does not suit all outputs: the highest come true for certain, as they end the match, while the lowest often
prove wrong. So an output is first bent: how far it lies below `KNEE` is multiplied by its label's bend.
"""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression

from players.ai.labels import LABEL_COUNT, LOSE, WIN
from players.ai.scorer import KNEE

CLASSES = np.arange(LABEL_COUNT)
_PADDING_WEIGHT = 1e-6
FLATTEST = 0.02  # slope. A few matches can suggest that a higher output is worse, and it would then play to lose
LEAST_BEND, MOST_BEND = 0.25, 2.0
_FEWEST_TO_BEND = 200  # outputs on each side of the knee


def fitted_bends(outputs: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """By label. Only those of a win and a loss differ from 1."""
    bends = np.ones(LABEL_COUNT)
    for label in (WIN, LOSE):
        past_knee = outputs[:, label] - KNEE
        came_true = labels == label
        is_low = past_knee < 0
        if min(is_low.sum(), (~is_low).sum()) < _FEWEST_TO_BEND or came_true.all() or not came_true.any():
            continue
        sides = np.column_stack([np.minimum(past_knee, 0), np.maximum(past_knee, 0)]) / past_knee.std()
        low_slope, high_slope = LogisticRegression().fit(sides, came_true).coef_[0]
        if high_slope > 0:
            bends[label] = np.clip(low_slope / high_slope, LEAST_BEND, MOST_BEND)
    return bends


def bent(outputs: np.ndarray, bends: np.ndarray | float) -> np.ndarray:
    return outputs + (bends - 1) * np.minimum(outputs - KNEE, 0)


def calibrator(outputs: np.ndarray, labels: np.ndarray, bends: np.ndarray | float = 1.0) -> CalibratedClassifierCV:
    # It needs every declared label, so each gets a row that weighs next to nothing.
    padded = np.concatenate([outputs, outputs[[0] * LABEL_COUNT]])
    weights = np.concatenate([np.ones(len(labels)), np.full(LABEL_COUNT, _PADDING_WEIGHT)])
    everything = np.arange(len(weights))
    unfitted = CalibratedClassifierCV(_Given(bends), method="sigmoid", cv=[(everything, everything)])
    fitted = unfitted.fit(padded, np.concatenate([labels, CLASSES]), sample_weight=weights)
    for label, sigmoid in enumerate(fitted.calibrated_classifiers_[0].calibrators):
        if sigmoid.a_ > -FLATTEST and label in (WIN, LOSE):
            sigmoid.b_ += (sigmoid.a_ + FLATTEST) * bent(outputs, bends)[:, label].mean()
            sigmoid.a_ = -FLATTEST
    return fitted


def sigmoids(fitted: CalibratedClassifierCV) -> np.ndarray:
    return np.array([(each.a_, each.b_) for each in fitted.calibrated_classifiers_[0].calibrators], np.float64)


class _Given(ClassifierMixin, BaseEstimator):
    """Hands the calibrator the forward pass's own outputs, bent.

    Given the estimator, scikit-learn 1.9 would take its margins, and 1.10 the logits of its probabilities.
    """

    def __init__(self, bends: np.ndarray | float) -> None:
        self.bends = bends

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "_Given":
        self.classes_ = CLASSES
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return bent(X, self.bends)
