"""A built-in bot's move, whichever kind it is."""

from typing import Any

import numpy as np

from common.compiled import entry, kernel
from games.kernel import think
from games.minds import Desk, Mind
from players.ai.policy import SEARCH
from players.bots.mcts import search


@kernel
def decide(
    tables: Any, state: np.ndarray, moves: np.ndarray, kind: int, mind: Mind, desk: Desk, generator: np.ndarray
) -> int:
    if kind == SEARCH:
        return search(tables, state, moves, mind, desk, generator)
    return think(tables, state, moves, mind, desk, generator)


@entry
def decide_once(
    tables: Any, state: np.ndarray, moves: np.ndarray, kind: int, mind: Mind, desk: Desk, generator: np.ndarray
) -> int:
    return decide(tables, state, moves, kind, mind, desk, generator)
