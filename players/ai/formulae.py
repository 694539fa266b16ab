"""From the chances of each label to a move's score. `p` is indexed by label."""

import math

import numpy as np

from common.compiled import kernel
from players.ai.labels import LOSE, STRATEGIC_LOSE, UNSTRATEGIC_DRAW, UNSTRATEGIC_WIN, WIN


@kernel
def t_score(p: np.ndarray, offense: float) -> float:
    return offense * (p[WIN] + p[UNSTRATEGIC_WIN]) - (1 - offense) * (p[LOSE] + p[STRATEGIC_LOSE])


@kernel
def s_score(p: np.ndarray) -> float:
    return (p[WIN] + p[STRATEGIC_LOSE]) - (p[LOSE] + p[UNSTRATEGIC_WIN] + p[UNSTRATEGIC_DRAW])


@kernel
def faith_factor(faith: float, days: int) -> float:
    return faith ** (math.log(days + 20) / 3)


@kernel
def stakes(tactical: float, offense: float) -> tuple[float, float]:
    """What a plain win adds to a score, and what a plain loss takes from it, before Faith."""
    return tactical * offense + 1 - tactical, tactical * (1 - offense) + 1 - tactical


@kernel
def score(factor: float, tactical: float, t: float, s: float) -> float:
    return factor * (tactical * t + (1 - tactical) * s)
