"""Random matches that leave no record, to measure an engine or a game by."""

import numpy as np

from common.compiled import Generator, Wholes, Wholes2D, entry
from common.seeds import chosen_seed
from games.interface import Game
from games.kernel import OUTCOMES, Rollouts, copy_into


def play_at_random(
    game: Game, matches: int, seed: int | None = None, start: np.ndarray | None = None
) -> tuple[int, list[list[int]]]:
    """The moves made in all, and each seat's count of each outcome. `start` is a state; by default, the first."""
    start = game.first_state if start is None else start
    legal = np.empty(game.max_legal, np.int64)
    outcomes = np.zeros((game.rules.players, 3), np.int64)
    generator = np.array([chosen_seed(seed)], np.uint64)
    moves = play_outs(game.rollouts, start, start.copy(), legal, generator, matches, outcomes)
    return moves, outcomes.tolist()


@entry
def play_outs(
    rollouts: Rollouts,
    first: Wholes,
    state: Wholes,
    legal: Wholes,
    generator: Generator,
    matches: int,
    outcomes: Wholes2D,
) -> int:
    moves = 0
    for _ in range(matches):
        copy_into(state, first)
        moves += rollouts.play_out(state, legal, generator)
        for seat in range(len(outcomes)):
            outcomes[seat, state[OUTCOMES + seat]] += 1
    return moves
