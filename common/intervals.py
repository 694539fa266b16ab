"""How sure a measured share is."""

import math

_Z = 1.959964  # 95%


def wilson(successes: float, trials: int) -> tuple[float, float]:
    """The Wilson score interval. With half a success for a draw it errs on the wide side."""
    if not trials:
        return 0.0, 1.0
    share, spread = successes / trials, _Z**2 / trials
    centre = (share + spread / 2) / (1 + spread)
    half = _Z * math.sqrt(share * (1 - share) / trials + spread / (4 * trials)) / (1 + spread)
    return max(centre - half, 0.0), min(centre + half, 1.0)
