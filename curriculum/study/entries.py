"""A lesson's list of matches, packed. This layout is stored."""

import numpy as np

from games.outcomes import MAX_PLAYERS

MOST_MOVES = 2**16 - 1  # by one seat in a match
PAGE = 500  # matches that are read at once
ENTRY = np.dtype(
    [
        ("match", "<i8"),
        ("category", "u1"),  # of its moves that are not anomalies
        ("labels", "i1", MAX_PLAYERS),  # by seat; NO_LABEL for one whose moves are not studied
        ("moves", "<u2", MAX_PLAYERS),  # by seat
    ]
)


def unpack(packed: bytes | memoryview) -> np.ndarray:
    return np.frombuffer(packed, ENTRY)
