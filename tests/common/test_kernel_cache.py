"""The disk cache of compiled code, through real processes."""

import os
import subprocess
import sys

import pytest

from tests.processes import ROOT

PROGRAM = """
from common.compiled import entry, when_compiling

when_compiling(lambda _: print("compiled", end=" "))

@entry
def double(number):
    return 2 * number

print(double(21))
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)

    def run(cache=tmp_path / "cache"):
        environment = os.environ | {"PYTHONPATH": str(ROOT), "NUMBA_CACHE_DIR": str(cache)}
        done = subprocess.run(
            [sys.executable, tmp_path / "program.py"], env=environment, capture_output=True, text=True
        )
        assert done.stderr == ""
        return done.stdout.strip()

    return run


def test_a_damaged_file_is_compiled_again_and_replaced(run, tmp_path):
    assert run() == "compiled 42"
    [file] = (tmp_path / "cache").iterdir()
    whole = file.read_bytes()
    for damaged in (whole[:100], whole[:2000] + bytes(each ^ 1 for each in whole[2000:2050]) + whole[2050:]):
        file.write_bytes(damaged)
        assert run() == "compiled 42"
    assert run() == "42"


def test_a_cache_that_cannot_be_written_costs_only_time(run, tmp_path):
    assert run(cache=tmp_path / "program.py" / "cache") == "compiled 42"
