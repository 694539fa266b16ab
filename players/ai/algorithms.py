"""The list of algorithms, and checking an AI's settings against it."""

from typing import Any

from common.errors import Refusal
from common.names import name_key, unknown
from players.ai.learners import naive_bayes, network, sgd
from players.ai.learners.interface import Learner
from players.ai.learners.linear import Linear
from players.ai.settings import PLAY, Settings, Slider

ALGORITHMS: dict[str, type[Learner]] = {  # the keys are stored
    "naive-bayes": naive_bayes.NaiveBayes,
    "perceptron": sgd.Perceptron,
    "passive-aggressive-1": sgd.PassiveAggressive1,
    "passive-aggressive-2": sgd.PassiveAggressive2,
    "linear-svm": sgd.LinearSvm,
    "logistic-regression": sgd.LogisticRegression,
    "modified-huber": sgd.ModifiedHuber,
    "neural-network": network.NeuralNetwork,
}
LINEAR = tuple(key for key, learner in ALGORITHMS.items() if issubclass(learner, Linear))  # the seven of the plan
DEFAULT_ALGORITHM = "logistic-regression"
STRONGEST: dict[str, Any] = {"algorithm": "neural-network", "lookahead": 3_000}


def all_parameters() -> dict[str, Slider]:
    """The sliders of all algorithms. Those with one key differ at most in their defaults."""
    learners = *ALGORITHMS.values(), ALGORITHMS[DEFAULT_ALGORITHM]
    return {key: slider for learner in learners for key, slider in learner.sliders.items()}


def all_sliders() -> dict[str, Slider]:
    return PLAY | all_parameters()


def checked_settings(algorithm: str = DEFAULT_ALGORITHM, **given: float) -> Settings:
    """Settings from the sliders that a trainer set; the rest take their defaults."""
    if (learner := ALGORITHMS.get(name_key(algorithm))) is None:
        raise unknown("algorithm", algorithm, ALGORITHMS)
    own = {**learner.sliders, **PLAY}
    for key, value in given.items():
        if key not in own:
            raise Refusal(f"{learner.label} has no {key} setting; it has {', '.join(learner.sliders)}.")
        if not own[key].low <= value <= own[key].high or (own[key].stops and value % 1):
            kind = "a whole number " if own[key].stops else ""
            wanted = f"{kind}from {own[key].low:g} to {own[key].high:g}"
            raise Refusal(f"{key} must be {wanted}, not {value:g}.")
    values = {key: (int if each.stops else float)(given.get(key, each.default)) for key, each in own.items()}
    return Settings.of(name_key(algorithm), values)
