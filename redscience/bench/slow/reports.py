"""The processor time of a game's report, and its longest slice: at stock games, and at the slowest rule sets"""

import time
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from common.jobs import runner
from games import registry
from games.grid import stock
from games.interface import Rules
from redscience.bench.figures import Figure

STOCK = ("Reversi", "Hex11", "Connect4", "Azul")
SLOW: dict[str, tuple[str, dict[str, Any]]] = {
    "sliding on 8×8×8": ("line", {"sides": [8, 8, 8], "line": 8, "movement": "linear-or-knight", "reserve": [60, 60]}),
    "stepping and flipping on 20×20": (
        "grid",
        {"sides": [20, 20], "placed": stock.home_rows(20, 20, 2), "action": "step"}
        | {"steps": ["orthogonal", "diagonal"], "capture": "flip", "goal": "most"},
    ),
}


def measure() -> Iterator[Figure]:
    from players.precompile import precompile

    precompile("line", "grid", "azul")
    for name in STOCK:
        yield _timed(name, registry.stock_game(name).rules, 75)
    for name, (family, record) in SLOW.items():
        yield _timed(name, registry.read_rules(family, record), 300)


def _timed(name: str, rules: Rules, target: int) -> Figure:
    from tournaments.report import reports

    times = [time.process_time()]
    runner.finish(reports.request(rules, None).work, lambda: times.append(time.process_time()))
    longest = max(after - before for before, after in pairwise(times))
    return Figure(name, times[-1] - times[0], "s", target=target, at_most=True, detail=f"longest slice {longest:.1f} s")
