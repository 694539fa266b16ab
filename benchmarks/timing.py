"""Timing rivals in turn, so that a busy moment falls on all of them."""

import statistics
import time
from collections.abc import Callable


def rates(*rivals: Callable[[], int], rounds: int = 3) -> list[float]:
    """For each rival, the median number a second of whatever it returns the count of."""
    measured: list[list[float]] = [[] for _ in rivals]
    for _ in range(rounds):
        for rival, own in zip(rivals, measured, strict=True):
            started = time.perf_counter()
            count = rival()
            own.append(count / (time.perf_counter() - started))
    return [statistics.median(own) for own in measured]


def against(ratio: float, target: float, at_most: bool = False) -> str:
    met = ratio <= target if at_most else ratio >= target
    return f"{ratio:.2f} times (target: {'under' if at_most else 'at least'} {target:g}, {'met' if met else 'MISSED'})"
