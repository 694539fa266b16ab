"""Working out a file's constants. This walks the syntax tree, within a budget, so Python never runs the file."""

import ast
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from typing import Any

from games.authored.language import arithmetic, limits
from games.authored.language.mistakes import Mistaken, mistaken, suggestion, written
from games.authored.language.program import NOBODY, Function, Program

Names = MutableMapping[str, Any]
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{each.__name__: each for each in (range, len, abs, min, max, any, all, divmod, bool, tuple)},
    **{each.__name__: each for each in (enumerate, zip, reversed)},
    "int": lambda number: +number,
}
_UNARY: dict[type, Callable[[Any], Any]] = {
    ast.USub: lambda value: -value,
    ast.UAdd: lambda value: +value,
    ast.Invert: lambda value: ~+value,
    ast.Not: lambda value: not value,
}


class Constants:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.steps = 0

    def value(self, node: ast.expr, names: Names) -> Any:
        """A number, a word, None, a range, or a tuple of all but ranges."""
        found = self._value(node, names)
        if not isinstance(found, range):
            self._check_plain(node, found)
        return found

    def assign(self, target: ast.expr, value: Any, names: Names) -> None:
        if isinstance(target, ast.Name):
            names[target.id] = value
            return
        if not isinstance(target, ast.Tuple) or not isinstance(value, tuple | range):
            raise mistaken(target, f"{written(target)} cannot be given this value; write `NAME = value`.")
        items = [*self._counted(target, value)]
        if len(items) != len(target.elts):
            raise mistaken(target, f"there are {len(target.elts)} names for {len(items)} values; give each name one.")
        for each, item in zip(target.elts, items, strict=True):
            self.assign(each, item, names)

    def _check_plain(self, node: ast.AST, value: Any, depth: int = 0) -> None:
        self._spend(node)
        if isinstance(value, tuple) and depth < limits.NESTING:
            for item in value:
                self._check_plain(node, item, depth + 1)
        elif not (value is None or isinstance(value, int | str)):
            raise mistaken(node, "a constant holds numbers, words and tuples; put `tuple(…)` around what makes many.")

    def _spend(self, node: ast.AST, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > limits.CONSTANT_STEPS:
            raise mistaken(node, f"the constants take more than {limits.CONSTANT_STEPS:,} steps; make them smaller.")

    def _counted(self, node: ast.AST, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self._spend(node)
            yield item

    def _weigh(self, node: ast.AST, value: Any) -> Any:
        """Pay for all that a tuple holds, so that no comparison of tuples can take long."""
        if isinstance(value, tuple):
            for item in self._counted(node, value):
                self._weigh(node, item)
        return value

    def _value(self, node: ast.expr, names: Names) -> Any:
        self._spend(node)
        try:
            return arithmetic.fitting(self._work_out(node, names))
        except Mistaken:
            raise
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            raise mistaken(node, f"{written(node)} cannot be worked out: {error}.") from None

    def _work_out(self, node: ast.expr, names: Names) -> Any:
        if self.program.imported(node) == "NOBODY":
            return NOBODY
        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name) if name in names:
                return names[name]
            case ast.Name("NOBODY"):
                raise mistaken(node, "`NOBODY` is not imported; add it to the line `from games import …`.")
            case ast.Name(name):
                raise mistaken(node, f"`{name}` has no value yet; set it above this line.{suggestion(name, names)}")
            case ast.Tuple(items):
                return tuple(self._spread(items, names))
            case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
                return -value
            case ast.UnaryOp(operator, operand):
                return _UNARY[type(operator)](self._value(operand, names))
            case ast.BinOp(left, operator, right):
                operands = self._value(left, names), self._value(right, names)
                return self._weigh(node, arithmetic.calculate(arithmetic.OPERATORS[type(operator)], *operands))
            case ast.BoolOp(operator, operands):
                for each in operands:
                    if bool(found := self._value(each, names)) == isinstance(operator, ast.Or):
                        break
                return found
            case ast.Compare():
                return self._compare(node, names)
            case ast.IfExp(test, body, otherwise):
                return self._value(body if self._value(test, names) else otherwise, names)
            case ast.Subscript(items, ast.Slice(lower, upper, step)):
                bounds = (each and self._value(each, names) for each in (lower, upper, step))
                return self._weigh(node, self._value(items, names)[slice(*bounds)])
            case ast.Subscript(items, index) if not isinstance(whole := self._value(items, names), str):
                return whole[arithmetic.from_zero(self._value(index, names))]
            case ast.GeneratorExp(item, clauses):
                return self._generate(item, clauses, ChainMap({}, names))
            case ast.Call(ast.Name(name)) if name not in names:
                return self._call(node, name, names)
        raise mistaken(node, f"{written(node)} cannot be part of a constant; use numbers, words and tuples.")

    def _spread(self, nodes: list[ast.expr], names: Names) -> Iterator[Any]:
        for node in nodes:
            if isinstance(node, ast.Starred):
                yield from self._items(node.value, names)
            else:
                yield self._value(node, names)

    def _items(self, node: ast.expr, names: Names) -> Iterator[Any]:
        items = self._value(node, names)
        if isinstance(items, str) or not isinstance(items, Iterable):
            raise mistaken(node, f"{written(node)} has no items to go through; use a tuple, or `range(…)`.")
        return self._counted(node, items)

    def _compare(self, node: ast.Compare, names: Names) -> bool:
        left = self._weigh(node, self._value(node.left, names))
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            right = self._weigh(node, self._value(operand, names))
            searched = isinstance(operator, ast.In | ast.NotIn) and not isinstance(right, str)
            if not arithmetic.COMPARISONS[type(operator)](left, self._counted(node, right) if searched else right):
                return False
            left = right
        return True

    def _generate(self, item: ast.expr, clauses: list[ast.comprehension], names: Names) -> Iterator[Any]:
        if not clauses:
            yield self._weigh(item, self._value(item, names))
            return
        for each in self._items(clauses[0].iter, names):
            self.assign(clauses[0].target, each, names)
            if all(self._value(test, names) for test in clauses[0].ifs):
                yield from self._generate(item, clauses[1:], names)

    def _call(self, node: ast.Call, name: str, names: Names) -> Any:
        given = [self._weigh(node, each) for each in self._spread(node.args, names)]
        named = {str(each.arg): self._value(each.value, names) for each in node.keywords}
        if function := self.program.functions.get(name):
            return self._run(function, function.bind(node, given, named))
        if name not in ("len", "reversed", "bool"):
            given = [self._counted(node, each) if isinstance(each, range) else each for each in given]
        if name == "sum":
            found = named.get("start", given[1] if given[1:] else 0)
            for item in given[0]:
                found = self._weigh(node, arithmetic.total([item], found))
            return found
        if name not in _FUNCTIONS:
            raise mistaken(node, f"`{name}` cannot be used here. A constant can call only functions that are above it.")
        if any(isinstance(each, str) for each in given):
            raise TypeError("it needs numbers, not words")
        return _FUNCTIONS[name](*given, **named)

    def _run(self, function: Function, arguments: dict[str, Any]) -> Any:
        outer = {name: value for name, value in self.program.constants.items() if name not in function.local_names}
        self._spend(function.node, len(outer) // 50)
        signals = self._block(function.node.body, ChainMap(function.defaults | arguments, outer))
        return self._yielded(signals) if function.yields else next(signals, (None, None))[1]

    def _yielded(self, signals: Iterator[tuple[type, Any]]) -> Iterator[Any]:
        for signal, value in signals:
            if signal is ast.Return:
                return
            yield value

    def _block(self, statements: list[ast.stmt], names: Names) -> Iterator[tuple[type, Any]]:
        """Run statements, and give each `yield`, `return`, `break` or `continue` that is met, with its value."""
        for node in statements:
            self._spend(node)
            match node:
                case ast.Assign(targets, value):
                    found = self._value(value, names)
                    for target in targets:
                        self.assign(target, found, names)
                case ast.AnnAssign(target, _, value) if value:
                    self.assign(target, self._value(value, names), names)
                case ast.AugAssign(target, operator, value):
                    self.assign(
                        target, self._value(ast.copy_location(ast.BinOp(target, operator, value), node), names), names
                    )
                case ast.If(test, body, otherwise):
                    yield from self._block(body if self._value(test, names) else otherwise, names)
                case ast.For() | ast.While():
                    yield from self._loop(node, names)
                case ast.Return(value):
                    yield ast.Return, value and self._value(value, names)
                case ast.Expr(ast.Yield(value)):
                    yield ast.Yield, value and self._weigh(node, self._value(value, names))
                case ast.Expr(ast.YieldFrom(value)):
                    yield from ((ast.Yield, item) for item in self._items(value, names))
                case ast.Break() | ast.Continue():
                    yield type(node), None
                case ast.Assert(test) if not self._value(test, names):
                    raise mistaken(node, f"{written(test)} is not true.")

    def _loop(self, node: ast.For | ast.While, names: Names) -> Iterator[tuple[type, Any]]:
        if isinstance(node, ast.For):
            rounds = self._items(node.iter, names)
        else:
            rounds = iter(lambda: bool(self._value(node.test, names)), False)
        for item in rounds:
            if isinstance(node, ast.For):
                self.assign(node.target, item, names)
            for signal, value in self._block(node.body, names):
                if signal is ast.Break:
                    return
                if signal is ast.Continue:
                    break
                yield signal, value
        yield from self._block(node.orelse, names)
