"""Where a compact player differs from Optimal."""

import numpy as np

from games.fowl.bots.thinking import compact_parameters, optimal_parameters, strategy_of
from games.fowl.compact_design import Compact
from games.fowl.rules import STANDARD
from games.fowl.strategies import draws


def draws_beside_optimal(compact: Compact, w: int, c: int) -> tuple[np.ndarray, np.ndarray]:
    """By i and j, the cards that it takes in a turn that starts with this deck, and those that Optimal takes."""
    STANDARD.check_state(0, 0, 0, w, c)
    i, j = np.indices((STANDARD.goal, STANDARD.goal)).reshape(2, -1)
    starts = np.stack([i, j, *(np.full_like(i, count) for count in (0, w, c))])
    bots = compact_parameters(compact), optimal_parameters(STANDARD)
    own, best = (
        draws(STANDARD, strategy_of(STANDARD, parameters), starts).reshape(STANDARD.goal, -1) for parameters in bots
    )
    return own, best
