"""What can be done with a value of any kind: its truth, its length, its items, and comparing it."""

import ast
import math
from collections.abc import Callable, Hashable

from games.authored.language import limits
from games.authored.language.mistakes import mistaken, written
from games.authored.language.program import Field
from games.authored.translation import kinds
from games.authored.translation.code import VALUE, Label, Loops
from games.authored.translation.kinds import (
    ARRAY,
    NONE,
    NUMBER,
    RANGE,
    SCALARS,
    TABLE,
    TUPLE,
    TUPLES,
    WORD,
    Operand,
    Value,
    number,
)
from games.authored.translation.numbers import Numbers
from games.authored.translation.unit import Unit

STEPS = "steps"  # the slot that counts them
_NAMES = {NUMBER: "a number", WORD: "a word", NONE: "`None`", TUPLE: "a tuple", TABLE: "a tuple", RANGE: "a range"}
_SPARE = 200_000  # steps; see `charge`


class Values(Numbers):
    def __init__(self, unit: Unit, loops: Loops, node: ast.AST) -> None:
        super().__init__(unit.sites, loops, node)
        self.unit = unit
        self.program = unit.program
        self.depth = 0  # how many loops are open

    def count_steps(self, steps: Operand) -> None:
        if steps:
            self.set(STEPS, self.offset(self.get(STEPS), steps))

    def charge(self, steps: Operand, endless: bool = False) -> None:
        """Count and check steps. Inner loops and `for` loops may run over a little, so that the right one is named."""
        self.count_steps(steps)
        allowed = limits.STEPS + _SPARE * (self.depth + (0 if endless else 20))
        advice = "make sure that its condition becomes false, or `break` out of it" if endless else "make it shorter"
        words = f"this loop does not end within {limits.STEPS:,} steps; {advice}."
        self.check(self.compare("sle", self.get(STEPS), allowed), TimeoutError, words)

    def described(self, value: Value, wanted: frozenset[int] = frozenset()) -> str:
        """What a value is when it is not of a wanted kind."""
        others = sorted(value.type.kinds - wanted)
        names = ("a whole field, with no index" if kind >= ARRAY else _NAMES.get(kind, "the game") for kind in others)
        return " or ".join(dict.fromkeys(names))

    def is_kind(self, value: Value, kind: int) -> Operand:
        return self.compare("eq", value.tag, kind) if kind in value.type.kinds else 0

    def as_number(self, value: Value, source: ast.AST | None = None) -> Value:
        if value.type.kinds == {NUMBER}:
            return value
        what = f"{written(source) if source else 'this'} is {self.described(value, frozenset({NUMBER}))}"
        advice = (
            "add an index in square brackets" if max(value.type.kinds, default=0) >= ARRAY else "test for that first"
        )
        self.check(self.is_kind(value, NUMBER), TypeError, f"a number is needed here, but {what}; {advice}.")
        return value.only(NUMBER) if self.reachable else number(0)

    def truth(self, value: Value) -> Operand:
        if value.type.kinds <= {NUMBER, NONE}:
            return self.compare("ne", value.bits, 0)

        def of(one: Value) -> Value:
            if one.tag == WORD:
                return self.from_condition(self.compare("ne", one.bits, self.unit.word_numbers.get("", -1)))
            if one.tag in (NUMBER, NONE):
                return number(one.bits)
            return number(1) if one.tag in (kinds.GAME, kinds.CANVAS) else self.length(one)

        return self.compare("ne", self.by_kind(value, of).bits, 0)

    def _no_items(self, value: Value) -> Value:
        if value.tag == WORD:
            return self.fail(TypeError, "a word cannot be taken apart into letters; use a tuple of words or numbers.")
        advice = "to count up to a number, write `range(n)`" if value.tag == NUMBER else "test for that first"
        return self.fail(
            TypeError, f"a tuple or a field with cells is needed here, not {self.described(value)}; {advice}."
        )

    def length(self, value: Value) -> Value:
        return self.by_kind(value, self._length)

    def _length(self, value: Value) -> Value:
        if value.tag == TUPLE:
            return number(value.bits, min(value.type.lengths), max(value.type.lengths))
        if value.tag == TABLE:
            lengths = self.unit.lengths(value.type.tables)
            return number(lengths[0] if len(lengths) == 1 else self.read("@pool", value.bits), lengths[0], lengths[-1])
        if value.tag == RANGE:
            start, stop, step = (each.only(NUMBER) for each in value.items)
            if step.type.low == step.type.high == 1:
                count = self.calculate(ast.Sub, stop, start)
            else:
                short = self.calculate(ast.FloorDiv, self.calculate(ast.Sub, start, stop), step)
                count = self.calculate(ast.Sub, number(0), short)
            return self.extreme(True, number(0), count)
        if int(value.tag) >= ARRAY:
            field, depth = self.unit.array(value.tag)
            return number(field.shape[depth])
        return self._no_items(value)

    def item(self, value: Value, index: Operand) -> Value:
        """The item at an index that has been checked."""
        return self.by_kind(value, lambda one: self._item(one, index))

    def _item(self, value: Value, index: Operand) -> Value:
        if value.tag == TUPLE:
            if isinstance(index, int):
                return value.items[index] if index < len(value.items) else self._no_items(number(0))
            return self.by_case(index, range(len(value.items)), value.items.__getitem__)
        if value.tag == TABLE:
            return self._item_of_table(value, index)
        if value.tag == RANGE:
            start, stop, step = (each.only(NUMBER) for each in value.items)
            bits = self.offset(start.bits, index if step.bits == 1 else self.compute(f"mul i64 {index}, {step.bits}"))
            low = start.type.low if step.type.low > 0 else min(start.type.low, stop.type.low + 1)
            high = start.type.high if step.type.high < 0 else max(start.type.high, stop.type.high - 1)
            return number(bits, low, max(low, min(high, stop.type.high - 1) if step.type.low > 0 else high))
        if int(value.tag) >= ARRAY:
            field, depth = self.unit.array(value.tag)
            return self.within_field(
                field, depth + 1, self.offset(value.bits, index, math.prod(field.shape[depth + 1 :]))
            )
        return self._no_items(value)

    def _item_of_table(self, table: Value, index: Operand) -> Value:
        known = self.unit.item_type(table.type.tables, index if isinstance(index, int) else None)
        if not known.kinds:
            return self._no_items(number(0))
        if isinstance(index, int) and len(table.type.tables) == 1:
            return self.unit.tables[min(table.type.tables)][index]
        place = self.offset(table.bits, index, 2)
        tag = min(known.kinds) if len(known.kinds) == 1 else self.read("@pool", self.offset(place, 1))
        return Value(known, tag, self.read("@pool", self.offset(place, 2)))

    def within_field(self, field: Field, depth: int, place: Operand) -> Value:
        """What so many indices lead to: a row, or a cell's number."""
        if depth < len(field.shape):
            return kinds.plain(self.unit.array_kind(field, depth), place)
        return number(self.read("%state", place), field.low, field.high)

    def check_index(self, value: Value, index: Value, name: str) -> None:
        length = self.length(value)
        if not isinstance(length.bits, int):
            extent = "which is outside it; indices count from 0, and must be less than its `len`"
        else:
            extent = f"but it must be from 0 to {length.bits - 1}; check it first" if length.bits else "but it is empty"
        words = f"an index of {name} is {VALUE}, {extent}."
        self.check(self.compare("ult", index.bits, length.bits), IndexError, words, index.bits)

    def by_length(self, value: Value, result: Callable[[list[Value]], Value]) -> Value:
        """Translate once for each length that a tuple might have, with its items."""

        def of(one: Value) -> Value:
            length = self.length(one)
            if length.type.high > limits.TUPLE:
                words = f"a tuple that is made or spread here may have over {limits.TUPLE} items; use a `for` loop."
                raise mistaken(self.node, words)
            lengths = self.unit.lengths(one.type.tables) or sorted(one.type.lengths)
            cases = lengths or range(length.type.low, length.type.high + 1)
            if not self.reachable:
                return length
            return self.by_case(length.bits, cases, lambda count: result([self._item(one, at) for at in range(count)]))

        return self.by_kind(value, of)

    def make_tuple(self, items: list[Value]) -> Value:
        if all(item.tag in (NUMBER, WORD, NONE, TABLE) and isinstance(item.bits, int) for item in items):
            return self.unit.table(items)
        made = kinds.tuple_of(items)
        if len(items) > limits.TUPLE or made.type.size > 4 * limits.TUPLE:
            raise mistaken(self.node, "this tuple is too large; make it a constant, or use a `Numbers` field.")
        return made

    def count_to(self, key: Hashable, length: Value, steps: int, body: Callable[[Value], None]) -> None:
        """A loop over the numbers below a length."""
        counter = self.label().name
        done = self.label()
        node = self.node
        self.set(counter, 0)
        top = self.begin_loop(key)
        index = self.get(counter)
        self.leave_if(self.compare("sge", index, length.bits) if length.type.high > 0 else 1, done)
        self.set(counter, self.compute(f"add nuw nsw i64 {index}, 1"))
        self.node = node
        self.charge(steps)
        self.depth += 1
        if self.reachable:
            body(number(index, 0, length.type.high - 1))
        self.depth -= 1
        self.repeat(key, top)
        self.place(done)

    def decided(self, decide: Callable[[Label, Label], None]) -> Operand:
        """The condition that some code jumps to the first of two labels."""
        yes = self.label()
        no = self.label()
        done = self.label()
        decide(yes, no)
        for label, answer in ((yes, 1), (no, 0)):
            self.place(label)
            self.set(done.name, answer)
            self.jump(done)
        self.place(done)
        if yes.types is None or no.types is None:
            return int(no.types is None)
        return self.compare("ne", self.get(done.name), 0)

    def equal(self, left: Value, right: Value) -> Operand:
        if not (left.type.kinds | right.type.kinds) <= SCALARS | TUPLES:
            if left.type.kinds == {NONE} or right.type.kinds == {NONE}:
                return self.compare("eq", left.tag, right.tag)
            words = "a whole field or a range cannot be compared; add an index, or write `all(x == 0 for x in …)`."
            raise mistaken(self.node, words)
        if not (left.type.kinds & TUPLES and right.type.kinds & TUPLES):
            if not left.type.kinds & right.type.kinds:
                return 0
            return self.both(self.compare("eq", left.tag, right.tag), self.compare("eq", left.bits, right.bits))

        def of(one: Value, other: Value) -> Value:
            if one.tag in TUPLES and other.tag in TUPLES:
                return self.from_condition(self._compare_tuples("eq", one, other))
            return self.from_condition(self.equal(one, other))

        found = self.by_kind(left, lambda one: self.by_kind(right, lambda other: of(one, other)))
        return self.compare("ne", found.bits, 0)

    def ordered(self, predicate: str, left: Value, right: Value, sources: tuple[ast.AST, ...] = ()) -> Operand:
        """`<` and its like."""
        if left.type.kinds == right.type.kinds == {WORD}:
            raise mistaken(self.node, "words have no order here; compare them with `==`, or use numbers.")
        if not (left.type.kinds & TUPLES and right.type.kinds & TUPLES):
            first, second = sources or (None, None)
            return self.compare(predicate, self.as_number(left, first).bits, self.as_number(right, second).bits)

        def of(one: Value, other: Value) -> Value:
            if one.tag in TUPLES and other.tag in TUPLES:
                return self.from_condition(self._compare_tuples(predicate, one, other))
            return self.from_condition(self.compare(predicate, self.as_number(one).bits, self.as_number(other).bits))

        found = self.by_kind(left, lambda one: self.by_kind(right, lambda other: of(one, other)))
        return self.compare("ne", found.bits, 0)

    def _compare_tuples(self, predicate: str, left: Value, right: Value) -> Operand:
        """The first items that differ decide, or else the lengths."""
        lengths = self.length(left), self.length(right)
        shared = self.extreme(False, *lengths)

        def decide(yes: Label, no: Label) -> None:
            def compare_at(index: Value) -> None:
                same = self.label()
                pair = (self.item(left, index.bits), self.item(right, index.bits))
                self.leave_if(self.equal(*pair), same)
                self.fork(0 if predicate == "eq" or not self.reachable else self.ordered(predicate, *pair), yes, no)
                self.place(same)

            if TUPLE in (left.tag, right.tag):  # its items may be of different types, so each has its own code
                done = self.label()
                for index in range(shared.type.high):
                    self.leave_if(self.compare("sge", index, shared.bits), done)
                    if self.reachable:
                        compare_at(number(index))
                self.place(done)
            else:
                self.count_to("comparing", shared, 2, compare_at)
            self.fork(self.compare(predicate, lengths[0].bits, lengths[1].bits), yes, no)

        return self.decided(decide)
