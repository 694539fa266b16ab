"""The disk cache of compiled code.

Numba's own notices an edit only in the file of the function that it cached, not in what that function calls. It also
keeps one index for all of a function's types, which two processes that compile at once can cross. Here each function
and signature has a file of its own, named by a fingerprint of all that is compiled into it.
"""

import contextlib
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
from numba.core import caching, serialize
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

from common.compiled.fingerprint import fingerprint
from common.errors import Refusal
from common.files import write_file

_FOLDER = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("redscience") / "kernels")
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_COMPILER = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))


def _classes(types: Any) -> Iterator[type]:
    """The NamedTuple classes among Numba's types, however deeply they are nested."""
    for each in types:
        if isinstance(each, numba.types.BaseNamedTuple):
            yield each.instance_class
            yield from _classes(each)


class KernelCache(caching.NullCache):
    """A file holds a checksum and then the code, since damaged machine code would crash whoever ran it."""

    def __init__(self, function: Any) -> None:
        self._function = function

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
        classes = [*_classes(signature)]
        versions = numba.__version__, np.__version__, sys.version, codegen.magic_tuple(), _COMPILER
        arguments = str(signature), [(each.__module__, vars(each)["_fields"]) for each in classes]
        key = repr((versions, arguments, fingerprint(self._function, classes)))
        return _FOLDER / f"{self._function.__name__}-{hashlib.sha256(key.encode()).hexdigest()[:20]}.kernel"
