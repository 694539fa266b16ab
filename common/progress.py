"""How far long work has got, for a page or a terminal."""

from typing import NamedTuple


class Step(NamedTuple):
    doing: str
    done: int = 0
    total: int = 0  # 0 if it is not known
    unit: str = ""
