"""Whether a game's compiled code is ready. This module is light, so that anything can ask.

By default, whoever needs code that is not compiled yet compiles it and waits. A web request must not, so it runs
`guarded` by a function that raises `NotReady`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from common.progress import Step

Guard = Callable[[str], None]

_guard: ContextVar[Guard | None] = ContextVar("guard", default=None)


class NotReady(Exception):
    """What is needed is being compiled. `require(key)` goes on raising this until it has been."""

    def __init__(self, key: str, step: Step) -> None:
        super().__init__(f"{step.doing}. This happens once, and takes a few seconds.")
        self.key = key
        self.step = step


def require(key: str) -> None:
    """Say that a family of games is about to be played. A request does so before it writes, so it can be sent again."""
    if guard := _guard.get():
        guard(key)


def is_guarded_by(guard: Guard) -> bool:
    return _guard.get() == guard


@contextmanager
def guarded(guard: Guard) -> Iterator[None]:
    token = _guard.set(guard)
    try:
        yield
    finally:
        _guard.reset(token)
