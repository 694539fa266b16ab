"""Which of the games that an AI has studied serves it at one that it has not."""

from collections.abc import Sequence

from games.interface import Rules


def nearest_lender(rules: Rules, studied: Sequence[Rules]) -> int | None:
    """The place of the nearest game that can lend. Of several that are as near, it is the first."""
    distances = [(rules.distance(other), place) for place, other in enumerate(studied)]
    lenders = [(distance, place) for distance, place in distances if distance is not None]
    return min(lenders)[1] if lenders else None
