"""Where a compact player parts from Optimal."""

import numpy as np

from games.fowl.compact.design import Compact
from games.fowl.rules import STANDARD
from games.fowl.strategies import draws
from games.fowl.thinking import compact_mind, optimal_mind, strategy_of


def draws_beside_optimal(compact: Compact, w: int, c: int) -> tuple[np.ndarray, np.ndarray]:
    """By i and j, the cards that it takes in a turn that starts with this deck, and those that Optimal takes."""
    STANDARD.check_state(0, 0, 0, w, c)
    i, j = np.indices((STANDARD.goal, STANDARD.goal)).reshape(2, -1)
    starts = np.stack([i, j, *(np.full_like(i, count) for count in (0, w, c))])
    minds = compact_mind(compact), optimal_mind(STANDARD)
    own, best = (draws(STANDARD, strategy_of(STANDARD, mind), starts).reshape(STANDARD.goal, -1) for mind in minds)
    return own, best
