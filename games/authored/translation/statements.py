"""Translating statements, and the file's own functions, each of which is copied to where it is called."""

import ast
import functools
import math
from abc import abstractmethod

from games.authored.language.mistakes import mistaken, written
from games.authored.language.program import Field, Function, is_remark
from games.authored.translation.code import VALUE
from games.authored.translation.expressions import Body, Expressions, Frame
from games.authored.translation.kinds import ARRAY, NONE, UNSET, Operand, Value, number, plain


@functools.lru_cache(maxsize=4096)
def steps_of(node: ast.AST) -> int:
    """The steps of a statement or an expression, without those of the blocks within it."""
    inner = (each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.stmt))
    return isinstance(node, ast.expr | ast.stmt) + sum(map(steps_of, inner))


class Statements(Expressions):
    @abstractmethod
    def set_attribute(self, node: ast.Attribute, value: Value) -> None: ...

    @abstractmethod
    def check_may_change(self, what: str) -> None: ...

    def run(
        self, function: Function, call: ast.AST, arguments: dict[str, Value], on_yield: Body | None = None
    ) -> Value:
        caller = self.frame
        end = self.label()
        if id(call) in caller.path:
            raise mistaken(call, f"`{function.node.name}` calls itself, and recursion is not available; use a loop.")
        self.frame = frame = Frame((*caller.path, id(call)), function.local_names, end=end, on_yield=on_yield)
        given = {name: self.unit.constant(default) for name, default in function.defaults.items()} | arguments
        for name in frame.names:
            self.store(frame.variable(name), given.get(name, plain(UNSET)))
        self.statements(function.node.body)
        self.store(end.name, plain(NONE))
        self.place(end)
        self.forget(frame)
        self.frame = caller
        return self.take(end.name)

    def forget(self, frame: Frame) -> None:
        for name in frame.names:
            (self.types or {}).pop(frame.variable(name), None)

    def in_frame(self, frame: Frame, body: Body) -> Body:
        """A loop's body belongs to the function that it is written in, though a generator's `yield` leads to it."""

        def there(item: Value) -> None:
            inner = self.frame
            node = self.node
            self.frame = frame
            if self.reachable:
                body(item)
            self.frame = inner
            self.node = node

        return there

    def statements(self, nodes: list[ast.stmt]) -> None:
        outer = self.node
        self.count_steps(sum(map(steps_of, nodes)))
        for node in nodes:
            if self.reachable and not is_remark(node):
                self.node = node
                self._statement(node)
        self.node = outer

    def _statement(self, node: ast.stmt) -> None:
        frame = self.frame
        match node:
            case ast.Assign(targets, source):
                found = self.value(source)
                for target in targets:
                    self.assign(target, found)
            case ast.AnnAssign(target, _, ast.expr() as source):
                self.assign(target, self.value(source))
            case ast.AugAssign():
                self._update(node)
            case ast.If():
                self._if(node)
            case ast.For():
                self._for(node)
            case ast.While():
                self._while(node)
            case ast.Continue():
                self.jump(frame.loops[-1][0])
            case ast.Break():
                self.jump(frame.loops[-1][1])
            case ast.Return(source) if frame.end:
                self.store(frame.end.name, self.value(source) if source else plain(NONE))
                self.jump(frame.end)
            case ast.Expr(ast.Yield(source)) if frame.on_yield:
                frame.on_yield(self.value(source) if source else plain(NONE))
            case ast.Expr(ast.YieldFrom(source)) if frame.on_yield:
                self.each(source, 1, frame.on_yield)
            case ast.Expr(ast.Compare(ops=[ast.Eq()])):
                raise mistaken(node, "`==` only compares, so this line does nothing; to set a value, write `=`.")
            case ast.Expr(source):
                self.value(source)
            case ast.Assert(test):
                self.check(self.truth(self.value(test)), AssertionError, f"{written(test)} is not true.")

    def _if(self, node: ast.If) -> None:
        done = self.label()
        while True:
            yes, no = self.label(), self.label()
            self.branch(node.test, yes, no)
            self.place(yes)
            self.statements(node.body)
            self.jump(done)
            self.place(no)
            if len(node.orelse) != 1 or not isinstance(node.orelse[0], ast.If):
                break
            self.node = node = node.orelse[0]
            self.count_steps(steps_of(node))
        self.statements(node.orelse)
        self.place(done)

    def _for(self, node: ast.For) -> None:
        done = self.label()

        def body(item: Value) -> None:
            again = self.label()
            self.node = node
            self.assign(node.target, item)
            self.frame.loops.append((again, done))
            self.statements(node.body)
            self.frame.loops.pop()
            self.place(again)

        self.each(node.iter, 2, body)
        self.statements(node.orelse)
        self.place(done)

    def _while(self, node: ast.While) -> None:
        yes = self.label()
        no = self.label()
        again = self.label()
        done = self.label()
        top = self.begin_loop(self.key(node))
        self.charge(steps_of(node), endless=True)
        self.depth += 1
        self.branch(node.test, yes, no)
        self.place(yes)
        self.frame.loops.append((again, done))
        self.statements(node.body)
        self.frame.loops.pop()
        self.depth -= 1
        self.place(again)
        self.repeat(self.key(node), top)
        self.place(no)
        self.statements(node.orelse)
        self.place(done)

    def assign(self, target: ast.expr, value: Value) -> None:
        if not self.reachable:
            return
        match target:
            case ast.Name(name):
                self.store(self.frame.variable(name), value)
            case ast.Attribute():
                self.set_attribute(target, value)
            case ast.Subscript(whole, index):
                self._set_item(self.value(whole), self._index(index), target, value)
            case ast.Tuple(targets):
                self._unpack(targets, value)

    def _index(self, node: ast.expr) -> Value:
        if isinstance(node, ast.Slice):
            raise mistaken(node, "a slice cannot be set; set each cell in a `for` loop.")
        return self.value(node)

    def _update(self, node: ast.AugAssign) -> None:
        target = node.target
        operation = type(node.op)
        if not isinstance(target, ast.Subscript):
            self.assign(target, self.operate(operation, self.value(target), self.value(node.value), target, node.value))
            return
        whole = self.value(target.value)
        index = self._index(target.slice)
        before = self.subscript(whole, index, target)
        self._set_item(
            whole, index, target, self.operate(operation, before, self.value(node.value), target, node.value)
        )

    def _set_item(self, whole: Value, index: Value, node: ast.Subscript, value: Value) -> None:
        def put(row: Value, last: Operand) -> Value:
            if int(row.tag) < ARRAY:
                return self.fail(TypeError, f"{written(node.value)} cannot be changed; use a `Numbers` field.")
            field, depth = self.unit.array(row.tag)
            if depth + 1 < len(field.shape):
                words = f"`self.{field.name}` takes {len(field.shape)} indices; set one cell at a time, in a loop."
                return self.fail(TypeError, words)
            self.set_cell(field, self.offset(row.bits, last, math.prod(field.shape[depth + 1 :])), value, node)
            return number(0)

        self.at_index(whole, index, node, put)

    def set_cell(self, field: Field, place: Operand, value: Value, target: ast.AST) -> None:
        self.check_may_change(f"change `self.{field.name}`")
        bits = self.as_number(value).bits
        if field.owners:
            extent = f"a seat from 0 to {field.high}, or `NOBODY`; use a `Numbers` field for other values"
        else:
            extent = f"numbers from 0 to {field.high:,}; keep it within them, or raise its `up_to` if it is too small"
        words = f"{written(target)} would become {VALUE}, but it holds {extent}."
        self.check(self.within(bits, field.low, field.high), ValueError, words, bits)
        self.put("%state", place, bits)

    def _unpack(self, targets: list[ast.expr], value: Value) -> None:
        star = next((place for place, each in enumerate(targets) if isinstance(each, ast.Starred)), None)
        if star is not None:
            raise mistaken(self.node, "a name with a star would be a list; give each item a name, or use an index.")
        length = self.length(value).bits
        words = f"there are {len(targets)} names here for {VALUE} values; give each value one name."
        self.check(self.compare("eq", length, len(targets)), ValueError, words, length)
        items = [self.item(value, place) for place in range(len(targets)) if self.reachable]
        for target, item in zip(targets, items, strict=False):
            self.assign(target, item)
