"""The six learners that are scikit-learn's `SGDClassifier`, each with its own loss or rate."""

from __future__ import annotations

from typing import Any, ClassVar

from common.lazy import np
from players.ai.labels import LABEL_COUNT
from players.ai.learners.interface import partial_fit
from players.ai.learners.linear import Linear
from players.ai.settings import Slider

_ALPHA = Slider("Alpha", 0.0003, 0.0001, "Higher keeps the weights small, so it learns simpler habits.")
_L1 = Slider("L1", 1.0, 0.15, "Alpha pulls each weight to 0: at 1, all by one amount; at 0, each by its size.")
_EPSILON = Slider("Epsilon", 0.3, 0.1, "Passed to scikit-learn, where it has no effect on this loss.")
_FLATTEST = 0.02


class Sgd(Linear):
    loss: ClassVar[str] = "hinge"
    sliders = {"alpha": _ALPHA, "l1_ratio": _L1}

    def shapes(self) -> dict[str, tuple[int, ...]]:
        return super().shapes() | {"last_weights": (LABEL_COUNT, self.width), "steps": ()}

    def options(self) -> dict[str, Any]:
        return {"penalty": "elasticnet", "learning_rate": "constant", "eta0": 1.0, **self.parameters}

    def estimator(self) -> Any:
        from sklearn.linear_model import SGDClassifier

        # With a constant rate of 1 the last weights are mostly noise; their average is not. An averaged intercept does
        # not resume from saved arrays, so a constant feature stands in for it.
        estimator = SGDClassifier(self.loss, average=True, fit_intercept=False, **self.options())
        if self.state:
            estimator.classes_ = np.arange(LABEL_COUNT)
            estimator.n_features_in_ = self.width
            estimator.coef_ = estimator._average_coef = self.state["weights"]
            estimator._standard_coef = self.state["last_weights"]
            estimator.t_ = float(self.state["steps"])
            estimator.intercept_ = estimator._average_intercept = np.zeros(LABEL_COUNT)
            estimator._standard_intercept = np.zeros(LABEL_COUNT)
        return estimator

    def learn(self, rows: Any, labels: np.ndarray, seed: int) -> None:
        estimator = self.estimator()
        estimator.random_state = seed % 2**32
        partial_fit(estimator, rows, labels)
        progress = {"last_weights": estimator._standard_coef, "steps": np.array(estimator.t_)}
        self.state = {"weights": estimator.coef_, "bias": np.zeros(LABEL_COUNT), **progress}

    def try_out(self, rows: Any, labels: np.ndarray, calibration: np.ndarray) -> None:
        """It starts from its weights as if they averaged no more moves than these."""
        # Raw margins are far surer than the calibrated ones, and a classifier that is sure and right learns nothing.
        slopes = np.clip(-calibration[:, :1], _FLATTEST, 1) if len(calibration) else 1
        flattened = self.learned("weights") * slopes
        self.state = {"weights": flattened, "last_weights": flattened.copy(), "steps": np.array(len(labels))}
        self.learn(rows, labels, 0)
        self.state["weights"] = self.state["weights"] / slopes

    def is_possible(self, name: str, array: np.ndarray) -> bool:
        return super().is_possible(name, array) and not (name == "steps" and array < 1e-6)


class Perceptron(Sgd):
    label = "Perceptron"
    loss = "perceptron"
    sliders = {"alpha": _ALPHA._replace(default=0.0), "l1_ratio": _L1}


class PassiveAggressive1(Sgd):
    label = "Passive Aggressive I"
    rate = "pa1"
    sliders = {"c": Slider("C", 3.0, 1.0, "Higher lets one surprising move change its mind more.")}

    def options(self) -> dict[str, Any]:
        return {"penalty": None, "learning_rate": self.rate, "eta0": max(self.parameters["c"], 1e-9)}


class PassiveAggressive2(PassiveAggressive1):
    label = "Passive Aggressive II"
    rate = "pa2"


class LinearSvm(Sgd):
    label = "Linear SVM"


class LogisticRegression(Sgd):
    label = "Logistic Regression"
    loss = "log_loss"


class ModifiedHuber(Sgd):
    label = "Modified Huber SGD"
    loss = "modified_huber"
    sliders = {"alpha": _ALPHA, "l1_ratio": _L1, "epsilon": _EPSILON}
