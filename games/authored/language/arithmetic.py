"""Python's arithmetic, but for what the language makes a fault. Constants and the debugging run both use it."""

import ast
import operator
from collections.abc import Callable, Iterable
from typing import Any

from games.authored.language import limits

OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
}
COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
TOO_LARGE = "a number grows past 64 bits"


def fitting(value: Any) -> Any:
    if isinstance(value, int) and not limits.SMALLEST <= value <= limits.LARGEST:
        raise OverflowError(TOO_LARGE)
    return value


def calculate(function: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    """What would take Python long, or give a fraction, is stopped before it is tried."""
    if isinstance(left, str) or isinstance(right, str):
        raise TypeError("arithmetic needs numbers, not words")
    if isinstance(left, int) and isinstance(right, int):
        if function is operator.pow and right < 0:
            raise ValueError("a negative power is not a whole number")
        if right > 64 and ((function is operator.pow and abs(left) > 1) or (function is operator.lshift and left)):
            raise OverflowError(TOO_LARGE)
    elif function is operator.mul:
        items, times = (left, right) if isinstance(left, tuple) else (right, left)
        if isinstance(times, int) and len(items) * times > limits.CONSTANT_STEPS:
            raise OverflowError("a tuple grows too long")
    return fitting(function(left, right))


def total(numbers: Iterable[Any], start: Any = 0) -> Any:
    for number in numbers:
        start = calculate(operator.add, start, number)
    return start


def from_zero(index: Any) -> Any:
    if isinstance(index, int) and index < 0:
        raise IndexError(f"the index is {index}, and indices count from 0")
    return index
