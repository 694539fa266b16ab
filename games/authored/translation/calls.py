"""Translating calls of Python's own functions, and all that a loop can go through."""

import ast
from abc import abstractmethod
from collections.abc import Callable

from games.authored.language.mistakes import mistaken, written
from games.authored.language.program import BUILT_IN, Function, assigned, bind, inside
from games.authored.translation.code import Label
from games.authored.translation.expressions import Body, Frame
from games.authored.translation.kinds import (
    GAME,
    NONE,
    NUMBER,
    RANGE,
    TUPLES,
    UNSET,
    Value,
    number,
    plain,
    tuple_of,
)
from games.authored.translation.statements import Statements, steps_of

_PARAMETERS = {  # those that may be left out have a question mark
    "len": "items",
    "abs": "number",
    "int": "number",
    "bool": "value",
    "tuple": "items",
    "divmod": "number divisor",
    "sum": "items start?",
    "any": "items",
    "all": "items",
    "enumerate": "items start?",
    "reversed": "items",
}


class Calls(Statements):
    @abstractmethod
    def call_given(self, node: ast.Call, method: ast.Attribute) -> Value:
        """Translate the call of a method that is not the author's."""

    def built_in(self, node: ast.AST) -> str | None:
        """The name of the function of Python's that this calls, if it does."""
        if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name)):
            return None
        name = node.func.id
        hidden = self.frame.variable(name) or name in self.program.functions or name in self.program.constants
        return name if name in BUILT_IN and not hidden else None

    def is_game(self, node: ast.expr) -> bool:
        known = (self.types or {}).get(self.frame.variable(node.id)) if isinstance(node, ast.Name) else None
        return known is not None and known.kinds == {GAME}

    def is_class(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id == self.program.name and not self.frame.variable(node.id)

    def _own(self, node: ast.AST) -> tuple[Function, list[Value]] | None:
        """The author's function that this calls, if it does, and its `self`."""
        match node:
            case ast.Call(ast.Name(name)) if name in self.program.functions and not self.frame.variable(name):
                return self.program.functions[name], []
            case ast.Call(ast.Attribute(owner, name)) if self.is_game(owner) or self.is_class(owner):
                if (method := self.program.methods.get(name)) and method.decorator != "property":
                    return method, [] if method.decorator or self.is_class(owner) else [plain(GAME)]
        return None

    def with_arguments(self, node: ast.Call, result: Callable[[list[Value], dict[str, Value]], Value]) -> Value:
        def given(values: list[Value]) -> Value:
            named = {str(each.arg): self.value(each.value) for each in node.keywords}
            return result(values, named) if self.reachable else number(0)

        return self.spread(node.args, given)

    def _run_own(self, node: ast.Call, function: Function, first: list[Value], body: Body | None = None) -> Value:
        return self.with_arguments(
            node, lambda given, named: self.run(function, node, function.bind(node, first + given, named), body)
        )

    def call(self, node: ast.Call) -> Value:
        if own := self._own(node):
            if own[0].yields:
                words = f"{written(node)} yields its values; use it with `for` or `yield from`, or in `any` or `sum`."
                raise mistaken(node, words)
            return self._run_own(node, *own)
        if isinstance(node.func, ast.Attribute):
            return self.call_given(node, node.func)
        if name := self.built_in(node):
            return self._call_built_in(name, node)
        raise mistaken(node, f"{written(node.func)} is not a function; for an index, use square brackets.")

    def _written_arguments(self, name: str, node: ast.Call) -> dict[str, ast.expr]:
        parameters = _PARAMETERS[name].split()
        optional = [each[:-1] for each in parameters if each.endswith("?")]
        if any(isinstance(each, ast.Starred) for each in node.args):
            raise mistaken(node, f"`{name}` cannot take a star; pass each value by itself.")
        named = {str(each.arg): each.value for each in node.keywords}
        if named.keys() - optional:
            raise mistaken(node, f"`{name}` takes its values without names; remove the name and its `=`.")
        return bind(node, name, [each.rstrip("?") for each in parameters], [], optional, node.args, named)

    def _call_built_in(self, name: str, node: ast.Call) -> Value:
        if name in ("print", "breakpoint"):
            self._only_effects(node)
            return plain(NONE)
        if name in ("min", "max"):
            return self._best(node, name)
        if name == "range":
            return self.with_arguments(node, self._range)
        if name in ("enumerate", "zip", "reversed"):
            raise mistaken(node, f"`{name}` cannot be kept as a value; put it directly in `for`.")
        given = self._written_arguments(name, node)
        match name:
            case "len":
                return self.length(self.value(given["items"]))
            case "abs":
                return self.absolute(self.number_from(given["number"]))
            case "int":
                return self.number_from(given["number"])
            case "bool":
                return self.from_condition(self.truth(self.value(given["value"])))
            case "divmod":
                pair = [self.as_number(each) for each in [*map(self.value, given.values())]]
                return self.make_tuple([self.calculate(operation, *pair) for operation in (ast.FloorDiv, ast.Mod)])
            case "tuple":
                if isinstance(given["items"], ast.GeneratorExp):
                    words = "`tuple(… for …)` is available only in a constant at the top of the file; use a `for` loop."
                    raise mistaken(node, words)
                return self.by_length(self.value(given["items"]), self.make_tuple)
            case "sum":
                return self._sum(node, given["items"], given.get("start"))
        return self._any(given["items"], name == "any")

    def _only_effects(self, node: ast.AST) -> None:
        """Nothing is printed in a match, but a roll within a `print` is still a roll."""
        for each in inside(node):
            calls = [call for call in ast.walk(each) if isinstance(call, ast.Call | ast.NamedExpr)]
            acts = any(isinstance(call, ast.NamedExpr) or self._own(call) or self._is_method(call) for call in calls)
            if isinstance(each, ast.JoinedStr | ast.FormattedValue | ast.keyword | ast.Starred):
                self._only_effects(each)
            elif acts and isinstance(each, ast.expr):
                self.value(each)

    def _is_method(self, call: ast.Call) -> bool:
        return isinstance(call.func, ast.Attribute) and self.is_game(call.func.value)

    def _range(self, given: list[Value], named: dict[str, Value]) -> Value:
        if named or not 1 <= len(given) <= 3:
            raise mistaken(
                self.node, "`range` is written `range(stop)`, or `range(start, stop)`, with a step if need be."
            )
        bounds = [self.as_number(each) for each in given]
        start, stop, step = [number(0), *bounds, number(1)] if len(bounds) == 1 else [*bounds, number(1)][:3]
        self.check(self.compare("ne", step.bits, 0), ValueError, "the step of this `range` is 0; test for that first.")
        return tuple_of([start, stop, step], RANGE)

    def _sum(self, node: ast.Call, items: ast.expr, start: ast.expr | None) -> Value:
        total = self.key(node, "total")
        self.store(total, self.number_from(start) if start else number(0))
        self.each(
            items, 1, lambda item: self.store(total, self.calculate(ast.Add, self.load(total), self.as_number(item)))
        )
        return self.take(total)

    def _any(self, items: ast.expr, wanted: bool) -> Value:
        def decide(found: Label, none: Label) -> None:
            def test(item: Value) -> None:
                truth = self.truth(item)
                self.leave_if(truth if wanted else self.opposite(truth), found)

            self.each(items, 1, test)
            self.jump(none)

        found = self.decided(decide)
        return self.from_condition(found if wanted else self.opposite(found))

    def _best(self, node: ast.Call, name: str) -> Value:
        several = len(node.args) > 1 or any(isinstance(each, ast.Starred) for each in node.args)
        if not node.args or any(each.arg != "default" or several for each in node.keywords):
            words = (
                f"`{name}` takes several values, or a tuple or a generator with an optional `default`, but no `key`."
            )
            raise mistaken(node, words)
        best = self.key(node, "best")

        def consider(item: Value) -> None:
            def against(held: Value) -> Value:
                if held.tag == UNSET:
                    return item
                if held.tag == item.tag == NUMBER:
                    return self.extreme(name == "max", held, item)
                better = self.from_condition(self.ordered("sgt" if name == "max" else "slt", item, held))
                return self.by_case(better.bits, (0, 1), (held, item).__getitem__)

            self.store(best, self.by_kind(self.load(best), against))

        def among(values: list[Value]) -> Value:
            if len(values) < 2:
                raise mistaken(node, f"`{name}` needs at least two values here; leave out the star.")
            self.store(best, plain(UNSET))
            for value in values:
                consider(value)
            return self.take(best)

        if several:
            return self.spread(node.args, among)
        default = self.value(node.keywords[0].value) if node.keywords else None
        self.store(best, plain(UNSET))
        self.each(node.args[0], 2, consider)
        words = f"`{name}` has nothing to choose from; add `default=0`, or test for that first."
        return self.by_kind(
            self.take(best), lambda held: held if held.tag != UNSET else default or self.fail(ValueError, words)
        )

    def search_method(self, node: ast.Call, method: ast.Attribute) -> Value:
        """A tuple's `index` or `count`."""
        whole = self.value(method.value)
        found = self.key(node, "found")
        done = self.label()
        if len(node.args) != 1 or node.keywords or (self.reachable and not whole.type.kinds <= TUPLES):
            raise mistaken(
                node, f"`.{method.attr}(value)` is available only for a tuple; use `sum(… for …)`, or a loop."
            )
        wanted = self.value(node.args[0])
        self.store(found, number(0))

        def look(index: Value) -> None:
            same = self.equal(self.item(whole, index.bits), wanted)
            if method.attr == "index":
                self.store(found, index)
                self.leave_if(same, done)
            else:
                self.store(found, self.calculate(ast.Add, self.load(found), self.from_condition(same)))

        self.count_to(self.key(node), self.length(whole), 2, look)
        if method.attr == "index":
            self.fail(ValueError, f"{written(node.args[0])} is not in {written(method.value)}; test with `in` first.")
        self.place(done)
        return self.take(found)

    def each(self, node: ast.expr, steps: int, body: Body) -> None:
        if not self.reachable:
            return
        body = self.in_frame(self.frame, body)
        name = self.built_in(node)
        if isinstance(node, ast.GeneratorExp):
            self._generate(node, steps, body)
        elif isinstance(node, ast.Call) and (own := self._own(node)) and own[0].yields:

            def counted(item: Value) -> None:
                self.count_steps(steps)
                body(item)

            self._run_own(node, *own, counted)
        elif isinstance(node, ast.Call) and name == "enumerate":
            self._enumerate(node, steps, body)
        else:
            length, item = self._sequence(node)
            self.count_to(self.key(node), length, steps, lambda index: body(item(index)))

    def _sequence(self, node: ast.expr) -> tuple[Value, Callable[[Value], Value]]:
        """The length of something that can be indexed, and the way to an item."""
        name = self.built_in(node)
        if isinstance(node, ast.Call) and name == "reversed":
            length, item = self._sequence(self._written_arguments(name, node)["items"])
            last = self.offset(length.bits, -1)
            return length, lambda index: item(number(self.compute(f"sub i64 {last}, {index.bits}"), 0, index.type.high))
        if isinstance(node, ast.Call) and name == "zip":
            if node.keywords or not node.args:
                raise mistaken(node, "`zip` takes only tuples, ranges and fields, as in `zip(ROWS, COLUMNS)`.")
            sequences = [*map(self._sequence, node.args)]
            length = sequences[0][0]
            for other, _ in sequences[1:]:
                length = self.extreme(False, length, other)
            return length, lambda index: self.make_tuple([item(index) for _, item in sequences])
        whole = self.value(node)
        return self.length(whole), lambda index: self.item(whole, index.bits)

    def _enumerate(self, node: ast.Call, steps: int, body: Body) -> None:
        given = self._written_arguments("enumerate", node)
        items = given["items"]
        own = self._own(given["items"])
        if not (isinstance(items, ast.GeneratorExp) or (own and own[0].yields) or self.built_in(items) == "enumerate"):
            length, item = self._sequence(items)
            start = self.number_from(given["start"]) if "start" in given else number(0)

            def at(index: Value) -> None:
                body(self.make_tuple([self.calculate(ast.Add, start, index), item(index)]))

            self.count_to(self.key(node), length, steps, at)
            return
        counter = self.key(node, "counter")
        self.store(counter, self.number_from(given["start"]) if "start" in given else number(0))

        def numbered(item: Value) -> None:
            place = self.load(counter)
            self.store(counter, self.calculate(ast.Add, place, number(1)))
            body(self.make_tuple([place, item]))

        self.each(items, steps, numbered)

    def _generate(self, node: ast.GeneratorExp, steps: int, body: Body) -> None:
        outer = self.frame
        clauses = node.generators
        names = tuple(dict.fromkeys(name for clause in clauses for name in assigned(clause.target)))
        frame = Frame((*outer.path, id(node)), names, outer)
        for name in names:
            self.store(frame.variable(name), plain(UNSET))

        def through(place: int) -> None:
            if place == len(clauses):
                body(self.value(node.elt))
                return

            def step(item: Value) -> None:
                skipped = self.label()
                self.assign(clauses[place].target, item)
                for test in clauses[place].ifs:
                    passed = self.label()
                    self.branch(test, passed, skipped)
                    self.place(passed)
                through(place + 1)
                self.place(skipped)

            # As in Python, what the first clause goes through is worked out in the frame around the expression.
            self.each(clauses[place].iter, steps + steps_of(node), self.in_frame(frame, step))

        through(0)
        self.forget(frame)
