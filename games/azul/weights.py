"""The evaluation's weights for each utility, and the file that holds the learned ones."""

import functools
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from games.azul import terms
from games.azul.layout import COLOUR_BONUS, COLUMN_BONUS, ROW_BONUS, SIDE

LEARNED = Path(__file__).with_name("weights.json")
PER_POINT = 100  # the file holds whole hundredths of a point


@functools.cache
def named(utility: str) -> np.ndarray:
    if utility == "learned":
        return np.array(json.loads(LEARNED.read_text())["hundredths"]) / PER_POINT
    return _bonuses() if utility == "bonuses" else np.zeros(0)


def _bonuses() -> np.ndarray:
    """A row, column or colour is worth its bonus times the square of the share of it that is done."""
    weights, done = np.zeros(terms.WEIGHTS), (np.arange(SIDE + 1) / SIDE) ** 2
    for stage in weights[: terms.PERIODS].reshape(SIDE, terms.STAGE_SIZE):
        stage[terms.ROW_COUNT : terms.COLUMN_COUNT] = np.tile(ROW_BONUS * done, SIDE)
        stage[terms.COLUMN_COUNT : terms.COLOUR_COUNT] = np.repeat(COLUMN_BONUS * done, SIDE + 1)
        stage[terms.COLOUR_COUNT : terms.ROW] = np.repeat(COLOUR_BONUS * done, SIDE + 1)
    return weights


def in_hundredths(weights: np.ndarray) -> np.ndarray:
    return np.rint(weights * PER_POINT).astype(np.int64)


def file_text(weights: np.ndarray, how: Mapping[str, Any]) -> str:
    """`how` says what repeats them."""
    return json.dumps({**how, "hundredths": in_hundredths(weights).tolist()}, separators=(",", ":")) + "\n"
