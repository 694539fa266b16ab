"""The seven algorithms as scikit-learn estimators, and their state as plain arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import SGDClassifier
from sklearn.naive_bayes import MultinomialNB

from players.ai.labels import LABEL_COUNT
from players.ai.settings import Settings

CLASSES = np.arange(LABEL_COUNT)
_LOSSES = {
    "perceptron": "perceptron",
    "linear-svm": "hinge",
    "logistic-regression": "log_loss",
    "modified-huber": "modified_huber",
}
_PASSIVE_AGGRESSIVE = {"passive-aggressive-1": "pa1", "passive-aggressive-2": "pa2"}
_PADDING_WEIGHT = 1e-6


def create(settings: Settings) -> Any:
    given = settings.parameters
    if settings.algorithm == "naive-bayes":
        return MultinomialNB(alpha=max(given["smoothing"], 1e-10), fit_prior=True)  # 0 gives NaN
    # With a constant rate of 1 the last weights are mostly noise; their average is not. An averaged intercept does not
    # resume from saved arrays, so a constant feature stands in for it.
    shared = {"average": True, "fit_intercept": False}
    if settings.algorithm in _PASSIVE_AGGRESSIVE:
        rate = _PASSIVE_AGGRESSIVE[settings.algorithm]
        return SGDClassifier("hinge", penalty=None, learning_rate=rate, eta0=max(given["c"], 1e-9), **shared)
    loss = _LOSSES[settings.algorithm]
    return SGDClassifier(loss, penalty="elasticnet", learning_rate="constant", eta0=1.0, **given, **shared)


def learn(estimator: Any, rows: sparse.csr_matrix, labels: np.ndarray, seed: int) -> None:
    if isinstance(estimator, SGDClassifier):
        estimator.random_state = seed % 2**32
    # A label that has not come up has a prior of 0. Rows and settings are known to be sound, so no time goes on checks.
    with np.errstate(divide="ignore"), config_context(assume_finite=True, skip_parameter_validation=True):
        estimator.partial_fit(rows, labels, classes=CLASSES)


def linear_part(estimator: Any) -> tuple[np.ndarray, np.ndarray]:
    """Weights by label and feature, and a bias by label."""
    if isinstance(estimator, MultinomialNB):
        return estimator.feature_log_prob_, estimator.class_log_prior_
    return estimator.coef_, np.zeros(LABEL_COUNT)


def calibrate(estimator: Any, rows: sparse.csr_matrix, labels: np.ndarray) -> CalibratedClassifierCV:
    # The calibrator needs every declared label, so each gets a row that weighs next to nothing.
    padded = sparse.vstack([rows, rows[[0] * LABEL_COUNT]], format="csr")
    weights = np.concatenate([np.ones(len(labels)), np.full(LABEL_COUNT, _PADDING_WEIGHT)])
    everything = np.arange(len(weights))
    calibrator = CalibratedClassifierCV(_Scores(estimator), method="sigmoid", cv=[(everything, everything)])
    return calibrator.fit(padded, np.concatenate([labels, CLASSES]), sample_weight=weights)


def sigmoids(calibrator: CalibratedClassifierCV) -> np.ndarray:
    return np.array([(each.a_, each.b_) for each in calibrator.calibrated_classifiers_[0].calibrators], np.float64)


def save(estimator: Any) -> dict[str, np.ndarray]:
    weights, bias = linear_part(estimator)
    if isinstance(estimator, MultinomialNB):
        progress = {"feature_count": estimator.feature_count_, "class_count": estimator.class_count_}
    else:
        progress = {"last_weights": estimator._standard_coef, "steps": np.array(estimator.t_)}
    return {"weights": weights, "bias": bias, **progress}


def restore(settings: Settings, arrays: Mapping[str, np.ndarray]) -> Any:
    """An estimator that goes on exactly as the saved one would."""
    estimator, weights = create(settings), arrays["weights"]
    estimator.classes_, estimator.n_features_in_ = CLASSES, weights.shape[1]
    if isinstance(estimator, MultinomialNB):
        estimator.feature_log_prob_, estimator.class_log_prior_ = weights, arrays["bias"]
        estimator.feature_count_, estimator.class_count_ = arrays["feature_count"], arrays["class_count"]
    else:
        estimator.coef_ = estimator._average_coef = weights
        estimator._standard_coef, estimator.t_ = arrays["last_weights"], float(arrays["steps"])
        estimator.intercept_ = estimator._average_intercept = np.zeros(LABEL_COUNT)
        estimator._standard_intercept = np.zeros(LABEL_COUNT)
    return estimator


class _Scores(ClassifierMixin, BaseEstimator):
    """Gives the calibrator just what the compiled forward pass gives its sigmoids.

    Left to choose, scikit-learn 1.9 takes an estimator's margins, and 1.10 the logits of its probabilities.
    """

    classes_ = CLASSES

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def __sklearn_clone__(self) -> "_Scores":
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> "_Scores":
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        naive = isinstance(self.estimator, MultinomialNB)
        return self.estimator.predict_proba(X) if naive else self.estimator.decision_function(X)
