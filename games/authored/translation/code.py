"""Writing one function of LLVM's assembly language, while following the type of each variable through its branches.

Nothing of a file's text is ever written into it: only numbers, and names that are made here.
"""

import ast
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from games.authored.language import limits
from games.authored.language.mistakes import line_of, mistaken
from games.authored.translation.kinds import NOTHING, Operand, Type, Value, join, number, widened

Types = dict[Hashable, Type]
VALUE = "\0"  # in a fault's words, it stands for the number that was at fault
_PREDICATES: dict[str, Callable[[int, int], bool]] = {
    "eq": int.__eq__,
    "ne": int.__ne__,
    "slt": int.__lt__,
    "sle": int.__le__,
    "sgt": int.__gt__,
    "sge": int.__ge__,
    "ult": lambda left, right: left % 2**64 < right % 2**64,
    "ule": lambda left, right: left % 2**64 <= right % 2**64,
}


class Site(NamedTuple):
    """A check that can fail."""

    line: int
    error: type[Exception]  # what Python itself raises there
    words: str
    value_is: str = "number"  # or "move"


@dataclass
class Label:
    name: str
    types: Types | None = None  # None until something jumps to it


@dataclass
class Loops:
    """What the earlier attempts at a function found that its loops do to each variable."""

    types: dict[tuple[Hashable, Hashable], Type] = field(default_factory=dict)
    settled: bool = True
    instructions: int = 0


