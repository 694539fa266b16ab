"""Multinomial Naive Bayes."""

from __future__ import annotations

from typing import Any

from common.lazy import np
from players.ai.labels import LABEL_COUNT
from players.ai.learners.interface import partial_fit
from players.ai.learners.linear import Linear
from players.ai.settings import Slider

_ATTRIBUTES = {
    "weights": "feature_log_prob_",
    "bias": "class_log_prior_",
    "feature_count": "feature_count_",
    "class_count": "class_count_",
}
_LESSONS_WEIGHT = 300  # in Debating, its lessons count this many times as much as the trials; counts change quickly


class NaiveBayes(Linear):
    label = "Naive Bayes"
    sliders = {"smoothing": Slider("Smoothing", 3.0, 1.0, "Higher gives rarely seen features less say.")}
    softmax = True

    def shapes(self) -> dict[str, tuple[int, ...]]:
        return super().shapes() | {"feature_count": (LABEL_COUNT, self.width), "class_count": (LABEL_COUNT,)}

    def estimator(self) -> Any:
        from sklearn.naive_bayes import MultinomialNB

        estimator = MultinomialNB(alpha=max(self.parameters["smoothing"], 1e-10), fit_prior=True)  # 0 gives NaN
        estimator.classes_ = np.arange(LABEL_COUNT)
        estimator.n_features_in_ = self.width
        vars(estimator).update({attribute: self.learned(name) for name, attribute in _ATTRIBUTES.items()})
        return estimator

    def learn(self, rows: Any, labels: np.ndarray, seed: int) -> None:
        partial_fit(estimator := self.estimator(), rows, labels)
        self.state = {name: getattr(estimator, attribute) for name, attribute in _ATTRIBUTES.items()}

    def try_out(self, rows: Any, labels: np.ndarray, calibration: np.ndarray) -> None:
        """It starts from fewer counts that give its present weights, and so have the smoothing in them already."""
        from scipy.special import log_softmax

        before, bias = self.learned("weights"), self.learned("bias")
        shares = log_softmax(before, axis=1)
        moves = np.full(LABEL_COUNT, float(_LESSONS_WEIGHT * len(labels)))
        counts = np.exp(shares) * _LESSONS_WEIGHT * rows.sum()
        self.parameters = {"smoothing": 0}
        self.state = {"weights": shares, "bias": bias, "feature_count": counts, "class_count": moves}
        self.learn(rows, labels, 0)
        self.state |= {"weights": before + self.state["weights"] - shares, "bias": bias}

    def is_possible(self, name: str, array: np.ndarray) -> bool:
        if name == "bias":  # a label that never came up has the logarithm of 0
            array = array[~np.isneginf(array)]
        if name.endswith("_count") and (array.min() < 0 or array.max() < 1e-6):
            return False
        return array.size > 0 and super().is_possible(name, array)
