"""What a trainer chooses for an AI: its algorithm, that algorithm's parameters and its personality."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple


class Slider(NamedTuple):
    label: str
    high: float  # every slider runs from 0, in ten steps
    default: float
    hint: str


PERSONALITY = {
    "offense": Slider("Offense", 1.0, 0.5, "1 chases wins; 0 avoids losses."),
    "tactical": Slider("Tactical", 1.0, 0.5, "1 plays for this match; 0 plays for its rating in the long run."),
    "faith": Slider("Faith", 1.0, 0.5, "How much it trusts old lessons. At 0 it trusts none, and plays at random."),
}


@dataclass(frozen=True)
class Settings:
    algorithm: str
    parameters: Mapping[str, float]
    offense: float
    tactical: float
    faith: float

    @classmethod
    def of(cls, algorithm: str, sliders: Mapping[str, float]) -> "Settings":
        parameters = {key: value for key, value in sliders.items() if key not in PERSONALITY}
        return cls(algorithm, parameters, **{key: sliders[key] for key in PERSONALITY})

    @property
    def sliders(self) -> dict[str, float]:
        return {**self.parameters, **{key: getattr(self, key) for key in PERSONALITY}}
