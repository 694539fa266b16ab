"""What the translations of a file's methods share."""

import functools
from dataclasses import dataclass, field
from typing import Any

from games.authored.language.notation import Notation
from games.authored.language.program import Field, Program
from games.authored.translation import kinds
from games.authored.translation.code import Site
from games.authored.translation.kinds import NOTHING, Type, Value


@dataclass
class Findings:
    """What one method does, with all that it calls."""

    moves: dict[tuple[Type, ...], int] = field(default_factory=dict)  # the parts of what is yielded, with a line
    events: int = 0  # the most in one call
    sides: int = 0  # the most that one event can bring
    deck: int = 0  # the most cells of a deck


class Unit:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.notation = Notation(program)
        self.word_numbers = {word: place for place, word in enumerate(program.words)}
        self.sites: dict[Site, int] = {}  # each with its number, from 1
        self.pool = [0]  # the constant tuples: each is its length, and then a tag and bits for each item
        self.tables: dict[int, list[Value]] = {}  # their items, by their places in the pool
        self._places: dict[tuple[Any, ...], int] = {}
        self._known: dict[int, tuple[Any, Value]] = {}  # by identity, as a large tuple is slow to hash
        # Each field that has axes, and each of its rows, is a kind of its own: the field, and how many indices are in.
        self.arrays = [(each, depth) for each in program.fields.values() for depth in range(len(each.shape))]
        self.item_type = functools.cache(self._item_type)
        self.lengths = functools.cache(self._lengths)

    def constant(self, value: Any) -> Value:
        if value is None:
            return kinds.plain(kinds.NONE)
        if isinstance(value, int):
            return kinds.number(int(value))
        if isinstance(value, str):
            place = self.word_numbers[value]
            return Value(Type(frozenset({kinds.WORD}), words=frozenset({place})), kinds.WORD, place)
        if isinstance(value, range):
            return kinds.tuple_of([*map(kinds.number, (value.start, value.stop, value.step))], kinds.RANGE)
        if id(value) not in self._known:
            self._known[id(value)] = value, self.table([*map(self.constant, value)])
        return self._known[id(value)][1]

    def table(self, items: list[Value]) -> Value:
        cells = (len(items), *(int(each) for item in items for each in (item.tag, item.bits)))
        if cells not in self._places:
            self._places[cells] = len(self.pool)
            self.tables[len(self.pool)] = items
            self.pool += cells
        place = self._places[cells]
        return Value(Type(frozenset({kinds.TABLE}), tables=frozenset({place})), kinds.TABLE, place)

    def _lengths(self, tables: frozenset[int]) -> list[int]:
        return sorted({len(self.tables[place]) for place in tables})

    def _item_type(self, tables: frozenset[int], index: int | None) -> Type:
        """Of the item at an index of any of these tables; or of any item."""
        chosen = slice(None) if index is None else slice(index, index + 1)
        types = {item.type for place in tables for item in self.tables[place][chosen]} | {NOTHING}
        return Type(
            frozenset().union(*(each.kinds for each in types)),
            min(each.low for each in types),
            max(each.high for each in types),
            frozenset().union(*(each.words for each in types)),
            frozenset().union(*(each.tables for each in types)),
        )

    def site(self, number: int) -> Site:
        return [*self.sites][number - 1]

    def array_kind(self, of: Field, depth: int) -> int:
        return kinds.ARRAY + self.arrays.index((of, depth))

    def array(self, kind: Any) -> tuple[Field, int]:
        return self.arrays[kind - kinds.ARRAY]
