"""What compact players learn from: choices as often as they come up in play, each with what is at stake."""

from typing import NamedTuple

import numpy as np

from games.fowl.bots.inference import inputs_and_bar
from games.fowl.bots.simulator import situations_met
from games.fowl.bots.solver import solution
from games.fowl.bots.thinking import compact_parameters, optimal_parameters, strategy_of
from games.fowl.compact_design import FUNCTIONS, Compact
from games.fowl.rules import STANDARD

TEMPERATURE = 0.002  # the teacher errs a little, and so meets the states beyond a best turn's end


class Examples(NamedTuple):
    """Arrays with an entry for every choice, in random order."""

    situations: np.ndarray  # [5, choice]
    inputs: np.ndarray  # [choice, input]
    bars: np.ndarray
    advantages: np.ndarray  # the chance of winning by drawing, less that by holding


def examples(function: str, pupil: Compact | None, matches: int, seed: int) -> Examples:
    """Collect choices from the teacher's matches against itself, or the pupil, whose errors lead to other states."""
    teacher = strategy_of(STANDARD, optimal_parameters(STANDARD, TEMPERATURE))
    other = strategy_of(STANDARD, compact_parameters(pupil)) if pupil else teacher
    met = situations_met(STANDARD, teacher, other, matches, seed)
    situations = met.take(np.random.default_rng(seed).permutation(met.shape[1]), axis=1)
    inputs, bars = inputs_and_bar(list(FUNCTIONS).index(function), *situations)
    draw, hold = solution(STANDARD).action_chances(situations)
    return Examples(situations, np.stack(inputs, axis=1, dtype=np.int8, casting="unsafe"), bars, draw - hold)
