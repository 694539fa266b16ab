"""Fit a sigmoid for each label, which turns a learner's outputs into probabilities."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV

from players.ai.labels import LABEL_COUNT, LOSE, WIN

CLASSES = np.arange(LABEL_COUNT)
_PADDING_WEIGHT = 1e-6
FLATTEST = 0.02  # slope. A few matches can suggest that a higher output is worse, and it would then play to lose


def calibrator(outputs: np.ndarray, labels: np.ndarray) -> CalibratedClassifierCV:
    # It needs every declared label, so each gets a row that weighs next to nothing.
    padded = np.concatenate([outputs, outputs[[0] * LABEL_COUNT]])
    weights = np.concatenate([np.ones(len(labels)), np.full(LABEL_COUNT, _PADDING_WEIGHT)])
    everything = np.arange(len(weights))
    unfitted = CalibratedClassifierCV(_Given(), method="sigmoid", cv=[(everything, everything)])
    fitted = unfitted.fit(padded, np.concatenate([labels, CLASSES]), sample_weight=weights)
    for label, sigmoid in enumerate(fitted.calibrated_classifiers_[0].calibrators):
        if sigmoid.a_ > -FLATTEST and label in (WIN, LOSE):
            sigmoid.b_ += (sigmoid.a_ + FLATTEST) * outputs[:, label].mean()
            sigmoid.a_ = -FLATTEST
    return fitted


def sigmoids(fitted: CalibratedClassifierCV) -> np.ndarray:
    return np.array([(each.a_, each.b_) for each in fitted.calibrated_classifiers_[0].calibrators], np.float64)


class _Given(ClassifierMixin, BaseEstimator):
    """Hands the calibrator the forward pass's own outputs.

    Given the estimator, scikit-learn 1.9 would take its margins, and 1.10 the logits of its probabilities.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "_Given":
        self.classes_ = CLASSES
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return X
