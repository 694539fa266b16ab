"""What an AI sees of a game: the compiled interface."""

from abc import abstractmethod
from typing import Annotated, NamedTuple

import numpy as np

from common.compiled import Interface, Reals, Wholes, entry

Indices = Annotated[np.ndarray, np.int32, 1]


class Row(NamedTuple):
    """Sparse features: feature `indices[i]` has `values[i]`. An index may come twice, and its values then add up."""

    indices: Indices
    values: Reals


def empty_row(size: int) -> Row:
    return Row(np.empty(size, np.int32), np.empty(size))


class Features(Interface):
    """Its data is a `Game.workspace`, which it writes in. So each thread needs a handle of its own."""

    def turn_features(self, state: Wholes, row: Row) -> int:
        """Get ready for the mover's moves. Write the features that they start from, and return how many."""
        return 0

    @abstractmethod
    def move_features(self, state: Wholes, move: int, row: Row) -> tuple[int, bool, int]:
        """Write the features of the position that a move leads to, before any chance, from the mover's side.

        Returns how many were written; whether they add to the turn's features or stand alone; and a hash of that
        position, of 62 bits. Adding lets a large board score each move by what it changes.
        """


@entry
def visit_move(features: Features, state: Wholes, move: int, row: Row) -> None:
    """Leave in the workspace what the family has found out about a move, for its reasons to put into words."""
    features.turn_features(state, row)
    features.move_features(state, move, row)
