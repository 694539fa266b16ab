import argparse
import os
import subprocess
import sys
import tempfile
from importlib import import_module

NAMES = ("tournaments", "moves", "startup", "pages", "strength")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run benchmarks")
    parser.add_argument("--only", choices=NAMES)
    if name := parser.parse_args().only:
        measure(name)
    else:
        for name in NAMES:
            subprocess.run([sys.executable, "-m", "benchmarks", "--only", name], check=True)


def measure(name: str) -> None:
    """On one core, and on a site of its own."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as home:
        os.environ["REDSCIENCE_HOME"] = home
        os.environ.pop("DATABASE_URL", None)
        import_module("redscience")
        import_module("django").setup()
        import_module("redscience.preparation").prepare()
        import_module("players.warming").warm_up()
        benchmark = import_module(f"benchmarks.{name}")
        print(f"\n{benchmark.__doc__}")
        for line in benchmark.measure():
            print(f"  {line}", flush=True)


main()
