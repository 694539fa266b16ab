"""How far long work has got, for a page or a terminal."""

from typing import NamedTuple


class Step(NamedTuple):
    doing: str
    done: int = 0
    total: int = 0  # 0 if it is not known
    unit: str = ""

    @property
    def how_far(self) -> str:
        if not self.total:
            return ""
        if self.unit == "per cent":
            return f"{self.done}%"
        return f"{self.done:,} of {self.total:,} {self.unit}" if self.total > 1 else f"{self.done} of 1"
