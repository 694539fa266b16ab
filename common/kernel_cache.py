"""The disk cache of compiled code.

Numba's own notices an edit only in the file of the function that it cached, not in what that function calls. It also
keeps one index for all of a function's types, which two processes that compile at once can cross. Here each function
and signature has files of its own, named by a hash of the sources that can be compiled into it: the shared kernels, and
those in the folders of the function and of its arguments' classes.
"""

import functools
import hashlib
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching
from numba.core.runtime import rtsys

_ROOT = Path(__file__).parent.parent
_SHARED = ("common", "games", "players", "players/ai", "players/bots")
_FOLDER = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("redscience") / "kernels")

numba.config.CACHE_DIR = str(_FOLDER)


@functools.cache
def _digest(folder: Path) -> str:
    sources = [path.read_bytes() for path in sorted(folder.glob("*.py"))]
    return hashlib.sha256(b"".join(source for source in sources if b"common.compiled" in source)).hexdigest()


def _folder_of(module: str) -> Path:
    return Path(getattr(sys.modules[module], "__file__", None) or ".").parent


class KernelCache(caching.FunctionCache):
    """Numba calls it under its compiler lock, so one signature is at hand at a time."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._sources = [_digest(folder) for folder in self._folders(function)]  # as they are on import

    @staticmethod
    def _folders(function: Callable[..., Any]) -> list[Path]:
        # A family's own kernels call nothing of the players'.
        shared = _SHARED[:2] if function.__module__.startswith("games.") else _SHARED
        return [*(_ROOT / name for name in shared), _folder_of(function.__module__)]

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        self._turn_to(sig)
        # Numba's own would first import its whole compiler, and SciPy with it: half a second and 45 MB a process.
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        self._turn_to(sig)
        try:
            _FOLDER.mkdir(parents=True, exist_ok=True)
            super().save_overload(sig, data)
        except OSError:  # a full or read-only disk costs only the time to compile again
            pass

    def _turn_to(self, signature: Any) -> None:
        modules = [each.instance_class.__module__ for each in signature if hasattr(each, "instance_class")]
        versions = numba.__version__, sys.version, self._py_func.__module__
        key = repr((versions, str(signature), modules, self._sources, [_digest(_folder_of(name)) for name in modules]))
        name = f"{self._py_func.__name__}-{hashlib.sha256(key.encode()).hexdigest()[:20]}"
        self._cache_file = caching.IndexDataCacheFile(str(_FOLDER), name, source_stamp=0)
