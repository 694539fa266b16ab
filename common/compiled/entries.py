"""Entries: compiled functions that Python calls. Each is compiled when it is first needed, and then kept on disk."""

import functools
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar

import numba

from common.compiled.cache import KernelCache
from common.compiled.fingerprint import fingerprint
from common.compiled.linking import EntryCompiler
from common.compiled.pinning import pinned
from common.compiled.signatures import PinnedType, argument_types

P = ParamSpec("P")
R = TypeVar("R")

_listeners: list[Callable[["Entry"], None]] = []


class NotCompiled(Exception):
    """A process that must not wait for the compiler has called an entry that is not in the cache."""

    def __init__(self, missing: "Entry") -> None:
        super().__init__(f"{missing.name} has not been compiled yet.")
        self.missing = missing


class Entry(Generic[P, R]):
    """Other threads run while it does, unless it `keeps_lock`: taking the interpreter's back can cost more than it."""

    def __init__(self, function: Callable[P, R], keeps_lock: bool = False) -> None:
        self.function = function
        self.name = f"{function.__module__}.{function.__qualname__}"
        self._keeps_lock = keeps_lock

    def __call__(self, *arguments: P.args, **_: P.kwargs) -> R:
        """Each NamedTuple is pinned on the way, unless it has been already."""
        given = [*arguments]
        for place in self._pinned_places:
            given[place] = pinned(given[place])
        return self.load()(*given)

    def is_compiled(self) -> bool:
        return "_dispatcher" in vars(self) or self._cache.has_code()

    def load(self) -> Any:
        """Compile it if need be. The result is quicker to call than the entry, but pins nothing."""
        return self._dispatcher

    def unchecked(self) -> Callable[..., Any]:
        """Quicker again, but an argument of the wrong type would crash the process."""
        return self._dispatcher.overloads[self._arguments].entry_point

    @functools.cached_property
    def _arguments(self) -> tuple[Any, ...]:
        return argument_types(self.function)

    @functools.cached_property
    def _pinned_places(self) -> list[int]:
        return [place for place, kind in enumerate(self._arguments) if isinstance(kind, PinnedType)]

    @functools.cached_property
    def _cache(self) -> KernelCache:
        sources = self.function, str(self._arguments), self._keeps_lock
        return KernelCache(self.function.__name__, fingerprint(sources))

    @functools.cached_property
    def _dispatcher(self) -> Any:
        options = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True, "pipeline_class": EntryCompiler}
        dispatcher = numba.njit(nogil=not self._keeps_lock, **options)(self.function)
        dispatcher._cache = self._cache
        if self._cache.has_code():
            dispatcher.compile(self._arguments)
        else:
            for listener in _listeners:
                listener(self)
            with self._cache.locked():  # if another process is compiling it, this one waits and then loads it
                dispatcher.compile(self._arguments)
        dispatcher.disable_compile()
        return dispatcher


def entry(function: Callable[P, R]) -> Entry[P, R]:
    return Entry(function)


def when_compiling(listener: Callable[[Entry], None]) -> None:
    """Call this before each entry that turns out not to be in the cache."""
    _listeners.append(listener)


def forbid_compiling() -> None:
    """From now on, an entry that is not in the cache raises `NotCompiled`."""

    def refuse(missing: Entry) -> None:
        raise NotCompiled(missing)

    when_compiling(refuse)
