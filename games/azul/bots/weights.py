"""The evaluation's weights for each utility, and the file that holds the learned ones."""

import functools
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from common.errors import Refusal
from games.azul.bots import terms
from games.azul.layout import COLOUR_BONUS, COLUMN_BONUS, ROW_BONUS, SIDE

LEARNED = Path(__file__).with_name("weights.json")
PER_POINT = 100  # the file holds whole hundredths of a point
MOST = 10  # points; larger weights could add up to more than the search takes for infinity


@functools.cache
def named(utility: str) -> np.ndarray:
    if utility == "learned":
        return read(LEARNED.read_text())
    return _bonuses() if utility == "bonuses" else np.zeros(0)


def _bonuses() -> np.ndarray:
    """A row, column or colour is worth its bonus times the square of the share of it that is done."""
    weights = np.zeros(terms.WEIGHTS)
    done = (np.arange(SIDE + 1) / SIDE) ** 2
    for stage in weights[: terms.PERIODS].reshape(SIDE, terms.STAGE_SIZE):
        stage[terms.ROW_COUNT : terms.COLUMN_COUNT] = np.tile(ROW_BONUS * done, SIDE)
        stage[terms.COLUMN_COUNT : terms.COLOUR_COUNT] = np.repeat(COLUMN_BONUS * done, SIDE + 1)
        stage[terms.COLOUR_COUNT : terms.ROW] = np.repeat(COLOUR_BONUS * done, SIDE + 1)
    return weights


def read(text: str) -> np.ndarray:
    try:
        numbers = json.loads(text)["hundredths"]
        fit = len(numbers) == terms.WEIGHTS and all(type(n) is int and abs(n) <= MOST * PER_POINT for n in numbers)
    except (ValueError, TypeError, KeyError, RecursionError):
        fit = False
    if not fit:
        raise Refusal(
            f'This is not a file from `azul learn`: that is JSON whose "hundredths" are {terms.WEIGHTS:,} whole '
            f"numbers from {-MOST * PER_POINT:,} to {MOST * PER_POINT:,}."
        )
    return np.array(numbers) / PER_POINT


def file_text(weights: np.ndarray, how: Mapping[str, Any]) -> str:
    """The weights as JSON, with `how`: the arguments that repeat them."""
    hundredths = np.rint(weights.clip(-MOST, MOST) * PER_POINT).astype(np.int64).tolist()
    return json.dumps({**how, "hundredths": hundredths}, separators=(",", ":")) + "\n"
