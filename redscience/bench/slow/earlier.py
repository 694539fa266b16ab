"""Starting, compiling, playing and testing: the last commit beside an earlier one, each on a fresh clone"""

import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from common.compiled import cache
from common.errors import Refusal
from common.names import unknown
from redscience.bench import searched, workloads
from redscience.bench.checkouts import Checkout
from redscience.bench.figures import Figure

ALL_CORES = True
ROUNDS = 5
README = (
    ("ai", "create", "Ada"),
    ("ai", "study", "Ada", "--tournament", "Random 3on5sq 500"),
    ("match", "3on5sq", "Ada", "Random", "-n", "1000"),
)
COACHING = ("ai", "train", "Ada", "Reversi", "--matches", "1000", "--seed", "1")
TOURNAMENT = ("match", "Tic-Tac-Toe", "Random", "MCTS-100", "-n", "10000", "--seed", "1", "--workers", "1")


def measure() -> Iterator[Figure]:
    choices = searched.choices()
    if not choices.commit:
        raise Refusal("Name the earlier commit with --commit.")
    for row in set(choices.rows) - ROWS.keys():
        raise unknown("row", row, ROWS)
    for game in set(choices.games) - workloads.SIZES.keys():
        raise unknown("game for this benchmark", game, workloads.SIZES)
    for row in choices.rows or ROWS:
        with tempfile.TemporaryDirectory() as folder:
            both = [Checkout("HEAD", Path(folder, "ours")), Checkout(choices.commit, Path(folder, "theirs"))]
            for figure in ROWS[row](both):
                yield figure._replace(peer=choices.commit)


def _first_use(both: list[Checkout]) -> Iterator[Figure]:
    readme = []
    coaching = []
    for checkout in both:
        readme.append(sum(checkout.seconds_to_run(*command) for command in README))
        coaching.append(checkout.seconds_to_run(*COACHING))
        checkout.wait_until_quiet()
    yield _shorter("the README's three commands, with the install", readme, 0.6)
    yield _shorter("then 1,000 matches of coaching at Reversi", coaching, 0.4)


def _compiling(both: list[Checkout]) -> Iterator[Figure]:
    seconds = [checkout.processor_seconds("players.precompile") for checkout in both]
    yield _shorter("processor time to compile everything", seconds, 0.4)
    built = {*both[0].kernels.glob("*.kernel")}
    with _working(both[0]):
        further = {*both[0].kernels.glob("*.kernel")} - built
    yield Figure("compiled after that, for every game and player", len(further), "parts", target=0, at_most=True)


def _speed(both: list[Checkout]) -> Iterator[Figure]:
    for checkout in both:
        checkout.environment["NUMBA_CACHE_DIR"] = str(cache.FOLDER)  # compiling is not what this measures
    with _working(both[0]) as (names, ours), _working(both[1]) as (_, theirs):
        for name in names:
            yield _as_fast(name, [(ours(name), theirs(name)) for _ in range(ROUNDS)])
    rounds = [[each.processor_seconds("redscience", *TOURNAMENT) for each in both] for _ in range(1 + ROUNDS)]
    yield _as_fast("a tournament, as a command", [(ours, theirs) for ours, theirs in rounds[1:]])


def _tests(both: list[Checkout]) -> Iterator[Figure]:
    seconds = []
    for checkout in both:
        checkout.seconds_to_run("install")
        seconds.append(checkout.seconds_to_run("test"))
    yield _shorter("./run test, after its install", seconds, 0.6)


ROWS = {"first-use": _first_use, "compiling": _compiling, "speed": _speed, "tests": _tests}


def _shorter(work: str, seconds: list[float], target: float) -> Figure:
    return Figure(work, seconds[0], "s", theirs=seconds[1], target=target, at_most=True)


def _as_fast(work: str, rounds: list[tuple[float, float]]) -> Figure:
    ours, theirs = (1 / statistics.median(seconds) for seconds in zip(*rounds, strict=True))
    return Figure(work, ours, "runs a second", theirs=theirs, target=0.9)


@contextmanager
def _working(checkout: Checkout) -> Iterator[tuple[list[str], Callable[[str], float]]]:
    """The workloads' names, once each has been done, and a function that times one on this checkout's code."""
    command = [sys.executable, "-P", workloads.__file__, *searched.choices().games]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=checkout.environment, stdin=pipe, stdout=pipe, text=True) as process:

        def answer() -> str:
            if not (process.stdout and (line := process.stdout.readline())):
                raise Refusal("The workloads failed; the cause is above.")
            return line

        def seconds(name: str) -> float:
            print(name, file=process.stdin, flush=True)
            return float(answer())

        yield json.loads(answer()), seconds
