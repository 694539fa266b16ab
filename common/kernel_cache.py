"""The disk cache of compiled code.

Numba's own notices an edit only in the file of the function that it cached, not in what that function calls. It also
keeps one index for all of a function's types, which two processes that compile at once can cross. Here each function
and signature has a file of its own, named by a hash of the sources that can be compiled into it: the shared kernels,
and those in the folders of the function and of its arguments' classes.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching, serialize
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

from common.errors import Refusal
from common.files import write_file

_ROOT = Path(__file__).parent.parent
_SHARED = ("common", "games", "players", "players/ai", "players/bots")
_FOLDER = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("redscience") / "kernels")

_CHECKSUM_BYTES = hashlib.sha256().digest_size


@functools.cache
def _digest(folder: Path) -> str:
    sources = [path.read_bytes() for path in sorted(folder.glob("*.py"))]
    return hashlib.sha256(b"".join(source for source in sources if b"common.compiled" in source)).hexdigest()


def _folder_of(module: str) -> Path:
    return Path(getattr(sys.modules[module], "__file__", None) or ".").parent


class KernelCache(caching.NullCache):
    """A file holds a checksum and then the code, since damaged machine code would crash whoever ran it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._sources = [_digest(folder) for folder in self._folders(function)]  # as they are on import

    @staticmethod
    def _folders(function: Callable[..., Any]) -> list[Path]:
        # A family's own kernels call nothing of the players'.
        shared = _SHARED[:2] if function.__module__.startswith("games.") else _SHARED
        return [*(_ROOT / name for name in shared), _folder_of(function.__module__)]

    def load_overload(self, sig: Any, target_context: Any) -> CompileResult | None:
        """None has Numba compile the function, and save it over whatever was there."""
        try:
            content = self._file(sig, target_context.codegen()).read_bytes()
        except OSError:
            return None
        checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
        if checksum != hashlib.sha256(code).digest():
            return None
        # Numba's own would first import its whole compiler, and SciPy with it: half a second and 45 MB a process.
        rtsys.initialize(target_context)
        return CompileResult._rebuild(target_context, *pickle.loads(code))

    def save_overload(self, sig: Any, cres: CompileResult) -> None:
        assert not cres.library.has_dynamic_globals, "it holds addresses that are good for this process alone"
        code = serialize.dumps(cres._reduce())
        with contextlib.suppress(OSError, Refusal):  # a full or read-only disk costs only the time to compile again
            _FOLDER.mkdir(parents=True, exist_ok=True)
            write_file(str(self._file(sig, cres.codegen)), [hashlib.sha256(code).digest(), code])

    def _file(self, signature: Any, codegen: Any) -> Path:
        modules = [each.instance_class.__module__ for each in signature if hasattr(each, "instance_class")]
        versions = numba.__version__, sys.version, codegen.magic_tuple(), self._function.__module__
        key = repr((versions, str(signature), modules, self._sources, [_digest(_folder_of(name)) for name in modules]))
        return _FOLDER / f"{self._function.__name__}-{hashlib.sha256(key.encode()).hexdigest()[:20]}.kernel"
