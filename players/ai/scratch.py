"""A scratch copy of an AI that learns from a few trial lines, and is then thrown away.

An AI's weights sum up thousands of moves, so a dozen more would change nothing that a person could see. The copy starts
from the same weights but as if they rested on far fewer moves.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse, special

from games.interface import Game
from players.ai import estimators, rows
from players.ai.examples import Examples, features
from players.ai.labels import LABEL_COUNT
from players.ai.policy import CLASSIFIER, Policy
from players.ai.settings import Settings

MOVES_A_LINE = 40
# How many times as much the AI's lessons count as the trials do. Counting is the quicker way to change a mind.
AVERAGED_WEIGHT, COUNTED_WEIGHT = 1, 300
FLATTEST = 0.02


def taught(policy: Policy, settings: Settings, game: Game, trials: Examples, now: int) -> Policy:
    """The policy after one `partial_fit`. Its calibration stays as it was."""
    naive = settings.algorithm == "naive-bayes"
    if policy.kind != CLASSIFIER:
        personality = {"offense": settings.offense, "tactical": settings.tactical, "faith": settings.faith}
        blank = Policy(CLASSIFIER, np.zeros((rows.width(game), LABEL_COUNT)), softmax=naive, oldest=now)
        policy = blank._replace(**personality)  # type: ignore[arg-type]
    table, before = features(game, trials)[0], np.array(policy.weights.T, order="C")
    if naive:
        change = _recounted(settings, before, table, trials.labels)
    else:
        # Raw margins are far surer than the calibrated ones, and a classifier that is sure and right learns nothing.
        slopes = np.clip(-policy.calibration[:, :1], FLATTEST, 1) if len(policy.calibration) else 1
        change = _descended(settings, before * slopes, table, trials.labels) / slopes
    return policy._replace(weights=np.ascontiguousarray((before + change).T))


def _descended(settings: Settings, before: np.ndarray, table: sparse.csr_matrix, labels: np.ndarray) -> np.ndarray:
    steps = np.array(AVERAGED_WEIGHT * len(labels))
    estimator = estimators.restore(settings, {"weights": before.copy(), "last_weights": before.copy(), "steps": steps})
    estimators.learn(estimator, table, labels, seed=0)
    return estimators.linear_part(estimator)[0] - before


def _recounted(settings: Settings, before: np.ndarray, table: sparse.csr_matrix, labels: np.ndarray) -> np.ndarray:
    """Naive Bayes keeps counts. Those that give its present weights have the smoothing in them already."""
    shares, moves = special.log_softmax(before, axis=1), np.full(LABEL_COUNT, float(COUNTED_WEIGHT * len(labels)))
    counts = np.exp(shares) * COUNTED_WEIGHT * table.sum()
    arrays = {"weights": shares, "bias": np.zeros(LABEL_COUNT), "feature_count": counts, "class_count": moves}
    estimator = estimators.restore(replace(settings, parameters={"smoothing": 0}), arrays)
    estimators.learn(estimator, table, labels, seed=0)
    return estimators.linear_part(estimator)[0] - shares
