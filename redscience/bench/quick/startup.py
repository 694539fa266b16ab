"""A warm `redscience player Random`, against importing Django, Celery and NumPy"""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from redscience.bench.figures import Figure, rates

# The first loads only the three packages' names: Django and Celery put off their real imports until they are used.
BASELINES = ("import django, celery, numpy", "import django.db.models, celery.app.base, numpy")


def measure() -> Iterator[Figure]:
    command = partial(_run, "-m", "redscience", "player", "Random")
    ours, *theirs = rates(command, *(partial(_run, "-c", script) for script in BASELINES), rounds=15)
    for script, rate in zip(BASELINES, theirs, strict=True):
        yield Figure("the command", 1 / ours, "s", script, 1 / rate, 1.5, at_most=True)


def _run(*arguments: str) -> int:
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return 1
