"""From annotations to Numba's types.

| annotation | in compiled code |
| --- | --- |
| `int`, `float`, `bool`, `None`, a tuple of these | the same, in 64 bits |
| `Annotated[np.ndarray, dtype, dimensions]` | a contiguous array; with no dimensions, one of its records |
| a NamedTuple's class | a pointer to one that is pinned |
| `ByValue[…]` of one | the NamedTuple itself, which compiled code can make |
| an `Interface` | a handle |
| `Any`, for a field | nothing: only Python sees that field |
"""

import functools
import hashlib
import inspect
from collections.abc import Callable
from typing import Annotated, Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from numba import from_dtype, types

T = TypeVar("T")
ByValue = Annotated[T, "by value"]
Wholes = Annotated[np.ndarray, np.int64, 1]
Wholes2D = Annotated[np.ndarray, np.int64, 2]
Reals = Annotated[np.ndarray, np.float64, 1]
Reals2D = Annotated[np.ndarray, np.float64, 2]
Generator = Annotated[np.ndarray, np.uint64, 1]  # see `common.compiled.randomness`

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, type(None): types.none}


class PointerType(types.Type):
    """A pointer to something with named members. Its name stands for all of them, so that the cache sees a change."""

    def __init__(self, name: str, members: dict[str, Any]) -> None:
        self.members = members
        digest = hashlib.sha256(repr(members).encode()).hexdigest()
        super().__init__(f"{name}_{digest[:12]}")


class PinnedType(PointerType):
    """Its members are the types of a NamedTuple's fields."""


class HandleType(PointerType):
    """Its members are the signatures of an interface's methods, without `self`."""


def type_of(annotation: Any) -> Any:
    if annotation in _SCALARS:
        return _SCALARS[annotation]
    if get_origin(annotation) is tuple:
        return types.BaseTuple.from_types([*map(type_of, get_args(annotation))])
    if get_origin(annotation) is Annotated:
        return _annotated_type(*get_args(annotation))
    if hasattr(annotation, "_fields"):
        return pinned_type(annotation)
    if isinstance(getattr(annotation, "_numba_type_", None), HandleType):
        return annotation._numba_type_
    raise TypeError(f"Compiled code cannot take {annotation}. See {__name__} for what it can.")


def _annotated_type(cls: Any, *details: Any) -> Any:
    if details == ("by value",):
        return types.BaseTuple.from_types([*_field_types(cls).values()], cls)
    dtype, dimensions = details
    element = from_dtype(np.dtype(dtype))
    return types.Array(element, dimensions, "C") if dimensions else element


@functools.cache
def pinned_type(cls: type) -> PinnedType:
    return PinnedType(cls.__name__, _field_types(cls))


def _field_types(cls: type) -> dict[str, Any]:
    hints = get_type_hints(cls, include_extras=True)
    return {name: type_of(hint) for name, hint in hints.items() if hint is not Any}


def argument_types(function: Callable[..., Any]) -> tuple[Any, ...]:
    """A method's `self` is left out."""
    hints = get_type_hints(function, include_extras=True)
    return tuple(type_of(hints[name]) for name in inspect.signature(function).parameters if name != "self")


def result_type(function: Callable[..., Any]) -> Any:
    return type_of(get_type_hints(function, include_extras=True)["return"])