class Code:
    """A condition is an operand of one bit. Where nothing can reach, `types` is None and nothing is written."""

    def __init__(self, sites: dict[Site, int], loops: Loops, node: ast.AST) -> None:
        self.sites = sites
        self.loops = loops
        self.node = node  # what is being translated, for the line of a mistake
        self.lines: list[str] = []
        self.slots: dict[Hashable, str] = {}
        self.failures: list[tuple[str, int, Operand]] = []  # a block, a site and a value
        self.types: Types | None = {}
        self.block = "start"
        self.count = 0

    @property
    def reachable(self) -> bool:
        return self.types is not None

    def write(self, instruction: str) -> None:
        if self.types is not None:
            self.lines.append(instruction)
        self.spend()

    def spend(self, effort: int = 1) -> None:
        self.loops.instructions += effort
        if len(self.lines) > limits.INSTRUCTIONS or self.loops.instructions > limits.TRANSLATING:
            words = "there is too much code to compile, as each call copies its function; use loops in place of calls."
            raise mistaken(self.node, words)

    def compute(self, instruction: str) -> str:
        self.count += 1
        self.write(f"%v{self.count} = {instruction}")
        return f"%v{self.count}"

    def compare(self, predicate: str, left: Operand, right: Operand) -> Operand:
        if isinstance(left, int) and isinstance(right, int):
            return int(_PREDICATES[predicate](left, right))
        return self.compute(f"icmp {predicate} i64 {left}, {right}")

    def both(self, first: Operand, second: Operand) -> Operand:
        if isinstance(first, int) or isinstance(second, int):
            return 0 if 0 in (first, second) else second if first == 1 else first
        return self.compute(f"and i1 {first}, {second}")

    def either(self, first: Operand, second: Operand) -> Operand:
        if isinstance(first, int) or isinstance(second, int):
            return 1 if 1 in (first, second) else second if first == 0 else first
        return self.compute(f"or i1 {first}, {second}")

    def opposite(self, condition: Operand) -> Operand:
        return 1 - condition if isinstance(condition, int) else self.compute(f"xor i1 {condition}, 1")

    def select(self, condition: Operand, yes: Operand, no: Operand) -> Operand:
        if yes == no or isinstance(condition, int):
            return yes if condition else no
        return self.compute(f"select i1 {condition}, i64 {yes}, i64 {no}")

    def offset(self, base: Operand, index: Operand, stride: int = 1) -> Operand:
        """`base + index * stride`, for numbers that are known to be small."""
        if isinstance(index, int):
            index *= stride
        elif stride != 1:
            index = self.compute(f"mul i64 {index}, {stride}")
        if isinstance(base, int) and isinstance(index, int):
            return base + index
        return index if base == 0 else self.compute(f"add i64 {base}, {index}")

    def from_condition(self, condition: Operand) -> Value:
        return number(condition if isinstance(condition, int) else self.compute(f"zext i1 {condition} to i64"), 0, 1)

    def read(self, array: str, index: Operand) -> str:
        return self.compute(f"load i64, ptr {self.compute(f'getelementptr i64, ptr {array}, i64 {index}')}")

    def put(self, array: str, index: Operand, bits: Operand) -> None:
        self.write(f"store i64 {bits}, ptr {self.compute(f'getelementptr i64, ptr {array}, i64 {index}')}")

    def label(self) -> Label:
        self.count += 1
        return Label(f"b{self.count}")

    def arrive(self, label: Label, types: Types) -> None:
        self.spend(len(types) // 16)
        if label.types is None:
            label.types = dict(types)
        else:
            label.types = {name: join(known, types[name]) for name, known in label.types.items() if name in types}

    def jump(self, label: Label) -> None:
        if self.types is not None:
            self.write(f"br label %{label.name}")
            self.arrive(label, self.types)
        self.types = None

    def fork(self, condition: Operand, yes: Label, no: Label, if_so: Types = {}, if_not: Types = {}) -> None:  # noqa: B006
        """`if_so` and `if_not` hold what each way tells of some variables."""
        if isinstance(condition, int):
            self.jump(yes if condition else no)
        elif self.types is not None:
            self.write(f"br i1 {condition}, label %{yes.name}, label %{no.name}")
            self.arrive(yes, self.types | if_so)
            self.arrive(no, self.types | if_not)
        self.types = None

    def place(self, label: Label) -> None:
        """Go on at a label, which the code so far also runs into."""
        self.jump(label)
        if label.types is not None:
            self.types = dict(label.types)
            self.block = label.name
            self.write(f"{label.name}:")

    def leave_if(self, condition: Operand, label: Label) -> None:
        otherwise = self.label()
        self.fork(condition, label, otherwise)
        self.place(otherwise)

    def begin_loop(self, key: Hashable) -> Label:
        for name, known in (self.types or {}).items():
            if (key, name) in self.loops.types and self.types:
                self.types[name] = join(known, self.loops.types[key, name])
        top = self.label()
        self.place(top)
        return top

    def repeat(self, key: Hashable, top: Label) -> None:
        """If the loop's body has given a variable more than was assumed at its top, the function must be done again."""
        if self.types is not None and top.types is not None:
            for name, assumed in top.types.items():
                found = join(assumed, self.types.get(name, NOTHING))
                if found != assumed:
                    self.loops.types[key, name] = widened(assumed, found) if (key, name) in self.loops.types else found
                    self.loops.settled = False
            self.write(f"br label %{top.name}")
        self.types = None

    def check(self, holds: Operand, error: type[Exception], words: str, value: Operand = 0, of: str = "number") -> None:
        """Stop with a fault unless a condition holds."""
        if holds == 1 or self.types is None:
            return
        site = self.sites.setdefault(Site(line_of(self.node), error, words, of), len(self.sites) + 1)
        self.failures.append((self.block, site, value))
        if holds == 0:
            self.write("br label %fault")
            self.types = None
            return
        self.block = self.label().name
        self.write(f"br i1 {holds}, label %{self.block}, label %fault, !prof !0\n{self.block}:")

    def fail(self, error: type[Exception], words: str) -> Value:
        """A fault that is certain if the match gets here. The value is for the caller to go on with, to no effect."""
        self.check(0, error, words)
        return number(0)

    def slot(self, key: Hashable) -> str:
        return self.slots.setdefault(key, f"%s{len(self.slots)}")

    def get(self, key: Hashable) -> str:
        """A bare number in a slot, whose type is not followed."""
        return self.compute(f"load i64, ptr {self.slot(key)}")

    def set(self, key: Hashable, bits: Operand) -> None:
        self.write(f"store i64 {bits}, ptr {self.slot(key)}")

    def store(self, name: Hashable, value: Value) -> None:
        if value.type.size > 4 * limits.TUPLE:
            raise mistaken(self.node, "this tuple grows too large; keep what grows in a `Numbers` field.")
        if self.types is not None:
            self.types[name] = value.type
            self._store((name,), value)

    def _store(self, path: tuple[Hashable, ...], value: Value) -> None:
        self.set((path, "tag"), value.tag)
        self.set((path, "bits"), value.bits)
        for place, item in enumerate(value.items):
            self._store((*path, place), item)

    def load(self, name: Hashable) -> Value:
        return number(0) if self.types is None else self._load((name,), self.types[name])

    def _load(self, path: tuple[Hashable, ...], known: Type) -> Value:
        tag = min(known.kinds) if len(known.kinds) == 1 else self.get((path, "tag"))
        items = tuple(self._load((*path, place), item) for place, item in enumerate(known.items))
        return Value(known, tag, self.get((path, "bits")), items)

    def take(self, name: Hashable) -> Value:
        """Load a variable for the last time."""
        value = self.load(name)
        if self.types is not None:
            del self.types[name]
        return value

    def by_case(self, subject: Operand, cases: Sequence[int], result: Callable[[int], Value]) -> Value:
        """Translate each case by itself. The subject is known to be one of them."""
        if len(cases) == 1:
            return result(cases[0])
        done = self.label()
        for case in cases:
            this, other = self.label(), self.label()
            self.fork(1 if case == cases[-1] else self.compare("eq", subject, case), this, other)
            self.place(this)
            if self.reachable:
                self.store(done.name, result(case))
            self.jump(done)
            self.place(other)
        self.types = None
        self.place(done)
        return self.take(done.name)

    def by_kind(self, value: Value, result: Callable[[Value], Value]) -> Value:
        return self.by_case(value.tag, sorted(value.type.kinds), lambda kind: result(value.only(kind)))
