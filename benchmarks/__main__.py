import argparse
import os
from importlib import import_module
from pathlib import Path

import django

from redscience.bench import scratch

NAMES = (
    "pages",
    "playground",
    "load",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run benchmarks")
    parser.add_argument("--only", choices=NAMES)
    only = parser.parse_args().only
    os.environ["PYTHONPATH"] = str(Path(__file__).parent.parent)  # this package is not installed
    django.setup()
    for name in [only] if only else NAMES:
        print(f"{name}: {import_module(f'benchmarks.{name}').__doc__}")
        for figure in scratch.figures(f"benchmarks.{name}"):
            print(f"  {figure}", flush=True)


main()
