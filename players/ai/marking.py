"""Whether predictions came true."""

import numpy as np

from players.ai.metrics import STRATEGIC, TACTICAL

# By label: the outcome that it stands for, and its sign in sScore's formula.
_OUTCOME = np.array([0, 0, 1, 1, 2, 2, 3, 4])
_SIGN = np.array([1, -1, -1, 1, 0, -1, 0, 0])
_NEAR_ZERO = 0.1


def mark(predicted: np.ndarray, s_scores: np.ndarray, actual: np.ndarray) -> bytes:
    """A mark for each prediction, as `players.ai.metrics` reads them."""
    tactical = _OUTCOME[predicted] == _OUTCOME[actual]
    sign = _SIGN[actual]
    strategic = np.where(sign == 0, np.abs(s_scores) <= _NEAR_ZERO, s_scores * sign > 0)
    return (tactical * TACTICAL + strategic * STRATEGIC).astype(np.uint8).tobytes()
