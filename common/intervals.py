"""Confidence intervals for a measured share."""

import math

_Z = 1.959964  # 95%


def wilson(successes: float, trials: int, independent: float | None = None) -> tuple[float, float]:
    """The Wilson score interval. With half a success for a draw it errs on the wide side.

    Where trials repeat one another, `independent` says how many of them count as evidence.
    """
    if not trials:
        return 0.0, 1.0
    share = successes / trials
    evidence = max(independent or trials, 1)
    spread = _Z**2 / evidence
    centre = (share + spread / 2) / (1 + spread)
    half = _Z * math.sqrt(share * (1 - share) / evidence + spread / (4 * evidence)) / (1 + spread)
    return max(centre - half, 0.0), min(centre + half, 1.0)
