"""Two trained AIs, recorded and rated, against a loop that calls predict_proba once a turn"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from curriculum.models import Part
from curriculum.study.learning import matches_of
from games.interface import Game
from games.models import RuleSet
from games.position import Position
from players import weights
from players.ai import examples, labels
from players.ai.rows import Moves
from players.models import Player
from redscience.bench import fixtures
from redscience.bench.figures import Figure, rates

CASES = {"Tic-Tac-Toe": 10_000, "Connect4": 5_000, "5on15sq": 1_000}  # with a number of matches
PEER_MOVES = 500


def measure() -> Iterator[Figure]:
    for name, matches in CASES.items():
        game = RuleSet.named(name)
        pair = [fixtures.raised_ai(name, seed=seed) for seed in (0, 1)]
        training = weights.training(pair[0], weights.current(pair[0], game), game)
        calibrator = _calibrated(training, Part.objects.filter(lesson__ai=pair[0]).earliest("pk"))
        ours, theirs = rates(partial(_ours, name, pair, matches), partial(_theirs, game.engine, calibrator))
        yield Figure(name, ours, "moves a second", "the loop", theirs, 20)


def _calibrated(training: Any, part: Part) -> Any:
    """scikit-learn's own calibrator around the AI's estimator."""
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.frozen import FrozenEstimator

    studied = examples.joined([*examples.chunks(training.game, matches_of(part.lesson, part))])
    rows = examples.features(training.game, studied).matrix()
    every = np.arange(len(studied.moves))
    calibrator = CalibratedClassifierCV(FrozenEstimator(training.learner.estimator()), cv=[(every, every)])
    every_label = np.r_[: labels.LABEL_COUNT, studied.labels[labels.LABEL_COUNT :]]  # it refuses to fit without one
    return calibrator.fit(rows, every_label)


def _ours(game: str, pair: list[Player], matches: int) -> int:
    return fixtures.run(game, pair, matches, opening=2)["moves"]


def _theirs(game: Game, calibrator: Any) -> int:
    """Play with one call of predict_proba a turn. It has our compiled rules and features, and records nothing."""
    position = start = Position.start(game)
    for _ in range(PEER_MOVES):
        zeros = np.zeros_like(position.legal)
        candidates = Moves(np.tile(position.state, (len(zeros), 1)), position.legal, zeros)
        p = calibrator.predict_proba(examples.features(game, candidates).matrix())
        position = position.after([position.legal[np.argmax(p[:, labels.WIN] - p[:, labels.LOSE])]])
        position = start if position.over else position
    return PEER_MOVES
