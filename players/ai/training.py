"""What one AI has learned of one game, and how it learns more: a learner, its calibration, and what Faith needs."""

from functools import cached_property
from typing import Any

import numpy as np

from common.seeds import derive
from games.interface import Game
from players.ai import draws, forecasts, rows, scorer
from players.ai.algorithms import ALGORITHMS
from players.ai.examples import Examples, Features, features
from players.ai.labels import DRAW, DRAWS, LABEL_COUNT, LOSE, WIN
from players.ai.learners.interface import Arrays
from players.ai.marking import mark
from players.ai.scorer import Scorer
from players.ai.settings import Settings

LAST_SEEN_SLOTS = REVIEWED_SLOTS = 1 << 16


class Training:
    def __init__(self, game: Game, settings: Settings, saved: Arrays | None = None) -> None:
        self.game = game
        self.settings = settings
        self._saved = saved
        self.learner = ALGORITHMS[settings.algorithm](settings.parameters, rows.width(game), saved)
        self.reviewed = saved["reviewed"] if saved and "reviewed" in saved else np.zeros((0, 3), np.uint32)
        self.draws = draws.widened(saved["draws"] if saved and "draws" in saved else np.zeros(0), rows.width(game))
        self.bends = saved["bends"] if saved and "bends" in saved else np.ones(LABEL_COUNT)
        self._waiting: list[tuple[Any, np.ndarray, int]] = []  # rows, labels and a seed, not yet given to the learner
        if saved is None:
            self.calibration = np.zeros((0, 2))
            self.last_seen = np.zeros((LAST_SEEN_SLOTS, 2), np.uint32)
            self.oldest = 2**62
            self.moves_studied = 0
        else:
            self.calibration = saved["calibration"]
            self.last_seen = saved["last_seen"]
            self.oldest = int(saved["oldest"])
            self.moves_studied = int(saved["moves_studied"])

    @cached_property
    def forecasts(self) -> forecasts.Forecasts:
        return forecasts.restored(self._saved or {})

    @cached_property
    def _model(self) -> Any:
        return self.learner.forward_pass()

    def study(self, chunk: Examples, seed: int) -> bytes:
        """Predict a chunk and then learn it. Returns the marks of those predictions."""
        labelled = chunk.labelled()
        found = features(self.game, labelled)
        outputs, judged = judge(self._scorer(), found, 0)
        if len(labelled.moves):
            matrix = found.matrix()
            self._waiting.append((matrix, labelled.labels, derive(seed, "chunk", self.moves_studied)))
            self._remember(found.keys, labelled.times)
            self._learn_draws(matrix, labelled)
        if sum(len(labels) for _, labels, _ in self._waiting) >= self.learner.appetite:
            self._learn()
        self.moves_studied += len(chunk.moves)
        if self.learner.calibrated:
            self.forecasts = self.forecasts.extended(outputs, labelled.labels, self.moves_studied)
        return _marks(judged, labelled.results)

    def predict(self, chunk: Examples) -> bytes:
        """The marks of its predictions of a chunk that it does not learn."""
        labelled = chunk.labelled()
        _, judged = judge(self.scorer(), features(self.game, labelled), 0)
        return _marks(judged, labelled.results)

    def calibrate(self) -> Any:
        """Fit the calibrator afresh, if the learner has one, and return it. It takes the learner's outputs."""
        from players.ai import calibration  # loads scikit-learn, which playing does not need

        self._learn()  # whether or not it has one, so that a checkpoint changes nothing
        outputs, labels = self.forecasts
        too_few = len(self.calibration) and len(labels) < min(forecasts.ENOUGH, self.moves_studied // 4)
        if too_few or not len(labels):
            return None
        outputs = outputs.astype(np.float64)
        self.bends = calibration.fitted_bends(outputs, labels)
        calibrator = calibration.calibrator(outputs, labels, self.bends)
        self.calibration = calibration.sigmoids(calibrator)
        return calibrator

    def note_review(self, keys: np.ndarray, chances: np.ndarray) -> None:
        """Remember the chances of winning and of losing after the moves that have these keys."""
        if not len(self.reviewed):
            self.reviewed = np.zeros((REVIEWED_SLOTS, 3), np.uint32)
        slots, fingerprints = scorer.slot_and_fingerprint(self.reviewed, keys)
        self.reviewed[slots] = np.column_stack([fingerprints, chances.clip(0, 1) * scorer.CERTAIN])

    def learn_chances(self, moves: rows.Moves, chances: np.ndarray, seed: int) -> None:
        """Learn moves that were never made, under labels drawn by their chances of winning and of losing."""
        seed = derive(seed, "review", self.moves_studied)
        drawn = np.random.RandomState(seed % 2**32).random_sample(len(chances))
        labels = np.select([drawn < chances[:, 0], drawn < chances.sum(axis=1)], [WIN, LOSE], DRAW)
        self._waiting.append((features(self.game, moves).matrix(), labels, seed))

    def lend_to(self, game: Game) -> None:
        """Keep only what holds at another game: the portable features' weights, and no position ever seen."""
        self.learner.keep_first(rows.CONTEXT_FEATURES + game.portable_features, rows.width(game))
        self.draws = draws.widened(self.draws[: rows.CONTEXT_FEATURES + game.portable_features], rows.width(game))
        self.game = game
        self.last_seen = np.zeros((1, 2), np.uint32)
        self.reviewed = self.reviewed[:0]

    def try_out(self, trials: Examples, now: int) -> None:
        """Learn a debater's trial lines, in a copy that is then thrown away. Its calibration stays as it was."""
        self.learner.try_out(features(self.game, trials).matrix(), trials.labels, self.calibration)
        self.oldest = min(self.oldest, now)

    def scorer(self) -> Scorer:
        self._learn()
        return self._scorer()

    def arrays(self) -> dict[str, np.ndarray]:
        """Everything, for `saved`. The arrays are live: they change as learning goes on."""
        self._learn()
        return {
            **self.learner.state,
            **self.forecasts.saved(),
            "draws": self.draws,
            **({"reviewed": self.reviewed} if len(self.reviewed) else {}),
            "calibration": self.calibration,
            "bends": self.bends,
            "last_seen": self.last_seen,
            "oldest": np.array(self.oldest),
            "moves_studied": np.array(self.moves_studied),
        }

    def _scorer(self) -> Scorer:
        personality = map(float, (self.settings.offense, self.settings.tactical, self.settings.faith))
        memory = self.last_seen, self.reviewed, self.oldest
        return Scorer(self._model, self.calibration, self.bends, self.draws, *memory, *personality)

    def _learn_draws(self, matrix: Any, labelled: Examples) -> None:
        level = labelled.labels == DRAW
        searched = len(self.draws) or (labelled.labels != labelled.results).any()
        if searched and level.any():
            self.draws = draws.learned(self.draws, matrix[level], np.isin(labelled.results[level], DRAWS))

    def _learn(self) -> None:
        if self._waiting:
            from scipy import sparse

            matrices, labels, seeds = zip(*self._waiting, strict=True)
            rows = sparse.vstack(matrices, "csr") if len(matrices) > 1 else matrices[0]
            self.learner.learn(rows, np.concatenate(labels), seeds[0])
            self._waiting = []
            vars(self).pop("_model", None)

    def _remember(self, keys: np.ndarray, times: np.ndarray) -> None:
        """Each slot keeps the newest of the positions that fall in it."""
        slots, fingerprints = scorer.slot_and_fingerprint(self.last_seen, keys)
        order = np.argsort(times, kind="stable")
        order = order[times[order] >= self.last_seen[slots[order], 1]]
        self.last_seen[slots[order]] = np.stack([fingerprints[order], times[order]], axis=1)
        self.oldest = min(self.oldest, int(times.min()))


def _marks(judged: np.ndarray, results: np.ndarray) -> bytes:
    return mark(judged[:, :LABEL_COUNT].argmax(axis=1), judged[:, scorer.S_SCORE], results)


def judge(by: Scorer, found: Features, now: int) -> tuple[np.ndarray, np.ndarray]:
    """The learner's outputs for each row, and the AI's judgement of it."""
    outputs, judgements = (np.empty((len(found.keys), size)) for size in (LABEL_COUNT, scorer.JUDGEMENT))
    scorer.judge_rows(by, by.forward_pass(), found.entries, found.ends, found.keys, now, outputs, judgements)
    return outputs, judgements
