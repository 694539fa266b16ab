"""What an export holds. Every version that was ever released must stay readable."""

import numpy as np

from games.outcomes import MAX_PLAYERS

FORMAT, VERSION = "redscience-ai", 3
# Version 2 added lookahead, the network, and searched and taught lessons. Version 3 added forecasts, bends and draws.
MANIFEST = "ai.json"
MAX_PACKED, MAX_UNPACKED, MAX_MANIFEST = 256 << 20, 1 << 30, 32 << 20
MAX_TIME = 2**32 * 10**6 - 1  # in Unix microseconds; Faith keeps seconds in 32 bits

# matches.npy. Their moves follow one another in moves.npy. entries.npy lists each part's matches, by their place here.
MATCH = np.dtype(
    [
        ("game", "<u2"),  # its place in the manifest
        ("seed", "<i8"),
        ("played", "<i8"),  # Unix microseconds
        ("ending", "S10"),
        ("length", "<u4"),
        ("contexts", "<u2", MAX_PLAYERS),
        ("outcomes", "u1", MAX_PLAYERS),
    ]
)


def weights_member(game: int, array: str) -> str:
    return f"weights/{game}/{array}.npy"
