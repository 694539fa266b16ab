"""The list of algorithms, and checking an AI's settings against it."""

from common.errors import Refusal
from common.names import name_key, unknown
from players.ai.learners import naive_bayes, sgd
from players.ai.learners.interface import Learner
from players.ai.settings import PERSONALITY, Settings, Slider

ALGORITHMS: dict[str, type[Learner]] = {  # the keys are stored
    "naive-bayes": naive_bayes.NaiveBayes,
    "perceptron": sgd.Perceptron,
    "passive-aggressive-1": sgd.PassiveAggressive1,
    "passive-aggressive-2": sgd.PassiveAggressive2,
    "linear-svm": sgd.LinearSvm,
    "logistic-regression": sgd.LogisticRegression,
    "modified-huber": sgd.ModifiedHuber,
}
DEFAULT_ALGORITHM = "logistic-regression"


def all_parameters() -> dict[str, Slider]:
    """The sliders of all algorithms. Those with one key differ at most in their defaults."""
    return {key: slider for learner in ALGORITHMS.values() for key, slider in learner.sliders.items()}


def all_sliders() -> dict[str, Slider]:
    return PERSONALITY | all_parameters()


def checked_settings(algorithm: str = DEFAULT_ALGORITHM, **given: float) -> Settings:
    """Settings from the sliders that a trainer set; the rest take their defaults."""
    if (learner := ALGORITHMS.get(name_key(algorithm))) is None:
        raise unknown("algorithm", algorithm, ALGORITHMS)
    own = {**learner.sliders, **PERSONALITY}
    for key, value in given.items():
        if key not in own:
            raise Refusal(f"{learner.label} has no {key} setting; it has {', '.join(learner.sliders)}.")
        if not 0 <= value <= own[key].high:
            raise Refusal(f"{key} must be from 0 to {own[key].high:g}, not {value:g}.")
    return Settings.of(name_key(algorithm), {key: float(given.get(key, each.default)) for key, each in own.items()})
