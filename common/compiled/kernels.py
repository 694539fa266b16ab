"""Kernels: functions that are compiled into whichever entry or part calls them. From Python they stay plain."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba import types
from numba.core import compiler, errors, registry
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from common.compiled.linking import KernelCompiler

F = TypeVar("F", bound=Callable[..., Any])

# An index of this type spares the check for a negative one, which in an innermost loop is much of the work.
unsigned: Any = numba.uint64


def kernel(function: F) -> F:
    class Typing(AbstractTemplate):
        key = function

        def generic(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            assert not keywords, "a kernel takes its arguments by position"
            return compiled(function, tuple(map(_widened, arguments))).signature

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee = compiled(function, signature.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, signature, values)

    infer_global(function, types.Function(Typing))
    lower_builtin(function, types.VarArg(types.Any))(lower)
    return function


def _widened(kind: Any) -> Any:
    """A constant or a narrow number would otherwise have the kernel compiled once more."""
    return types.int64 if isinstance(kind, types.Integer) and kind.signed else types.unliteral(kind)


def inlined(function: F) -> F:
    """A kernel for the innermost loops, which is never left as a call."""
    vars(function)["inlined"] = True
    return kernel(function)


@functools.cache
def compiled(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Kernels allocate nothing, since callers hand them every array. So there is no counting of references."""
    flags = compiler.Flags()
    flags.nrt = False
    flags.error_model = "numpy"
    flags.forceinline = getattr(function, "inlined", False)
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    contexts = registry.cpu_target.typing_context, registry.cpu_target.target_context
    try:
        return compiler.compile_extra(*contexts, function, arguments, None, flags, {}, pipeline_class=KernelCompiler)
    except errors.NumbaError as error:  # Numba would try each caller again and again, and bury the cause
        raise TypeError(f"{function.__qualname__} cannot be compiled. {error}") from None
