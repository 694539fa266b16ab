"""A network with one hidden layer, trained to lose as little of the chance of winning as it can.

The loss is logistic, with each choice weighted by what a wrong decision there costs. It is minimised by Adam, over
weights from −1 to 1 that become signed bytes. The last steps see the weights as they will be once rounded.
"""

import numpy as np

from common.seeds import derive
from games.fowl.bots.inference import CARD, HIDDEN_STEP, INPUT_ONE, OUTPUT_ONE, UNIT
from games.fowl.compact.examples import Examples
from games.fowl.compact_design import Design

BYTE_ONE = 127
WHOLE_ONE = BYTE_ONE**2 * INPUT_ONE / HIDDEN_STEP  # the output of `inference` that stands for 1 here
BATCH = 1_024
SHARPNESS = 16, 300  # the output is multiplied by this, from the first step to the last, so that near misses count most
ROUNDED_FROM = 0.8
RATE = 0.025


def fit(design: Design, number: int, met: Examples, carried: bytes) -> tuple[bytes, bytes]:
    units = (design.size - 1) // UNIT
    random = np.random.default_rng(derive(design.seed, "fit", number))
    state = np.frombuffer(carried, "<f4").reshape(3, -1).copy() if number else _first_state(units, random)
    weights, momentum, variance = state
    _, inputs, bars, advantages = met
    x = np.column_stack([inputs, np.full(len(inputs), INPUT_ONE)]).astype(np.float32) / INPUT_ONE
    bars = (bars * CARD / WHOLE_ONE).astype(np.float32)
    stakes = (advantages / abs(advantages).mean()).astype("f4")
    steps = 800 + 3 * min(design.size, 1_024)
    for step, start in enumerate(random.integers(len(x) - BATCH, size=steps).tolist()):
        done = (number + step / steps) / design.rounds
        batch = slice(start, start + BATCH)
        seen = np.round(weights * BYTE_ONE) / BYTE_ONE if done > ROUNDED_FROM else weights
        sharpness = SHARPNESS[0] * (SHARPNESS[1] / SHARPNESS[0]) ** done
        gradient = _gradient(seen, x[batch], bars[batch], stakes[batch], sharpness)
        momentum += 0.1 * (gradient - momentum)
        variance += 0.01 * (gradient**2 - variance)
        weights -= RATE / units ** (1 / 3) * (1 - done) * momentum / (np.sqrt(variance) + 1e-6)
        np.clip(weights, -1, 1, out=weights)
    return np.round(weights * BYTE_ONE).astype(np.int8).tobytes(), state.astype("<f4").tobytes()


def _first_state(units: int, random: np.random.Generator) -> np.ndarray:
    """The weights, laid out as in `inference`, and Adam's two averages."""
    state = np.zeros((3, UNIT * units + 1), np.float32)
    state[0, :-1] = random.normal(0, 0.3, UNIT * units)
    state[0, -1 - units : -1] = np.resize([0.3, -0.3], units) / units**0.5
    return state


def _gradient(weights: np.ndarray, x: np.ndarray, bars: np.ndarray, stakes: np.ndarray, sharpness: float) -> np.ndarray:
    rows = weights[:-1].reshape(UNIT, -1)
    bias_scale = BYTE_ONE * OUTPUT_ONE / WHOLE_ONE
    hidden = np.maximum(x @ rows[:-1], 0)
    margins = hidden @ rows[-1] + weights[-1] * bias_scale - bars
    errors = abs(stakes) * np.tanh(margins * (sharpness / 2)) - stakes
    by_input = (x.T * errors) @ np.sign(hidden) * rows[-1]
    return np.concatenate([by_input.ravel(), errors @ hidden, [errors.sum() * bias_scale]], dtype=np.float32)
