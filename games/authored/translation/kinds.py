"""What is known of a value while it is translated.

At run time a value is a tag, which is its kind, and 64 bits. A tuple that is made during a match also has its items,
each in registers of its own. Where only one kind is possible, the tag is a constant and costs nothing.
"""

import itertools
from typing import NamedTuple

from games.authored.language.limits import LARGEST, SMALLEST

# The bits of each kind: none; itself; its place among the file's words; 0; its length; its place in the pool of
# constants; none, but it has three items; none; none. Kinds from ARRAY up are fields, and hold a place in the state.
UNSET, NUMBER, WORD, NONE, TUPLE, TABLE, RANGE, GAME, CANVAS, ARRAY = range(10)
SCALARS = frozenset({NUMBER, WORD, NONE})
TUPLES = frozenset({TUPLE, TABLE})
Operand = int | str  # a constant, or a register's name


class Type(NamedTuple):
    """All that a value might be."""

    kinds: frozenset[int] = frozenset()
    low: int = LARGEST  # of a number
    high: int = SMALLEST
    words: frozenset[int] = frozenset()
    tables: frozenset[int] = frozenset()
    lengths: frozenset[int] = frozenset()  # of a TUPLE
    items: tuple["Type", ...] = ()

    @property
    def size(self) -> int:
        return 1 + sum(item.size for item in self.items)


class Value(NamedTuple):
    type: Type
    tag: Operand
    bits: Operand = 0
    items: tuple["Value", ...] = ()

    def only(self, kind: int) -> "Value":
        """The same value, where it has been found to be of this kind."""
        known = self.type
        if kind == NUMBER:
            return number(self.bits, known.low, known.high)
        if kind in (TUPLE, RANGE):
            lengths = known.lengths if kind == TUPLE else frozenset()
            items = self.items[: max(lengths, default=3)]
            bits = min(lengths) if len(lengths) == 1 else self.bits
            return Value(Type(frozenset({kind}), lengths=lengths, items=known.items[: len(items)]), kind, bits, items)
        words = known.words if kind == WORD else frozenset()
        tables = known.tables if kind == TABLE else frozenset()
        return Value(Type(frozenset({kind}), words=words, tables=tables), kind, self.bits)


NOTHING = Type()
_NUMBER = frozenset({NUMBER})


def number(bits: Operand, low: int = SMALLEST, high: int = LARGEST) -> Value:
    if isinstance(bits, int):
        low = high = bits
    return Value(Type(_NUMBER, max(low, SMALLEST), min(high, LARGEST)), NUMBER, bits)


def plain(kind: int, bits: Operand = 0) -> Value:
    return Value(Type(frozenset({kind})), kind, bits)


def tuple_of(items: list[Value], kind: int = TUPLE) -> Value:
    lengths = frozenset({len(items)} if kind == TUPLE else ())
    known = Type(frozenset({kind}), lengths=lengths, items=tuple(item.type for item in items))
    return Value(known, kind, len(items), tuple(items))


def join(first: Type, second: Type) -> Type:
    if first is second or first == second:
        return first
    return Type(
        first.kinds | second.kinds,
        min(first.low, second.low),
        max(first.high, second.high),
        first.words | second.words,
        first.tables | second.tables,
        first.lengths | second.lengths,
        tuple(itertools.starmap(join, itertools.zip_longest(first.items, second.items, fillvalue=NOTHING))),
    )


def widened(before: Type, after: Type) -> Type:
    """`after`, without the bounds that have moved, so that the types in a loop soon settle."""
    if NUMBER in before.kinds:
        low = after.low if after.low == before.low else SMALLEST
        after = after._replace(low=low, high=after.high if after.high == before.high else LARGEST)
    pairs = itertools.zip_longest(before.items, after.items, fillvalue=NOTHING)
    return after._replace(items=tuple(itertools.starmap(widened, pairs)))
