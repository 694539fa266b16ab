"""Optimal play: solved on first use, and kept on disk."""

import contextlib
import functools
import hashlib
import math
import os
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import platformdirs

from common.errors import Refusal
from common.files import write_file
from games.fowl.bots import equations
from games.fowl.engine import Tables, tables_of
from games.fowl.rules import FowlRules

CACHED_GAMES = 8
_DIGEST_BYTES = hashlib.sha256().digest_size


@dataclass(frozen=True, eq=False)
class Solution:
    tables: Tables
    values: np.ndarray  # the table of `equations`, flat

    def action_chances(self, situations: np.ndarray) -> np.ndarray:
        """The mover's chance of winning by drawing, and by holding, for each column of i, j, k, w and c.

        A move that the rules forbid gets NaN. The states must be possible ones.
        """
        i, _, k, *_ = situations = np.ascontiguousarray(situations, np.int64)
        out = np.empty((2, len(i)))
        equations.action_values_of_each(self.tables, self.values, situations, out)
        out[0, i + k >= self.tables.goal] = out[1, k == 0] = np.nan
        return as_chance(out)


def as_chance(value: np.ndarray) -> np.ndarray:
    return np.clip((1 + value) / 2, 0, 1)


def solve(rules: FowlRules) -> np.ndarray:
    tables = tables_of(rules)
    values = np.zeros(rules.turn_starts)
    sides = equations.sides_for(tables, values, values, np.empty((0,) * 5))
    for i in reversed(range(rules.goal)):
        equations.settle_row(tables, sides, i, i)
    return values.ravel()


def solution(rules: FowlRules) -> Solution:
    return _solution(replace(rules, komi=0))  # a head start only chooses the state to begin in


def cache_file(rules: FowlRules) -> Path:
    home = os.environ.get("REDSCIENCE_HOME")
    folder = Path(home).expanduser() / "cache" if home else platformdirs.user_cache_path("redscience")
    return folder / f"fowl-{rules.goal}-{rules.chickens}-{rules.wolves}.values"


@functools.lru_cache(maxsize=2)
def _solution(rules: FowlRules) -> Solution:
    values = _cached(rules)
    if values is None:
        values = solve(rules)
        _keep(rules, values)
    return Solution(tables_of(rules), values)


def _digest(rules: FowlRules, values: np.ndarray) -> bytes:
    """Hash the values and what they were solved from, so that a stale file counts as a damaged one."""
    digest = hashlib.sha256(Path(equations.__file__).read_bytes() + repr(rules).encode())
    digest.update(values.data)
    return digest.digest()


def _cached(rules: FowlRules) -> np.ndarray | None:
    values = np.empty(math.prod(rules.turn_starts))
    with contextlib.suppress(OSError), cache_file(rules).open("rb") as file:
        digest = file.read(_DIGEST_BYTES)
        if file.readinto(values.data) == values.nbytes and digest == _digest(rules, values):
            return values
    return None


def _keep(rules: FowlRules, values: np.ndarray) -> None:
    """Save the values. Where nothing can be written, the next process solves the game again."""
    path = cache_file(rules)
    with contextlib.suppress(OSError, Refusal):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(str(path), [_digest(rules, values), values.tobytes()])
        for old in sorted(path.parent.glob("fowl-*.values"), key=lambda each: each.stat().st_mtime)[:-CACHED_GAMES]:
            old.unlink()
