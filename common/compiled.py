"""How hot loops are compiled. `common.kernel_cache` keeps the machine code.

A file that only holds constants for kernels must mention common.compiled in a comment, so that the cache watches it.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from common.kernel_cache import KernelCache
from common.kernel_parts import PartCompiler

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing: callers hand them every array. That lets us switch off Numba's reference counting, which
# would otherwise cost more than the rules of a game do.
OPTIONS = {"_nrt": False, "error_model": "numpy"}
PART_OPTIONS = OPTIONS | {"pipeline_class": PartCompiler}

# An index of this type spares the check for a negative one, which in an innermost loop is much of the work.
unsigned: Any = numba.uint64


def kernel(function: F) -> F:
    """Compiled into whichever kernel calls it. From Python it stays a plain function."""
    return cast(F, register_jitable(forceinline=False, **PART_OPTIONS)(function))


def inlined(function: F) -> F:
    """A kernel for the innermost loops. A call would copy all of a game's tables onto the stack."""
    return cast(F, register_jitable(forceinline=True, **PART_OPTIONS)(function))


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
