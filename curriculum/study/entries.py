"""A lesson's list of matches, packed. This layout is stored."""

import numpy as np

from curriculum.models import ANOMALIES, CATEGORIES, Lesson, Part
from games.outcomes import MAX_PLAYERS
from players.ai import labels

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


def part(lesson: Lesson, game: int, taken: np.ndarray) -> Part:
    kinds = np.where(np.isin(taken["labels"], labels.ANOMALIES), ANOMALIES, taken["category"][:, None])
    counts = np.bincount(kinds.ravel(), taken["moves"].ravel(), len(CATEGORIES)).astype(int).tolist()
    return Part(
        lesson=lesson,
        game_id=game,
        lowest_match=int(taken["match"].min()),
        highest_match=int(taken["match"].max()),
        match_count=len(taken),
        moves=sum(counts),
        categories=counts,
        matches=taken.tobytes(),
    )
