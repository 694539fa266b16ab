"""What a trainer chooses for an AI: its algorithm, that algorithm's parameters and its personality."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from common.errors import Refusal
from common.names import name_key, unknown


class Slider(NamedTuple):
    label: str
    high: float  # every slider runs from 0, in ten steps
    default: float
    hint: str


class Algorithm(NamedTuple):
    label: str
    parameters: tuple[str, ...]
    defaults: Mapping[str, float] = {}  # where they differ from the slider's


PERSONALITY = {
    "offense": Slider("Offense", 1.0, 0.5, "1 chases wins; 0 avoids losses."),
    "tactical": Slider("Tactical", 1.0, 0.5, "1 plays for this match; 0 plays for its rating in the long run."),
    "faith": Slider("Faith", 1.0, 0.5, "How much it trusts old lessons. At 0 it trusts none, and plays at random."),
}
PARAMETERS = {
    "smoothing": Slider("Smoothing", 3.0, 1.0, "Higher gives rarely seen features less say."),
    "alpha": Slider("Alpha", 0.0003, 0.0001, "Higher keeps the weights small, so it learns simpler habits."),
    "l1_ratio": Slider(
        "L1", 1.0, 0.15, "Alpha pulls each weight to 0: at 1, all by one amount; at 0, each by its size."
    ),
    "c": Slider("C", 3.0, 1.0, "Higher lets one surprising move change its mind more."),
    "epsilon": Slider("Epsilon", 0.3, 0.1, "Passed to scikit-learn, where it has no effect on this loss."),
}
SLIDERS = PERSONALITY | PARAMETERS
ALGORITHMS = {
    "naive-bayes": Algorithm("Naive Bayes", ("smoothing",)),
    "perceptron": Algorithm("Perceptron", ("alpha", "l1_ratio"), {"alpha": 0.0}),
    "passive-aggressive-1": Algorithm("Passive Aggressive I", ("c",)),
    "passive-aggressive-2": Algorithm("Passive Aggressive II", ("c",)),
    "linear-svm": Algorithm("Linear SVM", ("alpha", "l1_ratio")),
    "logistic-regression": Algorithm("Logistic Regression", ("alpha", "l1_ratio")),
    "modified-huber": Algorithm("Modified Huber SGD", ("alpha", "l1_ratio", "epsilon")),
}
DEFAULT_ALGORITHM = "logistic-regression"


@dataclass(frozen=True)
class Settings:
    algorithm: str
    parameters: Mapping[str, float]
    offense: float
    tactical: float
    faith: float

    @property
    def sliders(self) -> dict[str, float]:
        return {**self.parameters, "offense": self.offense, "tactical": self.tactical, "faith": self.faith}


def checked_settings(algorithm: str = DEFAULT_ALGORITHM, **given: float) -> Settings:
    """Settings from the sliders that a trainer set; the rest take their defaults."""
    if name_key(algorithm) not in ALGORITHMS:
        raise unknown("algorithm", algorithm, ALGORITHMS)
    algorithm = name_key(algorithm)
    chosen = ALGORITHMS[algorithm]
    values = {key: chosen.defaults.get(key, SLIDERS[key].default) for key in (*chosen.parameters, *PERSONALITY)}
    for key, value in given.items():
        if key not in values:
            raise Refusal(f"{chosen.label} has no {key} setting; it has {', '.join(chosen.parameters)}.")
        if not 0 <= value <= SLIDERS[key].high:
            raise Refusal(f"{key} must be from 0 to {SLIDERS[key].high:g}, not {value:g}.")
        values[key] = float(value)
    personality = {key: values.pop(key) for key in PERSONALITY}
    return Settings(algorithm, values, **personality)
