"""What a trainer chooses for a compact player, and what comes of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from common.errors import Refusal
from common.names import name_key, quoted

MIN_BYTES = 32  # with fewer, a player cannot be relied on to beat MaxScore
MAX_BYTES = 4_096


class Technique(NamedTuple):
    label: str
    hint: str
    rounds: int
    module: str  # its `fit` does a round, and returns the parameters and whatever the next round goes on from


TECHNIQUES = {
    "network": Technique("Neural network", "the strongest.", 6, "games.fowl.compact.network"),
    "tree": Technique("Decision tree", "the quickest to run.", 4, "games.fowl.compact.tree"),
}
FUNCTIONS = {"policy": "whether to draw in each state", "draws": "how many cards a turn takes"}


@dataclass(frozen=True)
class Design:
    technique: str
    function: str
    size: int  # the most bytes that it may take
    seed: int

    @property
    def rounds(self) -> int:
        return TECHNIQUES[self.technique].rounds

    def compact(self, parameters: bytes) -> "Compact":
        return Compact(self.technique, self.function, parameters)


def checked_design(technique: str, function: str, size: int, seed: int) -> Design:
    for noun, given, known in (("technique", technique, TECHNIQUES), ("function", function, FUNCTIONS)):
        if name_key(given) not in known:
            raise Refusal(f"The {noun} must be {' or '.join(known)}, not {quoted(given)}.")
    technique, function = name_key(technique), name_key(function)
    if not MIN_BYTES <= size <= MAX_BYTES:
        raise Refusal(f"A {technique} takes from {MIN_BYTES} to {MAX_BYTES:,} bytes, not {size:,}.")
    return Design(technique, function, size, seed)


@dataclass(frozen=True)
class Compact:
    """A trained player. `inference` says what its parameters mean; they are stored, so that meaning is fixed."""

    technique: str
    function: str
    parameters: bytes  # signed

    @classmethod
    def read(cls, options: Mapping[str, Any]) -> "Compact":
        return cls(options["technique"], options["function"], bytes.fromhex(options["parameters"]))

    def options(self) -> dict[str, str]:
        """The player as the options of a bot's row."""
        return {"technique": self.technique, "function": self.function, "parameters": self.parameters.hex()}

    @property
    def numbers(self) -> list[int]:
        return memoryview(self.parameters).cast("b").tolist()

    @property
    def codes(self) -> tuple[int, int]:
        """The technique and the function, for kernels."""
        return list(TECHNIQUES).index(self.technique), list(FUNCTIONS).index(self.function)
