"""Making a part of a lesson from its entries."""

import numpy as np

from curriculum.models import ANOMALIES, CATEGORIES, Lesson, Part
from players.ai import labels


def new_part(lesson: Lesson, game: int, taken: np.ndarray) -> Part:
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
