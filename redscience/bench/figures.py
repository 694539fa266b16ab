"""What a benchmark reports, and how rivals are timed: in turn, so that a busy moment falls on all of them."""

import statistics
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any, NamedTuple

from common.errors import Refusal

_PACKAGES = {"pyspiel": "open_spiel", "kaggle_environments": "--no-deps kaggle-environments"}


class Figure(NamedTuple):
    """Ours beside a peer's, and a target for their ratio; or, with no peer, a target for ours."""

    work: str
    ours: float
    unit: str
    peer: str = ""
    theirs: float | None = None
    target: float | None = None
    at_most: bool = False
    detail: str = ""

    @property
    def ratio(self) -> float | None:
        return self.ours / self.theirs if self.theirs else None

    @property
    def met(self) -> bool | None:
        if self.target is None:
            return None
        judged = round(self.ours if self.ratio is None else self.ratio, 9)  # 100 * 0.028 is not quite 2.8
        return bool(judged <= self.target if self.at_most else judged >= self.target)

    def described(self) -> dict[str, Any]:
        return self._asdict() | {"ratio": self.ratio, "met": self.met}

    def __str__(self) -> str:
        said = f"{self.work}: {_short(self.ours)} {self.unit}" + (f" ({self.detail})" if self.detail else "")
        if self.theirs and self.ratio is not None:
            said += f"; {self.peer}: {_short(self.theirs)}; {self.ratio:.2f} times"
        if self.target is not None:
            said += f"; target at {'most' if self.at_most else 'least'} {_short(self.target)}"
            said += ", met" if self.met else ", MISSED"
        return said


def _short(number: float) -> str:
    return f"{number:,.0f}" if number >= 1_000 else f"{number:.3g}"


def peer(module: str) -> Any:
    """A library that only the benchmarks need."""
    try:
        return import_module(module)
    except ImportError:
        package = _PACKAGES.get(module, module)
        raise Refusal(f"It needs {package}. Install it with `pip install {package}`, or use `./run bench`.") from None


def rates(*rivals: Callable[[], float], rounds: int = 3, clock: Callable[[], float] = time.perf_counter) -> list[float]:
    """For each rival, the median number a second of whatever it returns the count of."""
    measured: list[list[float]] = [[] for _ in rivals]
    for _ in range(rounds):
        for rival, own in zip(rivals, measured, strict=True):
            started = clock()
            count = rival()
            own.append(count / (clock() - started))
    return [statistics.median(own) for own in measured]


def counted(count: int, work: Callable[..., object], *arguments: Any) -> Callable[[], int]:
    """A rival for `rates`, from work that does so many of something."""

    def rival() -> int:
        work(*arguments)
        return count

    return rival


def for_each(work: Callable[[Any], object], items: Sequence[Any]) -> Callable[[], int]:
    """A rival for `rates` that counts these items."""
    return lambda: len([*map(work, items)])
