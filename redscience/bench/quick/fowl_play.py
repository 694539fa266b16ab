"""Solving Fowl Play, and evaluating one player against another exactly"""

import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

from curriculum.lab.contestants import contestant
from games.fowl.bots.evaluator import evaluate
from games.fowl.bots.solver import solve
from games.fowl.rules import STANDARD
from redscience.bench.figures import Figure, counted, rates

PLAYERS = ("MaxScore", "Fowl-Small", "Optimal-Medium")
MOST_SECONDS, MOST_MEGABYTES = 2, 200


def measure() -> Iterator[Figure]:
    yield from _figures("solving", partial(solve, STANDARD))
    optimal = contestant("Optimal", STANDARD)
    for name in PLAYERS:
        yield from _figures(f"{name} against Optimal", partial(evaluate, STANDARD, contestant(name, STANDARD), optimal))


def _figures(work: str, do: Callable[[], object]) -> Iterator[Figure]:
    once = counted(1, do)
    once()  # loads the compiled code
    seconds = 1 / rates(once, clock=time.process_time)[0]  # it is one thread, and waits for nothing
    yield Figure(work, seconds, "processor seconds", target=MOST_SECONDS, at_most=True)
    tracemalloc.start()
    once()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield Figure(
        work, peak / 1e6, "MB", target=MOST_MEGABYTES, at_most=True, detail="at the peak, above the process's own"
    )
