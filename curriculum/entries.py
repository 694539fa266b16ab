"""A lesson's list of matches, packed. This layout is stored."""

import numpy as np

from games.outcomes import MAX_PLAYERS

ENTRY = np.dtype(
    [
        ("match", "<i8"),
        ("category", "u1"),  # of its moves that are not anomalies
        ("labels", "i1", MAX_PLAYERS),  # by seat
        ("moves", "<u2", MAX_PLAYERS),  # by seat
    ]
)


def unpack(packed: bytes | memoryview) -> np.ndarray:
    return np.frombuffer(packed, ENTRY)
