"""Sets of spaces for kernels: space s is bit `s % 64` of word `s // 64`.

A set is passed as a pointer to its words. An array would be seven arguments, and several times the code to compile.
These functions exist only in compiled code.
"""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from common.compiled import inlined
from games.grid.layout import WORDS

Pointer = Any


def packed(spaces: Iterable[int]) -> list[int]:
    """A set's words, for Python."""
    whole = sum(1 << space for space in {*spaces}).to_bytes(8 * WORDS, "little")
    return [int.from_bytes(whole[start : start + 8], "little", signed=True) for start in range(0, len(whole), 8)]


def unpacked(words: Iterable[int]) -> list[int]:
    """A set's spaces, for Python."""
    return [64 * place + bit for place, word in enumerate(words) for bit in range(64) if (word >> bit) & 1]


@intrinsic
def at(_: Any, numbers: Any, place: Any) -> Any:
    """A pointer to one of the numbers in a contiguous array, counted as if it were flat; or one further on."""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        first = (
            context.make_array(numbers)(context, builder, given[0]).data
            if isinstance(numbers, types.Array)
            else given[0]
        )
        return builder.gep(first, [given[1]], inbounds=True)

    return types.CPointer(numbers.dtype)(numbers, types.int64), build


@intrinsic(prefer_literal=True)
def room(_: Any, count: Any) -> Any:
    """A pointer to a constant number of words on the stack, which hold rubbish. They last until the kernel returns."""
    if not isinstance(count, types.IntegerLiteral):
        return None

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return cgutils.alloca_once(builder, ir.IntType(64), count.literal_value)

    return types.CPointer(types.int64)(count), build


@intrinsic
def size(_: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, given: builder.ctpop(given[0])


@intrinsic
def lowest(_: Any, word: Any) -> Any:
    """The number of a word's lowest bit."""
    return types.int64(types.int64), lambda context, builder, signature, given: builder.cttz(
        given[0], cgutils.false_bit
    )


@intrinsic
def above_highest(_: Any, word: Any) -> Any:
    """How many bits lie above a word's highest."""
    return types.int64(types.int64), lambda context, builder, signature, given: builder.ctlz(
        given[0], cgutils.false_bit
    )


@intrinsic
def rest(_: Any, word: Any) -> Any:
    """A word without its lowest bit. Numba's own subtraction may not overflow, as this does at the top bit."""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.and_(given[0], builder.sub(given[0], given[0].type(1)))

    return types.int64(types.int64), build


@intrinsic
def window(_: Any, high: Any, low: Any, shift: Any) -> Any:
    """The 64 bits of two words that begin at a bit of the low one."""

    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        word = ir.IntType(64)
        return builder.call(
            builder.module.declare_intrinsic("llvm.fshr", [word], ir.FunctionType(word, [word] * 3)), given
        )

    return types.int64(types.int64, types.int64, types.int64), build


@inlined
def has(spaces: Pointer, space: int) -> int:
    return (spaces[space >> 6] >> (space & 63)) & 1


@inlined
def add(spaces: Pointer, space: int) -> None:
    spaces[space >> 6] |= 1 << (space & 63)


@inlined
def remove(spaces: Pointer, space: int) -> None:
    spaces[space >> 6] &= ~(1 << (space & 63))


@inlined
def clear(spaces: Pointer) -> None:
    """Empty a set that has room for any board."""
    for word in range(WORDS):
        spaces[word] = 0
