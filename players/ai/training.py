"""What one AI has learned of one game, and how it learns more: a learner, its calibration, and what Faith needs."""

from functools import cached_property
from typing import Any

import numpy as np

from common.seeds import derive
from games.interface import Game
from players.ai import rows, sampling, scorer
from players.ai.algorithms import ALGORITHMS
from players.ai.examples import Examples, Features, features
from players.ai.labels import LABEL_COUNT
from players.ai.learners.interface import Arrays
from players.ai.marking import mark
from players.ai.settings import Settings

LAST_SEEN_SLOTS = 1 << 16


class Training:
    def __init__(self, game: Game, settings: Settings, saved: Arrays | None = None) -> None:
        self.game, self.settings, self._saved = game, settings, saved
        self.learner = ALGORITHMS[settings.algorithm](settings.parameters, rows.width(game), saved)
        if saved is None:
            self.calibration, self.last_seen = np.zeros((0, 2)), np.zeros((LAST_SEEN_SLOTS, 2), np.uint32)
            self.oldest, self.moves_studied = 2**62, 0
        else:
            self.calibration, self.last_seen = saved["calibration"], saved["last_seen"]
            self.oldest, self.moves_studied = int(saved["oldest"]), int(saved["moves_studied"])

    @cached_property
    def sample(self) -> Examples | None:
        return sampling.restore(self._saved) if self._saved else None

    def study(self, chunk: Examples, seed: int) -> bytes:
        """Predict a chunk and then learn it. Returns the marks of those predictions."""
        found = features(self.game, chunk)
        judged = judge(self.scorer(), found, 0)[1]
        self.learner.learn(found.matrix(), chunk.labels, derive(seed, "chunk", self.moves_studied))
        self._remember(found.keys, chunk.times)
        self.sample = sampling.extended(self.sample, chunk, self.moves_studied, seed)
        self.moves_studied += len(chunk.moves)
        return mark(judged[:, :LABEL_COUNT].argmax(axis=1), judged[:, scorer.S_SCORE], chunk.labels)

    def calibrate(self) -> Any:
        """Fit the calibrator afresh, and return it. It takes the learner's outputs."""
        from players.ai import calibration  # loads scikit-learn, which playing does not need

        assert self.sample is not None, "there is nothing to calibrate before the first chunk"
        outputs = judge(self.scorer(), features(self.game, self.sample), 0)[0]
        calibrator = calibration.calibrator(outputs, self.sample.labels)
        self.calibration = calibration.sigmoids(calibrator)
        return calibrator

    def repair_calibration(self) -> bool:
        """Fit the calibrator again, unless that would change no more than its rounding. Says whether it did."""
        stored = self.calibration
        self.calibrate()
        if stored.shape != self.calibration.shape or not np.allclose(stored, self.calibration, 1e-3, 1e-3):
            return True
        self.calibration = stored
        return False

    def lend_to(self, game: Game) -> None:
        """Keep only what holds at another game: the portable features' weights, and no position ever seen."""
        self.learner.keep_first(rows.CONTEXT_FEATURES + game.portable_features, rows.width(game))
        self.game, self.last_seen = game, np.zeros((1, 2), np.uint32)

    def try_out(self, trials: Examples, now: int) -> None:
        """Learn a debater's trial lines, in a copy that is then thrown away. Its calibration stays as it was."""
        self.learner.try_out(features(self.game, trials).matrix(), trials.labels, self.calibration)
        self.oldest = min(self.oldest, now)

    def scorer(self) -> scorer.Scorer:
        personality = self.settings.offense, self.settings.tactical, self.settings.faith
        model = self.learner.forward_pass()
        return scorer.Scorer(model, self.calibration, self.last_seen, self.oldest, *map(float, personality))

    def arrays(self) -> dict[str, np.ndarray]:
        """Everything, for `saved`. The arrays are live: they change as learning goes on."""
        assert self.sample is not None, "there is nothing to save before the first chunk"
        return {
            **self.learner.state,
            **sampling.save(self.sample),
            "calibration": self.calibration,
            "last_seen": self.last_seen,
            "oldest": np.array(self.oldest),
            "moves_studied": np.array(self.moves_studied),
        }

    def _remember(self, keys: np.ndarray, times: np.ndarray) -> None:
        """Each slot keeps the newest of the positions that fall in it."""
        slots, fingerprints = scorer.slot_and_fingerprint(self.last_seen, keys)
        order = np.argsort(times, kind="stable")
        order = order[times[order] >= self.last_seen[slots[order], 1]]
        self.last_seen[slots[order]] = np.stack([fingerprints[order], times[order]], axis=1)
        self.oldest = min(self.oldest, int(times.min()))


def judge(by: scorer.Scorer, found: Features, now: int) -> tuple[np.ndarray, np.ndarray]:
    """The learner's outputs for each row, and the AI's judgement of it."""
    outputs, judgements = (np.empty((len(found.keys), size)) for size in (LABEL_COUNT, scorer.JUDGEMENT))
    scorer.judge_rows(by.unshared(), found.entries, found.ends, found.keys, now, outputs, judgements)
    return outputs, judgements
