"""A match's moves, packed. This layout is stored."""

import numpy as np

MOVE = np.dtype(
    [
        ("move", "<i4"),
        ("seat", "i1"),  # -1 for chance
        ("label", "i1"),  # the mover's predicted outcome, or NO_LABEL
        ("s_score", "<f4"),
        ("seconds", "<f4"),
    ]
)


def unpack(packed: bytes | memoryview) -> np.ndarray:
    return np.frombuffer(packed, MOVE)
