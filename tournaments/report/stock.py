"""The stock games' figures, which every report is set beside.

They are kept in stock.json, since measuring them takes many minutes. `python -m tournaments.report.stock [GAME…]`
measures those games again, or all of them.
"""

import functools
import json
import math
import sys
import time
from pathlib import Path
from typing import Any

from games import registry
from tournaments.report.findings import Findings
from tournaments.report.measuring import WORK_A_SECOND, Measurement

SECONDS, SEED = 60, 0  # of a report, unless the site or the user says otherwise
_FILE = Path(__file__).with_name("stock.json")


@functools.cache
def figures() -> dict[str, dict[str, Any]]:
    return json.loads(_FILE.read_text())


def others(found: Findings) -> dict[str, dict[str, Any]]:
    """The stock games' figures, but for those of the game that was measured."""
    return {name: row for name, row in figures().items() if row != found.row()}


def measure(name: str) -> dict[str, Any]:
    measured = Measurement(SEED, SECONDS * WORK_A_SECOND)
    measured.advance(registry.stock_game(name), math.inf)
    return Findings(measured).row()


if __name__ == "__main__":
    for game in sys.argv[1:] or registry.stock_records():
        started = time.process_time()
        figures()[game] = measure(game)
        print(f"{game}: {time.process_time() - started:.0f} s", figures()[game], flush=True)
        rows = (f"  {json.dumps(name)}: {json.dumps(row)}" for name, row in sorted(figures().items()))
        _FILE.write_text("{\n" + ",\n".join(rows) + "\n}\n")
