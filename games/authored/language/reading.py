"""From a file's text to a `Program`."""

import ast
import functools
import math
from collections import ChainMap
from collections.abc import Iterator
from typing import Any

from games.authored.language import limits, names, syntax
from games.authored.language.constants import Constants, Names
from games.authored.language.mistakes import Mistake, Mistaken, line_of, mistaken, suggestion, written
from games.authored.language.program import IMPORTABLE, NOBODY, Field, Function, Program, assigned, is_remark, walk
from games.outcomes import MAX_PLAYERS

LARGEST_PARTS = "largest_parts"
_RESERVED = ("mover", "next", "players", "longest", "setup", "moves", "play")
_EXAMPLES = {"Numbers": "`Numbers(6, up_to=48, start=4, each_seat=True)`", "Owners": "`Owners(3, 3)`"}


@functools.lru_cache(maxsize=256)
def read(text: str) -> Program:
    """Raises `Mistaken`."""
    source = syntax.tidied(text)
    program = Program(source, syntax.parse(source))
    reader = _Reader(program)
    try:
        reader.read()
    except RecursionError:
        words = "this is nested too deeply, or a function calls itself; recursion is not available, so use a loop."
        raise Mistaken([Mistake(reader.line, words)]) from None
    if mistakes := [*reader.missing(), *names.mistakes_in(program)]:
        raise Mistaken(mistakes)
    _list_words(program)
    return program


