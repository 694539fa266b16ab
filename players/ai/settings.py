"""What a trainer chooses for an AI: its algorithm, that algorithm's parameters and its personality."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple


class Slider(NamedTuple):
    label: str
    high: float
    default: float
    hint: str
    stops: tuple[int, ...] = ()  # for a whole number; any other slider runs from 0, in ten steps

    @property
    def low(self) -> float:
        return self.stops[0] if self.stops else 0

    @property
    def notches(self) -> list[float]:
        return sorted({*(self.stops or (round(self.high * step / 10, 6) for step in range(11))), self.default})


PERSONALITY = {
    "offense": Slider("Offense", 1.0, 0.5, "1 chases wins; 0 avoids losses."),
    "tactical": Slider("Tactical", 1.0, 0.5, "1 plays for this match; 0 plays for its rating in the long run."),
    "faith": Slider("Faith", 1.0, 0.5, "How much it trusts old lessons. At 0 it trusts none, and plays at random."),
}
LOOKAHEAD = Slider(
    "Lookahead",
    20_000,
    0,
    "How many positions it may open to choose a move. At 0 it scores each move once.",
    (0, 10, 30, 100, 300, 600, 1_000, 3_000, 6_000, 10_000, 20_000),
)
PLAY = PERSONALITY | {"lookahead": LOOKAHEAD}  # these have no part in learning


@dataclass(frozen=True)
class Settings:
    algorithm: str
    parameters: Mapping[str, float]
    offense: float
    tactical: float
    faith: float
    lookahead: int = 0

    @classmethod
    def of(cls, algorithm: str, sliders: Mapping[str, float]) -> "Settings":
        parameters = {key: value for key, value in sliders.items() if key not in PLAY}
        play: dict[str, Any] = {key: value for key, value in sliders.items() if key in PLAY}
        return cls(algorithm, parameters, **play)

    @property
    def sliders(self) -> dict[str, float]:
        return {**self.parameters, **{key: getattr(self, key) for key in PLAY}}
