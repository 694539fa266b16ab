"""A board of up to 64 spaces as bitboards, with a bit for each space.

The board has no spare bits to stop a line at its edge, so a line is tested against a mask of each window.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from common.compiled import inlined, unsigned
from games.line.layout import EMPTY
from games.line.tables import (
    BITS,
    MASKS_AT_ONCE,
    STACK,
    STEP_COLUMNS,
    STEP_MATTERS,
    STEP_MOVE,
    STEP_TAKEN,
    WINDOW_MASKS,
    Tables,
)

_BITS_OF_BYTE = np.array([sorted(range(8), key=lambda bit: (~byte >> bit) & 1) for byte in range(256)], np.int8)
_EACH_BYTE = 0x0101010101010101


class Pieces(NamedTuple):
    """The spaces that hold a piece, and the two binary digits of its colour. Three numbers stay in registers."""

    taken: int
    low: int
    high: int


@inlined
def pieces_on(tables: Tables, board: np.ndarray) -> Pieces:
    taken = low = high = 0
    for space in range(tables.spaces):
        held = board[unsigned(space)]
        taken |= ((~held >> 63) & 1) << space
        low |= (held & 1) << space
        high |= ((held >> 1) & 1) << space
    return Pieces(taken, low & taken, high & taken)


@inlined
def toggled(pieces: Pieces, bits: int, colour: int) -> Pieces:
    """With pieces of a colour put on these spaces, or taken from them."""
    return Pieces(pieces.taken ^ bits, pieces.low ^ (bits & -(colour & 1)), pieces.high ^ (bits & -(colour >> 1)))


@inlined
def of_colour(pieces: Pieces, colour: int) -> int:
    return pieces.taken & (pieces.low ^ ((colour & 1) - 1)) & (pieces.high ^ ((colour >> 1) - 1))


@intrinsic
def _within(_: Any, masks: Any, at: Any, bits: Any) -> Any:
    """Whether the bits include any of the MASKS_AT_ONCE masks from `at` on, in one vector operation.

    LLVM's own vector loops take longer to begin than these few masks take to test.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.IntType(BITS), MASKS_AT_ONCE)
        first = builder.gep(context.make_array(masks)(context, builder, arguments[0]).data, [arguments[1]])
        absent = zeros = ir.Constant(vector, [0] * MASKS_AT_ONCE)
        for lane in range(MASKS_AT_ONCE):
            absent = builder.insert_element(absent, builder.not_(arguments[2]), ir.IntType(32)(lane))
        lacking = builder.and_(builder.load(builder.bitcast(first, vector.as_pointer()), align=8), absent)
        lanes = builder.bitcast(builder.icmp_unsigned("==", lacking, zeros), ir.IntType(MASKS_AT_ONCE))
        return builder.icmp_unsigned("!=", lanes, lanes.type(0))

    return types.boolean(masks, types.int64, types.int64), generate


@inlined
def in_line(tables: Tables, own: int, space: int) -> bool:
    """Whether these pieces fill a window through the space."""
    row = tables.masks[unsigned(space)]
    at = WINDOW_MASKS
    while at < tables.step_masks:
        if _within(row, at, own):
            return True
        at += MASKS_AT_ONCE
    return False


@inlined
def longest_row(tables: Tables, own: int) -> int:
    longest = 0
    for direction in range(len(tables.strides)):
        ends = own
        length = 0
        while ends:
            ends = ((ends & tables.strides[direction, 1]) << tables.strides[direction, 0]) & own
            length += 1
        longest = max(longest, length)
    return max(longest, int(own != 0))


@inlined
def open_stacks(tables: Tables, board: np.ndarray, taken: int) -> tuple[int, int]:
    """A bit for each stack that can take a piece, and how many those are."""
    stacks = count = 0
    for stack in range(tables.floor):
        if tables.floor == tables.spaces:
            has_room = int(board[unsigned(stack)] == EMPTY)
        else:
            has_room = int((tables.masks[unsigned(stack), STACK] & ~taken) != 0)
        stacks |= has_room << stack
        count += has_room
    return stacks, count


@inlined
def steps(tables: Tables, taken: int, movable: int, moves: np.ndarray) -> int:
    """Write the steps of these pieces, in the engine's order, and return how many."""
    count = 0
    while movable:
        source = trailing_zeros(movable)
        movable = movable ^ (1 << source)
        row = tables.masks[unsigned(source)]
        for at in range(tables.step_masks, len(row), STEP_COLUMNS):
            moves[unsigned(count)] = row[unsigned(at + STEP_MOVE)]
            count += (taken & row[unsigned(at + STEP_MATTERS)]) == row[unsigned(at + STEP_TAKEN)]
    return count


@inlined
def nth_bit_of_byte(byte: Any, n: Any) -> int:
    return int(np.int64(_BITS_OF_BYTE[unsigned(byte), unsigned(n)]))


@inlined
def nth_bit(bits: int, n: int) -> int:
    """The place of a set bit, counted from the lowest. With no branch, it finds the byte from the running counts."""
    counts = unsigned(bits) - unsigned((bits >> 1) & (0x55 * _EACH_BYTE))
    counts = (counts & unsigned(0x33 * _EACH_BYTE)) + ((counts >> unsigned(2)) & unsigned(0x33 * _EACH_BYTE))
    counts = ((counts + (counts >> unsigned(4))) & unsigned(0x0F * _EACH_BYTE)) * unsigned(_EACH_BYTE)
    passed = ((unsigned(n + 0x80) * unsigned(_EACH_BYTE) - counts) >> unsigned(7)) & unsigned(_EACH_BYTE)
    start = np.int64((passed * unsigned(_EACH_BYTE)) >> unsigned(56)) * 8
    before = (np.int64(counts << unsigned(8)) >> start) & 0xFF
    return int(start + nth_bit_of_byte((bits >> start) & 0xFF, n - before))