class _Reader:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.constants = Constants(program)
        self.line = 1
        self.lines: dict[str, int] = {}  # where each of the class's names is set

    def read(self) -> None:
        program = self.program
        program.docstring = ast.get_docstring(program.tree) or ""
        for node in program.tree.body:
            self.line = node.lineno
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._import(node)
            elif isinstance(node, ast.ClassDef):
                self._class(node)
            elif isinstance(node, ast.FunctionDef):
                self._check_unused(node, node.name, program.constants, program.functions)
                program.functions[node.name] = self._function(node, program.constants, ())
            elif not is_remark(node):
                self._constant(node, program.constants)
        if not program.name:
            raise Mistaken([Mistake(self.line, "the file has no game; add a class, as in `class Nim(GameRules):`.")])

    def _check_unused(self, node: ast.AST, name: str, *scopes: Any) -> None:
        if any(name in scope for scope in (*scopes, self.program.imports, (self.program.name,))):
            raise mistaken(node, f"the name `{name}` is already in use above; choose another.")

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for each in node.names:
            meanings = IMPORTABLE if each.name == "*" else () if each.name == "annotations" else (each.name,)
            for meaning in meanings:
                name = each.asname or meaning
                if self.program.imports.get(name) != meaning:
                    self._check_unused(node, name, self.program.constants, self.program.functions)
                self.program.imports[name] = meaning

    def _constant(self, node: ast.stmt, scope: Names) -> None:
        match node:
            case ast.Assign(targets, value):
                pass
            case ast.AnnAssign(value=ast.expr() as value):
                targets = [node.target]
            case ast.AnnAssign():
                return
            case ast.AugAssign(op=operator, value=operand):
                targets = [node.target]
                value = ast.copy_location(ast.BinOp(node.target, operator, operand), node)
            case _:
                words = "only constants, fields and `def` can stand here; move this into a method, such as `setup`."
                raise mistaken(node, words)
        if isinstance(value, ast.Call) and self.program.imported(value.func) in _EXAMPLES:
            if scope is self.program.constants or len(targets) > 1 or not isinstance(targets[0], ast.Name):
                raise mistaken(node, "a field is declared by itself inside the class, as `name = Numbers(up_to=9)`.")
            self._field(targets[0].id, value, scope)
            return
        self._check_imported(value.func if isinstance(value, ast.Call) else value)
        found = self.constants.value(value, scope)
        for target in targets:
            for name in assigned(target):
                if scope is not self.program.constants:
                    self._check_new_member(node, name, constant=True)
                elif not (self.program.imports.get(name) == "NOBODY" and found == NOBODY):
                    self._check_unused(node, name, self.program.functions)
            self.constants.assign(target, found, scope)

    def _check_imported(self, node: ast.expr) -> None:
        name = node.id if isinstance(node, ast.Name) else ""
        if name in IMPORTABLE and name not in (*self.program.imports, *self.program.constants):
            raise mistaken(node, f"`{name}` is not imported; write `from games import {name}` at the top of the file.")
        if name in syntax.INSTEAD_OF_NAME and name not in (*self.program.functions, *self.program.constants):
            raise mistaken(node, syntax.INSTEAD_OF_NAME[name])

    def _check_new_member(self, node: ast.AST, name: str, constant: bool = False) -> None:
        if name in self.lines and not (constant and name in self.program.attributes):
            raise mistaken(node, f"`{name}` is already in use on line {self.lines[name]}; choose another name.")
        if name in ("mover", "next"):
            raise mistaken(node, f"every game has `self.{name}` already; remove this, or choose another name.")
        self.lines[name] = line_of(node)

    def _class(self, node: ast.ClassDef) -> None:
        program = self.program
        if program.name:
            raise mistaken(node, "a file has one class; use tuples, fields and functions for other things.")
        for base in node.bases:
            self._check_imported(base)
        if [*map(program.imported, node.bases)] != ["GameRules"] or node.keywords or node.decorator_list:
            raise mistaken(node, f"a game's class begins `class {node.name}(GameRules):`; write it so.")
        self._check_unused(node, node.name, program.constants, program.functions)
        program.name = node.name
        program.line = node.lineno
        program.docstring = program.docstring or ast.get_docstring(node) or ""
        scope = ChainMap(program.attributes, program.constants)
        for member in node.body:
            self.line = member.lineno
            if isinstance(member, ast.FunctionDef):
                self._check_new_member(member, member.name)
                program.methods[member.name] = self._function(member, scope, ("staticmethod", "property"))
            elif not is_remark(member):
                self._constant(member, scope)
        self._check_count("players", 2, MAX_PLAYERS)
        if "longest" in self.lines:
            self._check_count("longest", 1, limits.LONGEST)
        self._place_fields()

    def _check_count(self, name: str, low: int, high: int) -> None:
        value = self.program.attributes.get(name)
        if type(value) is not int or not low <= value <= high:
            example = f"{name} = {max(low, high // 10)}"
            words = f"the class needs `{name}` to be a number from {low} to {high:,}, as in `{example}`."
            raise Mistaken([Mistake(self.lines.get(name, self.program.line), words)])

    def _function(self, node: ast.FunctionDef, scope: Names, decorators: tuple[str, ...]) -> Function:
        decorator = ", ".join(map(ast.unparse, node.decorator_list))
        if decorator and decorator not in decorators:
            raise mistaken(node.decorator_list[0], "this decorator is not available; remove it.")
        positional = [*node.args.posonlyargs, *node.args.args]
        if decorators and decorator != "staticmethod" and not positional:
            raise mistaken(node, f"a method's first parameter is `self`; write `def {node.name}(self):`.")
        pairs = [
            *zip(reversed(positional), reversed(node.args.defaults), strict=False),
            *zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True),
        ]
        defaults = {each.arg: self.constants.value(default, scope) for each, default in pairs if default}
        parameters = [each.arg for each in (*positional, *node.args.kwonlyargs)]
        yields = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in walk(node))
        return Function(node, defaults, tuple(dict.fromkeys([*parameters, *assigned(node)])), yields, decorator)

    def _field(self, name: str, call: ast.Call, scope: Names) -> None:
        self._check_new_member(call, name)
        if name in _RESERVED:
            raise mistaken(call, f"`{name}` has a meaning in every game; give this field another name.")
        kind = str(self.program.imported(call.func))
        example = f"as in {_EXAMPLES[kind]}."
        shape = self.constants.value(ast.copy_location(ast.Tuple(call.args), call), scope)
        options = {str(each.arg): self.constants.value(each.value, scope) for each in call.keywords}
        known = ("up_to", "start", "each_seat") if kind == "Numbers" else ()
        for key in options.keys() - known:
            raise mistaken(call, f"`{kind}` has no `{key}`; write it {example}{suggestion(key, known)}")
        if len(shape) > limits.AXES or not all(isinstance(side, int) and side > 0 for side in shape):
            raise mistaken(call, f"a field's shape is up to {limits.AXES} sizes, each at least 1, {example}")
        if kind == "Owners":
            self.program.fields[name] = Field(name, shape, NOBODY, 0, NOBODY, False, 0)
            return
        high, start = options.get("up_to"), options.get("start", 0)
        if not isinstance(high, int) or high < 0:
            raise mistaken(call, f"`Numbers` needs `up_to`, the largest value that it will hold, {example}")
        if not isinstance(start, int) or not 0 <= start <= high:
            raise mistaken(call, f"`start` must be one number from 0 to {high}; set cells that differ in `setup`.")
        self.program.fields[name] = Field(name, shape, 0, int(high), int(start), bool(options.get("each_seat")), 0)

    def _place_fields(self) -> None:
        """`players` may be set below the fields that depend on it."""
        offset = 0
        players = self.program.players
        for name, field in self.program.fields.items():
            shape = (players, *field.shape) if field.each_seat else field.shape
            high = players - 1 if field.owners else field.high
            self.program.fields[name] = field._replace(shape=tuple(map(int, shape)), high=high, offset=offset)
            offset += math.prod(shape)
            if offset > limits.CELLS:
                words = f"with `{name}` the fields have {offset:,} cells, and the limit is {limits.CELLS:,}; use fewer."
                raise Mistaken([Mistake(self.lines[name], words)])

    def missing(self) -> Iterator[Mistake]:
        """What is wrong with the methods that the engine calls."""
        program = self.program
        for name, usage in {"moves": "moves(self)", "play": "play(self, move)", "setup": "setup(self)"}.items():
            method = program.methods.get(name)
            if not method:
                if name != "setup" or name in self.lines:
                    hint = suggestion(name, program.methods) and " Check how its name is spelled."
                    yield Mistake(self.lines.get(name, program.line), f"the class needs a method `def {usage}:`.{hint}")
                continue
            needed = [each for each in (*method.positional[1:], *method.keyword_only) if each not in method.defaults]
            fits = method.positional[1:] and {*needed} <= {*method.positional} if name == "play" else not needed
            if method.decorator or not fits:
                yield Mistake(method.node.lineno, f"`{name}` has the wrong parameters; write `def {usage}:`.")
            elif method.yields and name != "moves":
                yield Mistake(method.node.lineno, f"`{name}` must not `yield`; moves are yielded by `moves`.")
            elif name == "play":
                yield from self._about_parts(method)

    def _about_parts(self, play: Function) -> Iterator[Mistake]:
        count = len(play.positional) - 1
        stated = self.program.attributes.get(LARGEST_PARTS)
        if count > limits.PARTS:
            yield Mistake(play.node.lineno, f"a move has at most {limits.PARTS} parts; split it into several moves.")
        fits = isinstance(stated, tuple) and len(stated) == count
        if stated is not None and not (fits and all(isinstance(each, int) and each >= 0 for each in stated)):
            example = written(ast.parse(f"{LARGEST_PARTS} = {(7,) * count}"))
            words = f"`{LARGEST_PARTS}` gives the largest number for each part of a move, as in {example}."
            yield Mistake(self.lines[LARGEST_PARTS], words)


def _list_words(program: Program) -> None:
    """Stored moves hold these words' places in the list, so this order is fixed for good."""
    drawn = {id(node) for node in walk(program.picture.node)} if program.picture else set()
    skipped = {id(each) for node in walk(program.tree) if is_remark(node) for each in walk(node)}
    texts = [
        node
        for node in walk(program.tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and id(node) not in skipped
    ]
    texts.sort(key=lambda node: (node.lineno, node.col_offset))
    printed = {id(each) for node in walk(program.tree) if syntax.is_print(node) for each in walk(node)}
    in_moves = dict.fromkeys(str(node.value) for node in texts if id(node) not in drawn and id(node) not in printed)
    program.words = [*(in_moves | dict.fromkeys(str(node.value) for node in texts))]
    program.move_words = len(in_moves)
