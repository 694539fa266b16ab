"""Random matches that leave no record, to measure an engine or a game by."""

from typing import Any

import numpy as np

from common.compiled import entry
from common.seeds import chosen_seed
from games.interface import Game
from games.kernel import OUTCOMES, copy_into, play_out


def play_at_random(
    game: Game, matches: int, seed: int | None = None, start: np.ndarray | None = None
) -> tuple[int, list[list[int]]]:
    """The moves made in all, and each seat's count of each outcome. `start` is a state; by default, the first."""
    start = game.first_state if start is None else start
    legal, outcomes = np.empty(game.max_legal, np.int64), np.zeros((game.rules.players, 3), np.int64)
    generator = np.array([chosen_seed(seed)], np.uint64)
    return _play(game.tables, start, start.copy(), legal, generator, matches, outcomes), outcomes.tolist()


@entry
def _play(
    tables: Any, first: np.ndarray, state: np.ndarray, legal: np.ndarray, generator: Any, matches: int, outcomes: Any
) -> int:
    moves = 0
    for _ in range(matches):
        copy_into(state, first)
        moves += play_out(tables, state, legal, generator)
        for seat in range(len(outcomes)):
            outcomes[seat, state[OUTCOMES + seat]] += 1
    return moves
