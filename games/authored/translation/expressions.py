"""Translating expressions."""

import ast
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from games.authored.language import limits
from games.authored.language.mistakes import mistaken, written
from games.authored.language.program import NOBODY
from games.authored.translation.code import Label, Types
from games.authored.translation.kinds import ARRAY, NONE, NUMBER, TUPLES, UNSET, Operand, Value, number
from games.authored.translation.values import Values

Body = Callable[[Value], None]
_ORDERS = {ast.Lt: "slt", ast.LtE: "sle", ast.Gt: "sgt", ast.GtE: "sge"}
_OPPOSITES = {ast.Lt: ast.GtE, ast.LtE: ast.Gt, ast.Gt: ast.LtE, ast.GtE: ast.Lt, ast.Eq: ast.NotEq, ast.NotEq: ast.Eq}
_MIRRORED = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE}


@dataclass
class Frame:
    """One call of a function, which is translated where it is called; or a generator expression."""

    path: tuple[int, ...]  # the calls that lead here; the same in each attempt
    names: tuple[str, ...]
    outer: "Frame | None" = None  # for a generator expression
    end: Label | None = None
    on_yield: Body | None = None
    loops: list[tuple[Label, Label]] = field(default_factory=list)  # where `continue` and `break` go

    def variable(self, name: str) -> Hashable | None:
        if name in self.names:
            return self.path, name
        return self.outer.variable(name) if self.outer else None


