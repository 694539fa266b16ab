"""Making one move from Python, at little more than the cost of the move.

An ordinary call of a kernel finds the type of every table and unpacks it, which takes several microseconds. Here a
game's tables are unpacked once, into a block of memory, and the compiled code is called with no look at the types.
"""

import functools
from typing import Any

import numba
import numpy as np
from numba.core import types
from numba.extending import intrinsic

from common.compiled import OPTIONS, entry
from common.compiled.cache import KernelCache
from games.interface import Game
from games.kernel import MOVER, OVER, apply, copy_into, legal_moves

_NUMBERS = types.int64[::1]


class MoveTexts(dict[int, str]):
    """Each move's text, written when it is first wanted."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def __missing__(self, move: int) -> str:
        return self.setdefault(move, self.game.move_text(move))


class Stepper:
    """A game's compiled step. It works on cells: a state of `size` numbers, followed by its legal moves."""

    def __init__(self, game: Game) -> None:
        self.game, self.size, self.text_of = game, len(game.first_state), MoveTexts(game).__getitem__
        self.cell_count = self.size + game.max_legal
        self._tables = game.tables  # the block points into its arrays
        kind, context = numba.typeof(self._tables), _step.targetctx
        self.block = np.empty(context.get_abi_sizeof(context.get_value_type(kind)) // 8 + 1, np.int64)
        _pin(self._tables, self.block)
        arguments = types.TypeRef(kind), _NUMBERS, _NUMBERS, _NUMBERS, types.int64, _NUMBERS, types.int64, types.int64
        self.step = _step.compile(arguments)


stepper_of = functools.lru_cache(maxsize=64)(Stepper)


def _address(context: Any, builder: Any, kind: Any, block: Any) -> Any:
    data = context.make_array(_NUMBERS)(context, builder, block).data
    return builder.bitcast(data, context.get_value_type(kind).as_pointer())


@intrinsic
def _store(typing: Any, tables: Any, block: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[0], _address(context, builder, tables, values[1]))

    return types.none(tables, block), generate


@intrinsic
def _load(typing: Any, kind: Any, block: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, kind.instance_type, values[1]))

    return kind.instance_type(kind, block), generate


@entry
def _pin(tables: Any, block: np.ndarray) -> None:
    _store(tables, block)


@numba.njit(**OPTIONS)  # it keeps the interpreter's lock, since taking that back can cost more than a move
def _step(
    kind: Any, block: Any, before: np.ndarray, after: np.ndarray, size: int, played: np.ndarray, start: int, stop: int
) -> int:
    """Fill the cells that follow some of the moves `played`, and return where their legal moves end."""
    tables, state = _load(kind, block), after[:size]
    copy_into(state, before[:size])
    for i in range(start, stop):
        apply(tables, state, played[i])
    return size if state[MOVER] == OVER else size + legal_moves(tables, state, after[size:])


class _StepCache(KernelCache):
    """The step names its tables only by their type, and the family's kernels must still count in its fingerprint."""

    def _file(self, signature: Any, codegen: Any) -> Any:
        return super()._file((signature[0].instance_type, *signature[1:]), codegen)


_step._cache = _StepCache(_step.py_func)
