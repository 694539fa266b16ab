"""What the linear learners share: a weight for each label and feature, and a bias for each label."""

from __future__ import annotations

from typing import Any, ClassVar

from common.lazy import np
from players.ai.labels import LABEL_COUNT
from players.ai.learners.interface import Learner


class Linear(Learner):
    played = ("weights", "bias")
    softmax: ClassVar[bool] = False  # whether the calibrator gets probabilities, and not margins

    def shapes(self) -> dict[str, tuple[int, ...]]:
        return {"weights": (LABEL_COUNT, self.width), "bias": (LABEL_COUNT,)}

    def learned(self, name: str) -> np.ndarray:
        return self.state[name] if self.state else np.zeros(self.shapes()[name])

    def forward_pass(self) -> Any:
        from players.ai.learners.linear_pass import LinearPass

        weights = np.ascontiguousarray(self.learned("weights").T)
        return LinearPass(weights, self.learned("bias"), self.softmax, np.empty((2, LABEL_COUNT)))

    def keep_first(self, columns: int, width: int) -> None:
        self.width = width
        self.state["weights"] = np.pad(self.state["weights"][:, :columns], ((0, 0), (0, width - columns)))
