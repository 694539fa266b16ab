"""A bot as the kernels see it (see common.compiled)."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from games.minds import Mind
from players.ai.labels import LABEL_COUNT
from players.ai.settings import Settings

# Random is indifferent, and so is an AI that knows nothing of the game. The last two kinds have a `Policy.mind`: MCTS,
# and a family's own bots.
INDIFFERENT, CLASSIFIER, SEARCH, OWN = range(4)
SECONDS_A_DAY = 86_400


class Policy(NamedTuple):
    kind: int = INDIFFERENT
    weights: np.ndarray = np.zeros((0, LABEL_COUNT))  # [feature, label]
    bias: np.ndarray = np.zeros(LABEL_COUNT)
    softmax: bool = False  # Naive Bayes hands the calibrator probabilities; the others hand it margins
    calibration: np.ndarray = np.zeros((0, 2))  # [label]: a sigmoid's slope and offset; empty before there is one
    last_seen: np.ndarray = np.zeros((1, 2), np.uint32)  # [slot]: a position's fingerprint and time; see `scoring`
    oldest: int = 0  # the time of the oldest studied match; times are Unix seconds
    offense: float = 0.0
    tactical: float = 0.0
    faith: float = 0.0
    mind: Mind = Mind()

    @property
    def thinks(self) -> bool:
        """Whether it is a built-in bot with an opinion. It then scores the expected result, from -1 to 1."""
        return self.kind >= SEARCH


def classifier_policy(arrays: Mapping[str, np.ndarray], settings: Settings) -> Policy:
    """The policy of an AI, from what `Learner.arrays` saved."""
    return Policy(
        kind=CLASSIFIER,
        weights=np.ascontiguousarray(arrays["weights"].T),
        bias=arrays["bias"],
        softmax=settings.algorithm == "naive-bayes",
        calibration=arrays["calibration"],
        last_seen=arrays["last_seen"],
        oldest=int(arrays["oldest"]),
        offense=settings.offense,
        tactical=settings.tactical,
        faith=settings.faith,
    )


def borrowed(policy: Policy, portable: int, feature_count: int) -> Policy:
    """A policy for a game that the AI never studied: the first `portable` weights, and no position ever seen."""
    weights = np.zeros((feature_count, LABEL_COUNT))
    weights[:portable] = policy.weights[:portable]
    return policy._replace(weights=weights, last_seen=Policy().last_seen)
