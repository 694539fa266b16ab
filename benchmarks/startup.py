"""Seconds for a warm `redscience player Random`, against importing Django, Celery and NumPy"""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.timing import against, rates

# The first loads only the three packages' names: Django and Celery put off their real imports until they are used.
BASELINES = ("import django, celery, numpy", "import django.db.models, celery.app.base, numpy")


def measure() -> Iterator[str]:
    command = partial(_run, "-m", "redscience", "player", "Random")
    ours, *theirs = rates(command, *(partial(_run, "-c", script) for script in BASELINES), rounds=15)
    for script, rate in zip(BASELINES, theirs, strict=True):
        yield f"{1 / ours:.2f}; {script}: {1 / rate:.2f}; {against(rate / ours, 1.5, at_most=True)}"


def _run(*arguments: str) -> int:
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return 1
