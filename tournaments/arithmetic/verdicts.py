"""Whether a match served a player's rating in the long run."""

from collections.abc import Mapping

from players.ai.labels import NO_VERDICT, STRATEGIC, UNSTRATEGIC

BEFORE, AFTER = 2, 26  # a verdict on match m needs the matches from m - BEFORE to m + AFTER


def verdict(m: int, mu: Mapping[int, float], sigma: Mapping[int, float]) -> int:
    """The verdict on a player's m-th rated match, given μ and σ going into each of their matches, by number."""
    try:
        d = sum(mu[i] for i in range(m + 22, m + 27)) - sum(mu[i] for i in range(m - 2, m + 3))
        margin = 2 * sigma[m + 20]
    except KeyError:  # not played yet, or deleted
        return NO_VERDICT
    return STRATEGIC if d >= margin else UNSTRATEGIC if d <= -margin else NO_VERDICT
