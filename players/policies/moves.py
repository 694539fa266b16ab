"""A match's moves, packed. This layout is stored."""

import hashlib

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


def fingerprint(bare_moves: bytes | memoryview) -> int:
    """The same for matches with the same moves. It takes the bytes of their `move` column, and is stored."""
    return int.from_bytes(hashlib.blake2b(bare_moves, digest_size=8).digest(), signed=True)
