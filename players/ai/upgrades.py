"""Bringing weights that an earlier release stored up to date. Migrations and the import of old exports call these."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from games.interface import Game
from players.ai import calibration, draws, examples, labels, training
from players.ai.settings import Settings


def checked_sigmoids(
    game: Game, settings: Settings, arrays: Mapping[str, np.ndarray], studied: examples.Examples
) -> np.ndarray:
    """Under scikit-learn 1.10, the first release fitted wrong sigmoids. Right ones are returned as they are."""
    stored = arrays["calibration"]
    scorer = training.Training(game, settings, arrays).scorer()
    outputs, _ = training.judge(scorer, examples.features(game, studied), 0)
    fitted = calibration.sigmoids(calibration.calibrator(outputs, studied.labels))
    return stored if np.allclose(stored, fitted, 1e-3, 1e-3) else fitted


def draw_weights(searched: Iterable[tuple[np.ndarray, Sequence[int]]]) -> np.ndarray:
    """For weights from before `players.ai.draws`, given searched matches: the moves' records and the seats' labels."""
    level = drawn = 0.0
    for made, by_seat in searched:
        levelness = float((1 - np.abs(made["s_score"][made["label"] != labels.NO_LABEL]).clip(0, 1)).sum())
        level += levelness
        if set(by_seat) & set(labels.DRAWS):
            drawn += levelness
    return draws.for_share(drawn, level)
