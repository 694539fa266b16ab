"""What one AI has learned of one game, and how it learns more."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from common.seeds import derive
from games.interface import Game
from players.ai import estimators, sampling, scoring
from players.ai.examples import Examples, features
from players.ai.labels import LABEL_COUNT
from players.ai.marking import mark
from players.ai.policy import Policy, classifier_policy
from players.ai.settings import Settings

LAST_SEEN_SLOTS = 1 << 16


class Learner:
    def __init__(self, game: Game, settings: Settings, saved: Mapping[str, np.ndarray] | None = None) -> None:
        self.game, self.settings = game, settings
        self.sample: Examples | None = None
        if saved is None:
            self.estimator = estimators.create(settings)
            self.calibration = Policy().calibration
            self.last_seen = np.zeros((LAST_SEEN_SLOTS, 2), np.uint32)
            self.oldest, self.moves_studied = 2**62, 0
        else:
            self.estimator = estimators.restore(settings, saved)
            self.calibration, self.last_seen = saved["calibration"], saved["last_seen"]
            self.oldest, self.moves_studied = int(saved["oldest"]), int(saved["moves_studied"])
            self.sample = sampling.restore(saved)

    def study(self, chunk: Examples, seed: int) -> bytes:
        """Predict a chunk and then learn it. Returns the marks of those predictions."""
        rows, keys = features(self.game, chunk)
        marks = self._predict(rows, chunk.labels)
        estimators.learn(self.estimator, rows, chunk.labels, derive(seed, "chunk", self.moves_studied))
        self._remember(keys, chunk.times)
        self.sample = sampling.extended(self.sample, chunk, self.moves_studied, seed)
        self.moves_studied += len(chunk.moves)
        return marks

    def calibrate(self) -> Any:
        """Fit the calibrator afresh, and return it."""
        assert self.sample is not None, "there is nothing to calibrate before the first chunk"
        calibrator = estimators.calibrate(self.estimator, features(self.game, self.sample)[0], self.sample.labels)
        self.calibration = estimators.sigmoids(calibrator)
        return calibrator

    def repair_calibration(self) -> bool:
        """Fit the calibrator again, unless that would change no more than its rounding. Says whether it did."""
        stored = self.calibration
        self.calibrate()
        if stored.shape != self.calibration.shape or not np.allclose(stored, self.calibration, 1e-3, 1e-3):
            return True
        self.calibration = stored
        return False

    def policy(self) -> Policy:
        return classifier_policy(self.arrays(), self.settings)

    def arrays(self) -> dict[str, np.ndarray]:
        """Everything, for `saved`. The arrays are live: they change as learning goes on."""
        assert self.sample is not None, "there is nothing to save before the first chunk"
        return {
            **estimators.save(self.estimator),
            **sampling.save(self.sample),
            "calibration": self.calibration,
            "last_seen": self.last_seen,
            "oldest": np.array(self.oldest),
            "moves_studied": np.array(self.moves_studied),
        }

    def _predict(self, rows: Any, actual: np.ndarray) -> bytes:
        margins = np.zeros((len(actual), LABEL_COUNT))
        if self.moves_studied:
            weights, bias = estimators.linear_part(self.estimator)
            margins += rows @ weights.T + bias
        policy = Policy(softmax=self.settings.algorithm == "naive-bayes", calibration=self.calibration)
        predicted, s_scores = np.empty(len(actual), np.int64), np.empty(len(actual))
        scoring.predict(policy, margins, predicted, s_scores)
        return mark(predicted, s_scores, actual)

    def _remember(self, keys: np.ndarray, times: np.ndarray) -> None:
        """Each slot keeps the newest of the positions that fall in it."""
        slots, fingerprints = scoring.slot_and_fingerprint(self.last_seen, keys)
        order = np.argsort(times, kind="stable")
        order = order[times[order] >= self.last_seen[slots[order], 1]]
        self.last_seen[slots[order]] = np.stack([fingerprints[order], times[order]], axis=1)
        self.oldest = min(self.oldest, int(times.min()))
