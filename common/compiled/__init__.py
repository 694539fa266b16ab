"""Compile hot loops with Numba, and keep the machine code on disk."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import overload, register_jitable

from common.compiled.cache import KernelCache
from common.compiled.linking import PartCompiler

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing: callers hand them every array. That lets us switch off Numba's reference counting, which
# would otherwise cost more than the rules of a game do.
OPTIONS = {"_nrt": False, "error_model": "numpy"}
PART_OPTIONS = OPTIONS | {"pipeline_class": PartCompiler}

# An index of this type spares the check for a negative one, which in an innermost loop is much of the work.
unsigned: Any = numba.uint64


def kernel(function: F, **options: Any) -> F:
    """Compile a function into whichever kernel calls it. From Python it stays a plain function."""
    vars(function)["options"] = sorted(options)
    return cast(F, register_jitable(**PART_OPTIONS | options)(function))


def inlined(function: F) -> F:
    """A kernel for the innermost loops. A call would copy all of a game's tables onto the stack."""
    return kernel(function, forceinline=True)


def implement(generic: Callable[..., Any], cls: type, function: Callable[..., Any], inline: bool = False) -> None:
    """Have kernels call `function` in place of `generic`, when the first argument is a NamedTuple of this class."""

    @functools.wraps(function)
    def choose(first: Any, *_: Any) -> Callable[..., Any] | None:
        return function if getattr(first, "instance_class", None) is cls else None

    vars(generic).setdefault("implementations", {})[cls] = function, inline
    overload(generic, jit_options=PART_OPTIONS | {"forceinline": inline}, strict=False)(choose)


def entry(function: F) -> F:
    """A kernel that Python calls. It is cached on disk and lets other threads run."""
    compiled = numba.njit(nogil=True, **OPTIONS)(function)
    compiled._cache = KernelCache(function)
    return cast(F, compiled)


def when_compiling(tell: Callable[[str], None]) -> None:
    """Pass on a notice if this process turns out to need code that is not in the cache."""
    notices = ["Compiling the game engine. This happens once, and can take a minute."]

    class Listener(event.Listener):
        def on_start(self, _: Any) -> None:
            if notices:
                tell(notices.pop())

        def on_end(self, _: Any) -> None:
            pass

    event.register("numba:compile", Listener())
