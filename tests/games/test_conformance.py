import os
import subprocess
import sys

import pytest

from games import registry
from tests.games.conformance import check_conformance
from tests.processes import ROOT


@pytest.mark.parametrize("name", registry.stock_records())
def test_every_stock_game_conforms(name):
    check_conformance(registry.stock_game(name))


def test_a_family_with_chance_and_runs_of_moves_conforms(tmp_path):
    """In a process and a cache of its own: a cache that names a test's class is no good to the product."""
    script = (
        "from tests.games.conformance import *; from tests.games.dice import Pig; check_conformance(Pig(), 20)\n"
        "rolled = Position.start(Pig()).play('roll')\n"
        "print(sorted({rolled.chance_event(seed) for seed in range(100)}))"
    )
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.stdout == "[1, 2, 3, 4, 5, 6]\n", done.stderr
