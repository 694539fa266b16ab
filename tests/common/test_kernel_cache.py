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
def double(number: int):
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
    [file] = (tmp_path / "cache").glob("*.kernel")
    whole = file.read_bytes()
    for damaged in (whole[:100], whole[:2000] + bytes(each ^ 1 for each in whole[2000:2050]) + whole[2050:]):
        file.write_bytes(damaged)
        assert run() == "compiled 42"
    assert run() == "42"


def test_a_cache_that_cannot_be_written_costs_only_time(run, tmp_path):
    assert run(cache=tmp_path / "program.py" / "cache") == "compiled 42"


SOURCES = {
    "family/__init__.py": "",
    "family/deep/__init__.py": "",
    "family/deep/layout.py": "BONUS = 1",
    "family/deep/sums.py": """
from common.compiled import kernel
from family.deep import layout

@kernel
def total(number):
    return number + layout.BONUS
""",
    "family/generic.py": """
from common.compiled import Interface, entry

class Valued(Interface):
    def value(self) -> int:
        return 0

@entry
def value_of(valued: Valued):
    return valued.value()
""",
    "family/game.py": """
from typing import NamedTuple
from common.compiled import implement
from family.deep.sums import total
from family.generic import Valued

class Tables(NamedTuple):
    size: int

def value(tables):
    return total(tables.size) * 10

implement(Valued, Tables, value)
""",
    "program.py": """
from common.compiled import when_compiling
from family import game
from family.generic import Valued, value_of

when_compiling(lambda missing: print(missing.name.rpartition(".")[2], end=" "))
print(value_of(Valued.of(game.Tables(4))))
""",
}


def test_an_edit_to_any_source_of_a_kernel_recompiles_its_part_and_none_of_its_callers(run, tmp_path):
    for name, source in SOURCES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source)
    assert run() == "Tables_as_Valued value_of 50"
    for name, old, new, printed in (
        ("family/deep/layout.py", "1", "2  # a constant, in a file with no kernel", "Tables_as_Valued 60"),
        ("family/deep/sums.py", "number + ", "number * 2 + ", "Tables_as_Valued 100"),
        ("family/game.py", "* 10", "* 100", "Tables_as_Valued 1000"),
        ("family/deep/sums.py", "@kernel", "# only a comment\n@kernel", "1000"),
    ):
        (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new))
        assert run() == printed