class Expressions(Values, ABC):
    frame: Frame

    @abstractmethod
    def call(self, node: ast.Call) -> Value: ...

    @abstractmethod
    def attribute(self, node: ast.Attribute) -> Value: ...

    @abstractmethod
    def each(self, node: ast.expr, steps: int, body: Body) -> None:
        """Translate a loop over all that an expression gives."""

    def key(self, node: ast.AST, purpose: str = "") -> Hashable:
        return self.frame.path, id(node), purpose

    def value(self, node: ast.expr) -> Value:
        if not self.reachable:
            return number(0)
        self.spend()
        outer = self.node
        self.node = node
        found = self._value(node)
        self.node = outer
        return found if self.reachable else number(0)

    def number_from(self, node: ast.expr) -> Value:
        return self.as_number(self.value(node), node)

    def _value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(constant):
                return self.unit.constant(constant)
            case ast.Name():
                return self._name(node)
            case ast.Attribute():
                return number(NOBODY) if self.program.imported(node) == "NOBODY" else self.attribute(node)
            case ast.Call():
                return self.call(node)
            case ast.Tuple(items):
                return self.spread(items, self.make_tuple)
            case ast.Subscript(whole, ast.Slice() as bounds):
                return self._slice(self.value(whole), bounds)
            case ast.Subscript(whole, index):
                return self.subscript(self.value(whole), self.value(index), node)
            case ast.BinOp(left, operator, right):
                return self.operate(type(operator), self.value(left), self.value(right), left, right)
            case ast.UnaryOp(ast.USub(), ast.Constant(int(constant))):
                return number(-constant)
            case ast.UnaryOp(ast.Not()) | ast.Compare():
                return self.from_condition(self.decided(lambda yes, no: self.branch(node, yes, no)))
            case ast.UnaryOp(operator, operand):
                start = number(-1 if isinstance(operator, ast.Invert) else 0)
                operation = ast.Add if isinstance(operator, ast.UAdd) else ast.Sub
                return self.calculate(operation, start, self.number_from(operand))
            case ast.BoolOp():
                return self._first_deciding(node)
            case ast.IfExp():
                return self._conditional(node)
            case ast.Slice():
                raise mistaken(node, "a field cannot be sliced; go through its cells with `for i in range(a, b)`.")
            case ast.NamedExpr(target, source):
                found = self.value(source)
                self.store(self.frame.variable(target.id), found)
                return found
        raise mistaken(
            node, f"{written(node)} cannot be kept as a value; put it directly in `for`, `sum`, `any` or `all`."
        )

    def _name(self, node: ast.Name) -> Value:
        name = node.id
        if (variable := self.frame.variable(name)) is None:
            if name in self.program.constants:
                return self.unit.constant(self.program.constants[name])
            if self.program.imported(node) == "NOBODY":
                return number(NOBODY)
            raise mistaken(node, f"`{name}` is not a value; if it is a function, call it, as in `{name}(…)`.")
        found = self.load(variable)
        if UNSET not in found.type.kinds:
            return found
        advice = (
            "keep what changes in a field" if name in self.program.constants else "set it on every way to this line"
        )
        self.check(self.compare("ne", found.tag, UNSET), UnboundLocalError, f"`{name}` has no value yet; {advice}.")
        if self.types is not None:
            self.types[variable] = found.type._replace(kinds=found.type.kinds - {UNSET})
        return self.load(variable)

    def spread(self, nodes: list[ast.expr], result: Callable[[list[Value]], Value]) -> Value:
        """Go on with the values of expressions, of which some may have a star."""
        values = [self.value(each.value if isinstance(each, ast.Starred) else each) for each in nodes]

        def from_place(start: int, before: list[Value]) -> Value:
            for place in range(start, len(nodes)):
                if isinstance(nodes[place], ast.Starred):
                    known = before + values[start:place]
                    return self.by_length(values[place], lambda items: from_place(place + 1, known + items))  # noqa: B023
            return result(before + values[start:]) if self.reachable else number(0)

        return from_place(0, [])

    def operate(self, operation: type, left: Value, right: Value, *sources: ast.AST) -> Value:
        if operation is ast.Add and left.type.kinds & TUPLES and right.type.kinds & TUPLES:
            return self.by_kind(left, lambda one: self.by_kind(right, lambda other: self._add(one, other)))
        if operation is ast.Mult and (left.type.kinds | right.type.kinds) & TUPLES:
            items, times = (left, right) if left.type.kinds & TUPLES else (right, left)
            if items.type.kinds <= TUPLES and times.tag == NUMBER:
                if not isinstance(count := times.bits, int) or count > limits.CELLS:
                    raise mistaken(self.node, "a tuple can be repeated only a fixed, small number of times.")
                return self.by_length(items, lambda each: self.make_tuple(each * count))
        first, second = sources or (None, None)
        return self.calculate(operation, self.as_number(left, first), self.as_number(right, second))

    def _add(self, left: Value, right: Value) -> Value:
        if left.tag in TUPLES and right.tag in TUPLES:
            return self.by_length(left, lambda head: self.by_length(right, lambda tail: self.make_tuple(head + tail)))
        return self.calculate(ast.Add, self.as_number(left), self.as_number(right))

    def _slice(self, whole: Value, node: ast.Slice) -> Value:
        bounds: list[Any] = [each and self.number_from(each).bits for each in (node.lower, node.upper, node.step)]
        if any(isinstance(each, str) for each in bounds) or bounds[2] == 0 or max(whole.type.kinds) not in TUPLES:
            if not self.reachable:
                return whole
            raise mistaken(node, "only a tuple can be sliced, and at fixed places; use `for i in range(a, b)`.")
        return self.by_length(whole, lambda items: self.make_tuple(items[slice(*bounds)]))

    def subscript(self, whole: Value, index: Value, node: ast.Subscript) -> Value:
        return self.at_index(whole, index, node, self.item)

    def at_index(
        self, whole: Value, index: Value, node: ast.Subscript, result: Callable[[Value, Operand], Value]
    ) -> Value:
        """Check an index, or a tuple of them, and go on with the last and with what it is an index of."""
        name = written(node.value)
        sources = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]

        def follow(row: Value, indices: list[Value]) -> Value:
            named = len(sources) == len(indices) and not any(isinstance(each, ast.Starred) for each in sources)
            for place, each in enumerate(indices):
                checked = self.as_number(each, sources[place] if named else None)
                self.check_index(row, checked, name)
                if not self.reachable:
                    break
                if place == len(indices) - 1:
                    return result(row, checked.bits)
                row = self.item(row, checked.bits)
            return number(0)

        def of_several(one: Value, indices: list[Value]) -> Value:
            if int(one.tag) < ARRAY:
                return self.fail(TypeError, f"{name} takes one index at a time; write `[a][b]` in place of `[a, b]`.")
            of, depth = self.unit.array(one.tag)
            axes = len(of.shape) - depth
            if not 0 < len(indices) <= axes:
                return self.fail(
                    TypeError, f"{name} takes {axes} {'index' if axes == 1 else 'indices'}, not {len(indices)}."
                )
            return follow(one, indices)

        def of(one: Value, given: Value) -> Value:
            if one.tag == NUMBER:
                return self.fail(TypeError, f"{name} is one number, so it takes no index; remove the square brackets.")
            if given.tag in TUPLES:
                return self.by_length(given, lambda indices: of_several(one, indices))
            return follow(one, [given])

        return self.by_kind(whole, lambda one: self.by_kind(index, lambda given: of(one, given)))

    def _first_deciding(self, node: ast.BoolOp) -> Value:
        done = self.label()
        for operand in node.values[:-1]:
            found = self.value(operand)
            self.store(done.name, found)
            truth = self.truth(found)
            self.leave_if(truth if isinstance(node.op, ast.Or) else self.opposite(truth), done)
        self.store(done.name, self.value(node.values[-1]))
        self.place(done)
        return self.take(done.name)

    def _conditional(self, node: ast.IfExp) -> Value:
        yes = self.label()
        no = self.label()
        done = self.label()
        self.branch(node.test, yes, no)
        for label, source in ((yes, node.body), (no, node.orelse)):
            self.place(label)
            self.store(done.name, self.value(source))
            self.jump(done)
        self.place(done)
        return self.take(done.name)

    def branch(self, node: ast.expr, yes: Label, no: Label) -> None:
        """Jump by an expression's truth."""
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                self.branch(operand, no, yes)
            case ast.BoolOp(operator, operands):
                for operand in operands[:-1]:
                    undecided = self.label()
                    self.branch(operand, *((yes, undecided) if isinstance(operator, ast.Or) else (undecided, no)))
                    self.place(undecided)
                self.branch(operands[-1], yes, no)
            case ast.Compare():
                self._chain(node, yes, no)
            case _:
                self.fork(self.truth(self.value(node)), yes, no)

    def _chain(self, node: ast.Compare, yes: Label, no: Label) -> None:
        source = node.left
        left = self.value(node.left)
        steady = not any(isinstance(each, ast.NamedExpr) for each in ast.walk(node))
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            holds = self.label()
            operation = type(operator)
            outer = self.node
            self.node = node
            if operation in (ast.In, ast.NotIn):
                if operand is not node.comparators[-1]:
                    raise mistaken(node, "`in` must come last in a comparison; split it with `and`.")
                self._search(left, operand, *((holds, no) if operation is ast.In else (no, holds)))
            else:
                right = self.value(operand)
                condition = self._relation(operation, left, right, (source, operand)) if self.reachable else 0
                pair = (source, left), (operand, right)
                told = [self._told(each, *pair) for each in (operation, _OPPOSITES.get(operation))] if steady else []
                self.fork(condition, holds, no, *told)
                source = operand
                left = right
            self.node = outer
            self.place(holds)
        self.jump(yes)

    def _relation(self, operation: type, left: Value, right: Value, sources: tuple[ast.AST, ...]) -> Operand:
        if operation in _ORDERS:
            return self.ordered(_ORDERS[operation], left, right, sources)
        if operation in (ast.Is, ast.IsNot):
            same = self.both(self.is_kind(left, NONE), self.is_kind(right, NONE))
        else:
            same = self.equal(left, right)
        return same if operation in (ast.Eq, ast.Is) else self.opposite(same)

    def _told(self, operation: type | None, *pair: tuple[ast.expr, Value]) -> Types:
        """The narrower bounds of the variables in a comparison that holds."""
        told: Types = {}
        for (source, _), (_, other) in (pair, pair[::-1]):
            variable = self.frame.variable(source.id) if isinstance(source, ast.Name) else None
            known = (self.types or {}).get(variable)
            if known and known.kinds == other.type.kinds == {NUMBER}:
                low, high = known.low, known.high
                if operation in (ast.Lt, ast.LtE, ast.Eq):
                    high = min(high, other.type.high - (operation is ast.Lt))
                if operation in (ast.Gt, ast.GtE, ast.Eq):
                    low = max(low, other.type.low + (operation is ast.Gt))
                if low <= high:
                    told[variable] = known._replace(low=low, high=high)
            operation = _MIRRORED.get(operation, operation)  # type: ignore[arg-type]
        return told

    def _search(self, wanted: Value, node: ast.expr, found: Label, absent: Label) -> None:
        if isinstance(node, ast.Tuple):

            def among(items: list[Value]) -> Value:
                for item in items:
                    self.leave_if(self.equal(wanted, item), found)
                return number(0)

            self.spread(node.elts, among)
        else:
            self.each(node, 2, lambda item: self.leave_if(self.equal(wanted, item), found))
        self.jump(absent)
