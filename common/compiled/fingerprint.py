"""Hash all that is compiled into a kernel: its code, and every function and constant that the code names, in any file.

So an edit recompiles the kernels that it can change and no others, and files can move freely.
"""

import hashlib
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

# The cache's key has these libraries' versions, and the text of our own compiler.
_LIBRARIES = ("numpy", "numba", "llvmlite", "math", "builtins", "common.compiled.calls")


def fingerprint(sources: Any) -> str:
    """`sources` is a function, a constant, or a tuple of these."""
    return hashlib.sha256(repr([*_describe(sources, set())]).encode()).hexdigest()


def _describe(value: Any, seen: set[int]) -> Iterator[Any]:
    value = getattr(value, "_defn", value)  # within a Numba intrinsic
    if isinstance(value, np.ndarray):
        yield value.dtype, value.shape, value.tobytes()
    elif isinstance(value, tuple | list):
        yield [[*_describe(each, seen)] for each in value]
    elif isinstance(value, frozenset):
        yield sorted(map(repr, value))
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, [*_describe(value.co_consts, seen)]
    elif isinstance(value, FunctionType) and not value.__module__.startswith(_LIBRARIES):
        yield value.__name__
        if id(value) not in seen:
            seen.add(id(value))
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            named = [*_globals_of(value.__code__, value.__globals__)]
            inlined = getattr(value, "inlined", False)
            yield from _describe((value.__code__, value.__defaults__, inlined, cells, named), seen)
    elif callable(value) or isinstance(value, ModuleType):
        yield getattr(value, "__name__", str(value)), getattr(value, "_fields", None)
    else:
        yield value


def _globals_of(code: CodeType, namespace: dict[str, Any]) -> Iterator[Any]:
    """The globals that code reads, and what it reads from those that are modules."""
    for name in code.co_names:
        yield (value := namespace.get(name))
        if isinstance(value, ModuleType) and not value.__name__.startswith(_LIBRARIES):
            yield from (vars(value).get(attribute) for attribute in code.co_names)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_of(inner, namespace)
