"""Handing a NamedTuple to compiled code as one pointer.

By value, a game's tables would be over a hundred arguments to every call, and most of the code to compile. So its
fields are written once into a block of 64-bit words: one for a number or a pointer, and for an array its address and
then its shape. A kernel reads a field from there when it needs it.
"""

import functools
import struct
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import NativeValue, infer_getattr, lower_getattr_generic, models, register_model, unbox
from numba.np.numpy_support import as_dtype

from common.compiled.signatures import HandleType, PinnedType, pinned_type

T = TypeVar("T")
WORD = ir.IntType(64)
POINTER = WORD.as_pointer()


class Pinned:
    """In Python it has the NamedTuple's fields, and keeps their arrays alive. Only the arrays' contents may change."""

    def __init__(self, value: Any) -> None:
        self._value = value
        self._numba_type_ = pinned_type(value.__class__)
        vars(self).update(value._asdict())
        words: list[Any] = []
        for name, kind in self._numba_type_.members.items():
            if isinstance(kind, PinnedType):
                setattr(self, name, pinned(getattr(self, name)))
            words += _words(name, getattr(self, name), kind)
        self._block = np.frombuffer(_packer(self._numba_type_).pack(*words), np.uint8)
        self._address = self._block.ctypes.data

    def __reduce__(self) -> tuple[Any, ...]:
        return pinned, (self._value,)  # a copy must not point into the original's arrays


def pinned(value: T) -> T:
    return cast(T, value if isinstance(value, Pinned) else Pinned(value))


def unpinned(value: T) -> T:
    return cast(T, value._value if isinstance(value, Pinned) else value)


def _words(name: str, value: Any, kind: Any) -> tuple[Any, ...]:
    if isinstance(kind, types.Array):
        if (value.dtype, value.ndim) != _form(kind) or not value.flags.c_contiguous:
            raise TypeError(f"{name} must be a contiguous {kind}.")
        return value.ctypes.data, *value.shape
    if isinstance(kind, PinnedType | HandleType) and value._numba_type_ != kind:
        raise TypeError(f"{name} must be a {kind}.")
    return (value._address if isinstance(kind, PinnedType) else value,)


@functools.cache
def _form(kind: Any) -> tuple[np.dtype, int]:
    return as_dtype(kind.dtype), kind.ndim


def _size(kind: Any) -> int:
    return 1 + kind.ndim if isinstance(kind, types.Array) else 1


@functools.cache
def _packer(kind: PinnedType) -> struct.Struct:
    codes = ("d" if field == types.float64 else "q" * _size(field) for field in kind.members.values())
    return struct.Struct("=" + "".join(codes))


def block_bytes(kind: PinnedType) -> int:
    return _packer(kind).size


def load_word(builder: Any, block: Any, place: int, as_type: Any = WORD) -> Any:
    """A block never changes. Knowing that, LLVM keeps what it has read in a register."""
    address = builder.gep(block, [WORD(place)], inbounds=True)
    word = builder.load(builder.bitcast(address, as_type.as_pointer()))
    word.set_metadata("invariant.load", builder.module.add_metadata([]))
    return word


def make_array(context: Any, builder: Any, kind: Any, data: Any, shape: list[Any]) -> Any:
    """A contiguous array that owns no memory."""
    item_size = context.get_abi_sizeof(context.get_data_type(kind.dtype))
    strides = [WORD(item_size)]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length, flags=["nsw"]))
    array = context.make_array(kind)(context, builder)
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=item_size, meminfo=None)
    return array._getvalue()


@register_model(PinnedType)
@register_model(HandleType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, POINTER)


@unbox(PinnedType)
def _unbox(kind: PinnedType, value: Any, c: Any) -> NativeValue:
    address = c.pyapi.object_getattr_string(value, "_address")
    pointer = c.pyapi.long_as_voidptr(address)
    c.pyapi.decref(address)
    return NativeValue(c.builder.bitcast(pointer, POINTER))


@infer_getattr
class _Fields(AttributeTemplate):
    key = PinnedType

    def generic_resolve(self, kind: PinnedType, name: str) -> Any:
        return kind.members.get(name)


@lower_getattr_generic(PinnedType)
def _read_field(context: Any, builder: Any, kind: PinnedType, block: Any, name: str) -> Any:
    fields = [*kind.members.values()]
    place = sum(map(_size, fields[: [*kind.members].index(name)]))
    field = kind.members[name]
    if isinstance(field, types.Array):
        data = load_word(builder, block, place, context.get_data_type(field.dtype).as_pointer())
        shape = [_load_length(builder, block, place + 1 + axis) for axis in range(field.ndim)]
        return make_array(context, builder, field, data, shape)
    if field == types.boolean:
        return builder.icmp_unsigned("!=", load_word(builder, block, place), WORD(0))
    word = load_word(builder, block, place, context.get_value_type(field))
    if isinstance(field, PinnedType):
        word.set_metadata("dereferenceable", builder.module.add_metadata([WORD(block_bytes(field))]))
    return word


def _load_length(builder: Any, block: Any, place: int) -> Any:
    length = load_word(builder, block, place)
    length.set_metadata("range", builder.module.add_metadata([WORD(0), WORD(2**62)]))
    return length
