"""A batch's finished matches, as they are kept until the rest of their wave has been played."""

import json
from collections.abc import Iterator, Sequence

import numpy as np

from common.files import arrays
from players.policies.forfeits import Forfeited
from players.policies.runner import Result
from tournaments.series.playing import PlayedMatch


def pack(matches: Sequence[PlayedMatch]) -> bytes:
    """Their moves one after another, and the rest as JSON."""
    moves = b"".join(match.result.moves for match in matches)
    endings = [
        (number, len(result.moves), result.outcomes, result.forfeit, result.cut_short) for number, _, result in matches
    ]
    parts = {"moves": moves, "endings": json.dumps(endings).encode()}
    return arrays.pack({name: np.frombuffer(part, np.uint8) for name, part in parts.items()})


def unpack(packed: bytes | memoryview) -> Iterator[tuple[int, Result]]:
    """Each match's number and result."""
    saved = arrays.unpack(packed)
    moves = saved["moves"].tobytes()
    start = 0
    for number, size, outcomes, forfeit, cut_short in json.loads(saved["endings"].tobytes()):
        yield number, Result(moves[start : start + size], outcomes, forfeit and Forfeited(*forfeit), cut_short)
        start += size
