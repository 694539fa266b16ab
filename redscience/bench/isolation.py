"""Running one benchmark in a process of its own, on an empty site: `python -m redscience.bench.isolation MODULE`."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib import import_module

import django

from common.errors import Refusal
from redscience.bench.figures import Figure
from redscience.process import configure

_A_REAL_SITE = ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "REDSCIENCE_URL")


def figures(module: str, **settings: str) -> Iterator[Figure]:
    """What the module measures, as it comes, with these environment variables. It never sees the user's data."""
    from redscience.server import pool  # it loads the models, and the child has not yet set Django up

    environment = {key: value for key, value in os.environ.items() if key not in _A_REAL_SITE}
    environment |= {"DJANGO_SETTINGS_MODULE": "redscience.settings", **settings}
    command = pool.command(__name__, module)
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(command, env=environment | {"REDSCIENCE_HOME": home}, stdout=subprocess.PIPE) as process,
    ):
        for line in process.stdout or ():
            if isinstance(found := json.loads(line), str):
                raise Refusal(found)
            yield Figure(*found)
    if process.returncode:
        raise Refusal("It failed; the cause is above.")


def _measure(name: str) -> None:
    configure()
    django.setup()
    import_module("redscience.preparation").prepare()
    try:
        module = import_module(name)
        if hasattr(os, "sched_setaffinity") and not getattr(module, "ALL_CORES", False):
            os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
        for figure in module.measure():
            print(json.dumps(figure), flush=True)
    except Refusal as refusal:
        print(json.dumps(str(refusal)))


if __name__ == "__main__":
    _measure(sys.argv[1])
