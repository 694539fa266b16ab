"""The disk cache of compiled code.

Numba's own notices an edit only in the file of the function that it cached, not in what that function calls. It also
keeps one index for all of a function's types, which two processes that compile at once can cross. Here each entry has a
file of its own, named by a fingerprint of all that is compiled into it.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import caching, registry, serialize
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

from common.errors import Refusal
from common.files import write_file

FOLDER = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("redscience") / "kernels")
_CHECKSUM_BYTES = hashlib.sha256().digest_size


@functools.cache
def _compiler() -> bytes:
    """All that decides the machine code besides the kernels: the libraries, the processor, and this package."""
    processor = registry.cpu_target.target_context.codegen().magic_tuple()
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    return hashlib.sha256(repr((numba.__version__, np.__version__, sys.version, processor, sources)).encode()).digest()


class KernelCache(caching.NullCache):
    """A file holds a checksum and then the code, since damaged machine code would crash whoever ran it."""

    def __init__(self, name: str, fingerprint: str) -> None:
        key = hashlib.sha256(_compiler() + fingerprint.encode()).hexdigest()
        self._file = FOLDER / f"{name}-{key[:20]}.kernel"

    def has_code(self) -> bool:
        return self._code() is not None

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock  # slow to load, and only compiling needs it

        with contextlib.ExitStack() as held:
            with contextlib.suppress(OSError):  # nobody can save the code here, so there is nobody to wait for
                held.enter_context(FileLock(FOLDER / "locks" / self._file.stem))
            yield

    def load_overload(self, sig: Any, target_context: Any) -> CompileResult | None:
        """None has Numba compile the function, and save it over whatever was there."""
        if (code := self._code()) is None:
            return None
        # Numba's own would first import its whole compiler, and SciPy with it: half a second and 45 MB a process.
        rtsys.initialize(target_context)
        return CompileResult._rebuild(target_context, *pickle.loads(code))

    def save_overload(self, sig: Any, cres: CompileResult) -> None:
        assert not cres.library.has_dynamic_globals, "it holds addresses that are good for this process alone"
        code = serialize.dumps(cres._reduce())
        with contextlib.suppress(OSError, Refusal):  # a full or read-only disk costs only the time to compile again
            FOLDER.mkdir(parents=True, exist_ok=True)
            write_file(str(self._file), [hashlib.sha256(code).digest(), code])

    def _code(self) -> bytes | None:
        try:
            content = self._file.read_bytes()
        except OSError:
            return None
        checksum, code = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
        return code if checksum == hashlib.sha256(code).digest() else None
