"""Telling a drawn position from one that is only level.

In coaching with search, a move is labelled `draw` whenever its target is near 0: see `players.ai.targets`. That teaches
the expected result with little noise, but most such matches are decided in the end. So a second classifier learns, from
the moves that have this label, how often the match was really drawn. The scorer shares the rest between win and lose.

Its weights are one for each feature, and none for an AI that has never been coached with search.
"""

import math
from typing import Any

import numpy as np

from players.ai.rows import EXPLORE, EXPLORE_VALUE

RATE = 0.002  # all of a match's moves have one label, so at a higher rate the last few matches would count for too much
_IMAGINED = 10  # moves of each kind, or about half a match: the first few matches may well have no draw among them


def for_share(drawn: float, level: float) -> np.ndarray:
    """Weights that know only that so many of so many level moves were in drawn matches. Missing weights count as 0."""
    weights = np.zeros(EXPLORE + 1)
    weights[EXPLORE] = math.log((drawn + _IMAGINED) / (level - drawn + _IMAGINED)) / EXPLORE_VALUE
    return weights


def widened(weights: np.ndarray, width: int) -> np.ndarray:
    return np.pad(weights, (0, width - len(weights))) if len(weights) else weights


def learned(weights: np.ndarray, rows: Any, drawn: np.ndarray) -> np.ndarray:
    """The weights after these rows, each of a move that is labelled `draw`."""
    from sklearn import config_context
    from sklearn.linear_model import SGDClassifier

    if not len(weights):
        weights = widened(for_share(drawn.sum(), len(drawn)), rows.shape[1])
    estimator = SGDClassifier(
        "log_loss", penalty=None, fit_intercept=False, learning_rate="constant", eta0=RATE, shuffle=False
    )
    estimator.classes_ = np.array([False, True])
    estimator.n_features_in_ = len(weights)
    estimator.coef_ = weights[None].copy()
    estimator.intercept_ = np.zeros(1)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        return estimator.partial_fit(rows, drawn).coef_[0]
