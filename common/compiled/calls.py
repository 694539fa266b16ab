"""Calling a part's function through its handle.

A handle points to a table of 64-bit words: the address of the part's data, and then that of each function, in the order
of its interface's methods. The functions follow C's convention, so anything that makes machine code can supply them.
Each takes the data first. A one-dimensional array is a pointer and a length, and a NamedTuple by value is its fields.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import typing
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate
from numba.extending import NativeValue, infer_getattr, lower_builtin, unbox

from common.compiled import kernels
from common.compiled.pinning import POINTER, WORD, block_bytes, load_word, make_array
from common.compiled.signatures import HandleType, PinnedType


@unbox(HandleType)
def _unbox(kind: HandleType, value: Any, c: Any) -> NativeValue:
    return NativeValue(c.builder.bitcast(c.pyapi.long_as_voidptr(value), POINTER))


@infer_getattr
class _Methods(AttributeTemplate):
    key = HandleType

    def generic_resolve(self, handle: HandleType, name: str) -> Any:
        if name not in handle.members:
            return None

        class Typing(AbstractTemplate):
            key = HandleType, name

            def generic(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
                result, expected = handle.members[name]
                convertible = len(arguments) == len(expected) and all(
                    map(self.context.can_convert, arguments, expected)
                )
                return typing.signature(result, *expected, recvr=handle) if convertible else None

        return types.BoundFunction(Typing, handle)


def allow_calling(name: str) -> None:
    """Have compiled code call methods of this name through their handle's table."""

    def lower(context: Any, builder: Any, signature: Any, values: Sequence[Any]) -> Any:
        handle, *kinds = signature.args
        table, *given = values
        function_type = _function_type(context, signature.return_type, kinds)
        function = load_word(builder, table, 1 + [*handle.members].index(name), function_type.as_pointer())
        flat = [load_word(builder, table, 0, POINTER)]
        for kind, value in zip(kinds, given, strict=True):
            flat += _flattened(context, builder, kind, value)
        result = builder.call(function, flat)
        return context.get_dummy_value() if signature.return_type == types.none else result

    lower_builtin((HandleType, name), HandleType, types.VarArg(types.Any))(lower)


def exported(context: Any, module: Any, function: Callable[..., Any], data: PinnedType, signature: Any) -> Any:
    """Add to a module a function of C's convention that calls this kernel, and return it."""
    result_kind, kinds = signature
    callee = kernels.compiled(function, (data, *kinds))
    context.add_linking_libs([callee.library])
    outer = ir.Function(module, _function_type(context, result_kind, kinds), module.get_unique_name(function.__name__))
    outer.linkage = "internal"
    outer.args[0].attributes.dereferenceable = block_bytes(data)
    builder = ir.IRBuilder(outer.append_basic_block())
    flat = iter(outer.args)
    values = [_gathered(context, builder, kind, flat) for kind in (data, *kinds)]
    _, result = context.call_internal_no_propagate(builder, callee.fndesc, callee.signature, values)
    if result_kind == types.none:
        builder.ret_void()
    else:
        builder.ret(context.cast(builder, result, callee.signature.return_type, result_kind))
    return outer


def write_addresses(context: Any, builder: Any, table: Any, functions: Sequence[Any]) -> None:
    for place, function in enumerate(functions):
        builder.store(builder.ptrtoint(function, WORD), builder.gep(table, [WORD(place)]))


def _function_type(context: Any, result: Any, kinds: Sequence[Any]) -> ir.FunctionType:
    flat = [each for kind in kinds for each in _flat_types(context, kind)]
    return ir.FunctionType(ir.VoidType() if result == types.none else context.get_value_type(result), [POINTER, *flat])


def _flat_types(context: Any, kind: Any) -> list[Any]:
    if isinstance(kind, types.Array):
        return [context.get_data_type(kind.dtype).as_pointer(), *[WORD] * kind.ndim]
    if isinstance(kind, types.BaseTuple):
        return [each for field in kind for each in _flat_types(context, field)]
    return [context.get_value_type(kind)]


def _flattened(context: Any, builder: Any, kind: Any, value: Any) -> list[Any]:
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder, value)
        return [array.data, *(builder.extract_value(array.shape, axis) for axis in range(kind.ndim))]
    if isinstance(kind, types.BaseTuple):
        fields = ((field, builder.extract_value(value, place)) for place, field in enumerate(kind))
        return [each for field in fields for each in _flattened(context, builder, *field)]
    return [value]


def _gathered(context: Any, builder: Any, kind: Any, flat: Iterator[Any]) -> Any:
    if isinstance(kind, types.Array):
        return make_array(context, builder, kind, next(flat), [next(flat) for _ in range(kind.ndim)])
    if isinstance(kind, types.BaseTuple):
        return context.make_tuple(builder, kind, [_gathered(context, builder, field, flat) for field in kind])
    return next(flat)
