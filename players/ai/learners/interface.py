"""The learner interface: all that studying, playing and exporting know of an algorithm.

Listing the algorithms must be quick, so a learner loads NumPy, scikit-learn and Numba only when it learns or plays.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

from common.lazy import np
from players.ai.labels import LABEL_COUNT
from players.ai.settings import Slider

Arrays = Mapping[str, "np.ndarray"]
_LARGEST = 1e100  # sums of larger weights could overflow


class Learner(ABC):
    """One algorithm's state at one game. Rows are sparse matrices with `width` columns."""

    label: ClassVar[str]
    sliders: ClassVar[Mapping[str, Slider]]
    version: ClassVar[int] = 2  # raise it when its learning changes: its AIs then study their lessons again
    dtype: ClassVar[str] = "<f8"  # of its arrays
    calibrated: ClassVar[bool] = True  # if not, its outputs are the logarithms of probabilities
    played: ClassVar[tuple[str, ...]] = ()  # if not all: the arrays that it plays with, and `try_out` starts from
    pace = 1.0  # a lesson may ask it to learn more gently than it can; one with a fixed rate takes no notice

    def __init__(self, parameters: Mapping[str, float], width: int, saved: Arrays | None = None) -> None:
        """With `saved`, which it may change, it goes on exactly as the saved one would."""
        self.parameters = parameters
        self.width = width
        self.state = {name: saved[name] for name in self.shapes() if name in saved} if saved else {}

    @property
    def appetite(self) -> int:
        """How many rows it would like `learn` to be given at once, if that is more than a chunk."""
        return 0

    @abstractmethod
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The arrays of `state`, which is all that is saved. It is empty until something has been learned."""

    @abstractmethod
    def learn(self, rows: Any, labels: np.ndarray, seed: int) -> None:
        """Learn a chunk."""

    @abstractmethod
    def forward_pass(self) -> Any:
        """Its compiled form, as `players.ai.scorer` describes it. It must work before anything has been learned."""

    @abstractmethod
    def keep_first(self, columns: int, width: int) -> None:
        """Forget all but the leading columns, to play a game whose rows have another width. It learns no more."""

    @abstractmethod
    def try_out(self, rows: Any, labels: np.ndarray, calibration: np.ndarray) -> None:
        """Learn a few rows so that they show beside the thousands before them, for Debating. It learns no more."""

    def is_possible(self, name: str, array: np.ndarray) -> bool:
        """Whether learning could have given this array, which comes from a file."""
        return bool((np.abs(array) < _LARGEST).all())


def partial_fit(estimator: Any, rows: Any, labels: np.ndarray) -> None:
    from sklearn import config_context

    # A label that has not come up has a prior of 0. Rows and settings are known to be sound, so no time goes on checks.
    with np.errstate(divide="ignore"), config_context(assume_finite=True, skip_parameter_validation=True):
        estimator.partial_fit(rows, labels, classes=np.arange(LABEL_COUNT))
