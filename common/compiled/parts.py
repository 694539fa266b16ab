"""Interfaces, and the parts that implement them. Each part is compiled and cached alone, and only if it is needed."""

import functools
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any, ClassVar, Self

import numpy as np
from numba import types
from numba.extending import intrinsic

from common.compiled import calls
from common.compiled.entries import Entry
from common.compiled.pinning import pinned, unpinned
from common.compiled.signatures import HandleType, Wholes, argument_types, pinned_type, result_type


class Interface(int):
    """A subclass declares methods that only compiled code can call. One that is not abstract is a default.

    An instance is a handle: the address of a table of function pointers, which `common.compiled.calls` describes.
    """

    _numba_type_: ClassVar[HandleType]
    methods: ClassVar[dict[str, FunctionType]]
    _parts: ClassVar[dict[type, "Part"]]
    data: Any  # what its functions work on
    _table: np.ndarray

    def __init_subclass__(cls) -> None:
        cls.methods = {name: each for name, each in vars(cls).items() if isinstance(each, FunctionType)}
        signatures = {name: (result_type(each), argument_types(each)) for name, each in cls.methods.items()}
        cls._numba_type_ = HandleType(cls.__name__, signatures)
        cls._parts = {}
        for name in cls.methods:
            calls.allow_calling(name)

    @classmethod
    def part_for(cls, data_class: type) -> "Part":
        """One that has only the defaults, unless `implement` has been called for this class."""
        return cls._parts.get(data_class) or implement(cls, data_class)

    @classmethod
    def of(cls, data: Any) -> Self:
        """A handle to the part for this NamedTuple's class, working on this NamedTuple."""
        part, data = cls.part_for(type(unpinned(data))), pinned(data)
        return cls.of_addresses(part.addresses, data._address, data)

    @classmethod
    def of_addresses(cls, functions: Sequence[int], address: int, data: Any) -> Self:
        """A handle to any machine code. `data` is kept, and must keep that code and the memory at `address` alive."""
        table = np.array([address, *functions], np.int64)
        assert len(functions) == len(cls.methods)
        handle = cls(table.ctypes.data)
        handle.data, handle._table = data, table
        return handle

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("A handle is good for this process alone.")


class Part(Entry):
    """An interface's functions for one class of data. As an entry, it writes their addresses."""

    def __init__(self, interface: type[Interface], data_class: type, functions: list[Callable[..., Any]]) -> None:
        self._count = len(functions)
        writer = _address_writer(functions, pinned_type(data_class), [*interface._numba_type_.members.values()])
        writer.__module__ = data_class.__module__
        writer.__name__ = writer.__qualname__ = f"{data_class.__name__}_as_{interface.__name__}"
        super().__init__(writer)

    @functools.cached_property
    def addresses(self) -> list[int]:
        addresses = np.zeros(self._count, np.int64)
        self(addresses)
        return addresses.tolist()


def implement(interface: type[Interface], data_class: type, *functions: Callable[..., Any]) -> Part:
    """Each function is named after the method that it implements, and takes the pinned data in place of `self`."""
    given = {function.__name__: function for function in functions}
    if unknown := given.keys() - interface.methods.keys():
        raise TypeError(f"{interface.__name__} has no method {unknown.pop()}.")
    chosen = [*(interface.methods | given).values()]
    for function in chosen:
        if getattr(function, "__isabstractmethod__", False):
            raise TypeError(f"{data_class.__name__} needs a {function.__name__}, to be a {interface.__name__}.")
    interface._parts[data_class] = Part(interface, data_class, chosen)
    return interface._parts[data_class]


def _address_writer(functions: list[Callable[..., Any]], data: Any, signatures: list[Any]) -> Callable[..., None]:
    @intrinsic
    def write(_: Any, addresses: Any) -> Any:
        def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
            pairs = zip(functions, signatures, strict=True)
            exported = [calls.exported(context, builder.module, each, data, signature) for each, signature in pairs]
            table = context.make_array(addresses)(context, builder, values[0]).data
            calls.write_addresses(context, builder, table, exported)
            return context.get_dummy_value()

        return types.none(addresses), generate

    def writer(addresses: Wholes) -> None:
        write(addresses)

    return writer
