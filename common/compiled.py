"""How hot loops are compiled and where the machine code is kept.

Numba's disk cache notices an edit only in the file of the function that it cached, not in what that function calls.
So the cache folder is named after every source file that mentions this module. A file that only holds constants for
kernels joins in by mentioning it in a comment.
"""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing: callers hand them every array. That lets us switch off Numba's reference counting, which
# would otherwise cost more than the rules of a game do.
OPTIONS = {"_nrt": False, "error_model": "numpy"}

# An index of this type spares the check for a negative one, which in an innermost loop is much of the work.
unsigned: Any = numba.uint64


def _cache_folder() -> Path:
    root = Path(__file__).parent.parent
    digest = hashlib.sha256(Path(__file__).read_bytes())
    for package in ("common", "games", "players"):
        for path in sorted((root / package).rglob("*.py")):
            source = path.read_bytes()
            if b"common.compiled" in source:
                digest.update(source)
    base = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("redscience") / "kernels"
    return Path(base) / digest.hexdigest()[:16]


numba.config.CACHE_DIR = str(_cache_folder())


def kernel(function: F) -> F:
    """Compiled into whichever kernel calls it. From Python it stays a plain function."""
    return cast(F, register_jitable(**OPTIONS)(function))


def inlined(function: F) -> F:
    """A kernel for the innermost loops. A call would copy all of a game's tables onto the stack."""
    return cast(F, register_jitable(forceinline=True, **OPTIONS)(function))


def entry(function: F) -> F:
    """A kernel that Python calls. It is cached on disk and lets other threads run."""
    return cast(F, numba.njit(cache=True, nogil=True, **OPTIONS)(function))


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
