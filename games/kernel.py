"""The compiled half of the game interface: the rules themselves.

A family keeps what its kernels look things up in as a NamedTuple, its tables, and implements these interfaces for it.
Everything else calls them through a handle, and so is compiled once for all games.

A state is an int64 array. Its first `HEADER` numbers mean the same in every game; the rest belongs to the family.
No state may come twice in one match, since searches would go round in a circle: where positions can repeat, a state
also counts the moves. A move, a chance event included, is a whole number that fits 32 bits. Moves are stored, so their
meaning is fixed.
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from common.compiled import Generator, Interface, Reals, Wholes, entry, inlined, kernel
from common.compiled.randomness import below
from games.outcomes import MAX_PLAYERS

MOVER = 0  # a seat, CHANCE or OVER; a seat may move several times in a row
OUTCOMES = 1  # one for each seat, once the mover is OVER
HEADER = OUTCOMES + MAX_PLAYERS
CHANCE, OVER = -1, -2
NO_MOVE = -1


class Referee(Interface):
    """A family with no chance leaves out the last two."""

    @abstractmethod
    def legal_moves(self, state: Wholes, moves: Wholes) -> int:
        """Write the mover's legal moves, or the events that chance can bring, and return how many."""

    @abstractmethod
    def apply(self, state: Wholes, move: int) -> None:
        """Make a legal move in place, and set the next mover or the outcomes."""

    def chance(self, state: Wholes, generator: Generator) -> int:
        """Draw the next event, when the mover is CHANCE."""
        return NO_MOVE

    def event_chance(self, state: Wholes, event: int) -> float:
        """The probability of one of the events that chance can bring."""
        return 0.0


class Rollouts(Interface):
    @abstractmethod
    def play_out(self, state: Wholes, moves: Wholes, generator: Generator) -> int:
        """Play random moves to the end, and return how many the players made. `moves` is room for the legal ones."""


@inlined
def _no_chance(tables: Any, state: np.ndarray, generator: np.ndarray) -> int:
    return NO_MOVE


def move_by_move(
    legal_moves: Callable[..., int], apply: Callable[..., None], chance: Callable[..., int] = _no_chance
) -> Callable[..., int]:
    """A `play_out` for a family that knows no quicker way, made of its own kernels."""

    @inlined
    def play_out(tables: Any, state: np.ndarray, moves: np.ndarray, generator: np.ndarray) -> int:
        made = 0
        while state[MOVER] != OVER:
            if state[MOVER] == CHANCE:
                move = chance(tables, state, generator)
            else:
                count = legal_moves(tables, state, moves)
                move = moves[below(generator, count)]
                made += 1
            apply(tables, state, move)
        return made

    return play_out


@inlined
def copy_into(target: np.ndarray, source: np.ndarray) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@inlined
def clear(numbers: np.ndarray) -> None:
    for i in range(len(numbers)):
        numbers[i] = 0


@kernel
def state_key(state: np.ndarray) -> Any:
    """A hash for a solver's table. It is above 0, so that 0 can mean an empty slot."""
    key = np.uint64(0)
    for number in state:
        key = (key + np.uint64(number) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        key ^= key >> np.uint64(29)
    return np.int64((key * np.uint64(0xBF58476D1CE4E5B9)) >> np.uint64(1)) | 1


@entry
def draw_event(referee: Referee, state: Wholes, generator: Generator) -> int:
    return referee.chance(state, generator)


@entry
def fill_chances(referee: Referee, state: Wholes, events: Wholes, chances: Reals) -> None:
    for i in range(len(events)):
        chances[i] = referee.event_chance(state, events[i])


@entry
def legal_length(referee: Referee, state: Wholes, played: Wholes, seats: Wholes, moves: Wholes) -> int:
    """Make moves from outside for as long as each is legal for the seat named with it, and return how many were."""
    for i in range(len(played)):
        if state[MOVER] == OVER or state[MOVER] != seats[i]:
            return i
        found = False
        for j in range(referee.legal_moves(state, moves)):
            found |= moves[j] == played[i]
        if not found:
            return i
        referee.apply(state, played[i])
    return len(played)
