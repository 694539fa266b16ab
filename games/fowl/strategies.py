"""Ways to play, in the one form that the evaluator, the simulator and the terminal take.

A strategy gets situations, an int64 array whose five rows are i, j, k, w and c, and returns the chance of drawing in
each. It is asked only where there is a choice: k is at least 1, and a hold would not yet win.
"""

from collections.abc import Callable, Iterator

import numpy as np

from games.fowl.rules import FowlRules

Strategy = Callable[[np.ndarray], np.ndarray]


def turn_starts(rules: FowlRules, score: int, of_mover: bool = True) -> np.ndarray:
    """Every start of a turn with this score for the mover, or for the opponent: by the other score, w and c."""
    other, w, c = np.indices(rules.turn_starts[1:]).reshape(3, -1)
    fixed = np.full_like(other, score)
    return np.stack([*((fixed, other) if of_mover else (other, fixed)), np.zeros_like(other), w, c])


def follow_turns(rules: FowlRules, strategy: Strategy, starts: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For k from 1 up, while chickens keep coming: the turns that face a choice, and their chances of drawing."""
    room = np.minimum(rules.goal - 1 - starts[0], rules.chickens - starts[4])
    turns = np.flatnonzero(room)
    k = 1
    while len(turns):
        situations = starts.take(turns, axis=1)
        situations[2::2] += k  # k and c
        chances = strategy(situations)
        yield turns, chances
        turns = turns[(chances > 0) & (room[turns] > k)]
        k += 1


def draws(rules: FowlRules, strategy: Strategy, starts: np.ndarray) -> np.ndarray:
    """How many cards each turn takes before it holds, if no wolf comes. Where it never holds, the wolf is counted."""
    counts = np.ones(starts.shape[1], np.int64)
    for turns, chances in follow_turns(rules, lambda situations: strategy(situations) > 0.5, starts):
        counts[turns] += chances
    return counts
