"""The two bots that look no further than their own move."""

import numpy as np

from common.compiled import inlined, kernel
from games.azul import wall
from games.azul.engine import FLOOR, LINES, SCORE, WALL, shares, take
from games.kernel import MOVER, copy_into


@inlined
def naive_rank(state: np.ndarray, move: int) -> int:
    """Most tiles onto a pattern line, then fewest to the floor."""
    tiles, kept = shares(state, move)
    return 32 * kept - (tiles - kept)


@kernel
def score_now(state: np.ndarray, seat: int) -> int:
    """A player's score if the round ended now."""
    gain = wall.tiled(state[WALL + seat], state[LINES + seat])[2]
    return wall.scored(state[SCORE + seat], gain, state[FLOOR + seat])


@inlined
def greedy_rank(state: np.ndarray, move: int, after: np.ndarray) -> int:
    """The highest score if the round ended now, then most tiles taken."""
    copy_into(after, state)
    take(after, move)
    return 32 * score_now(after, state[MOVER]) + shares(state, move)[0]


@kernel
def naive_choice(state: np.ndarray, moves: np.ndarray) -> int:
    choice = 0
    top = naive_rank(state, moves[0])
    for i in range(1, len(moves)):
        rank = naive_rank(state, moves[i])
        if rank > top:
            choice = i
            top = rank
    return choice
