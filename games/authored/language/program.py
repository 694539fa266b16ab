"""A game file that has been read: its constants, its fields and its functions."""

import ast
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from games.authored.language import limits
from games.authored.language.mistakes import mistaken

NOBODY = -1
IMPORTABLE = ("GameRules", "Numbers", "Owners", "NOBODY", "Canvas")
ACTIONS = ("roll", "draw", "win", "tie", "score")
SHAPES = ("circle", "square", "rectangle", "line", "text")
BUILT_IN = (
    *("range", "len", "abs", "min", "max", "sum", "any", "all"),
    *("divmod", "int", "bool", "tuple", "enumerate", "zip", "reversed", "print", "breakpoint"),
)
PICTURE, LAST_ROLL = "picture", "last_roll"


class Field(NamedTuple):
    name: str
    shape: tuple[int, ...]  # with the seats first, if `each_seat`
    low: int
    high: int
    start: int
    each_seat: bool
    offset: int  # of its first cell, among those of all fields

    @property
    def owners(self) -> bool:
        return self.low == NOBODY

    @property
    def size(self) -> int:
        return math.prod(self.shape)


class Function(NamedTuple):
    node: ast.FunctionDef
    defaults: dict[str, Any]
    local_names: tuple[str, ...]
    yields: bool
    decorator: str = ""  # "staticmethod" or "property"

    @property
    def positional(self) -> list[str]:
        return [each.arg for each in (*self.node.args.posonlyargs, *self.node.args.args)]

    @property
    def keyword_only(self) -> list[str]:
        return [each.arg for each in self.node.args.kwonlyargs]

    def bind(self, call: ast.AST, given: list[Any], named: dict[str, Any]) -> dict[str, Any]:
        """Each argument by its parameter's name. Those that are missing have defaults."""
        return bind(call, self.node.name, self.positional, self.keyword_only, self.defaults, given, named)


@dataclass(eq=False)
class Program:
    source: str
    tree: ast.Module
    name: str = ""  # of the class
    line: int = 1  # where that begins
    docstring: str = ""
    imports: dict[str, str] = field(default_factory=dict)  # what each name stands for: "games", or one of IMPORTABLE
    constants: dict[str, Any] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    attributes: dict[str, Any] = field(default_factory=dict)  # the constants of the class
    methods: dict[str, Function] = field(default_factory=dict)
    fields: dict[str, Field] = field(default_factory=dict)
    words: list[str] = field(default_factory=list)  # those that can be in a move come first, in the file's order
    move_words: int = 0  # how many those are

    @property
    def players(self) -> int:
        return self.attributes["players"]

    @property
    def longest(self) -> int:
        return self.attributes.get("longest", limits.USUAL_LONGEST)

    @property
    def cells(self) -> int:
        return sum(each.size for each in self.fields.values())

    @property
    def parts(self) -> list[str]:
        """The names of a move's parts."""
        return self.methods["play"].positional[1:]

    @property
    def picture(self) -> Function | None:
        """A method of that name with other parameters is the author's own."""
        method = self.methods.get(PICTURE)
        return method if method and method.positional[1:] == ["canvas"] else None

    def imported(self, node: ast.AST) -> str | None:
        """Which of our names this is, written as `Numbers` or as `games.Numbers`."""
        if isinstance(node, ast.Attribute) and self.imported(node.value) == "games":
            return node.attr
        return self.imports.get(node.id) if isinstance(node, ast.Name) else None


def bind(
    call: ast.AST,
    name: str,
    positional: list[str],
    keyword_only: list[str],
    optional: Any,
    given: list[Any],
    named: dict[str, Any],
) -> dict[str, Any]:
    listed = ", ".join(each for each in (*positional, *keyword_only) if each != "self")
    usage = f"it is written `{name}({listed})`."
    if len(given) > len(positional):
        raise mistaken(call, f"`{name}` is given too many values; {usage}")
    bound = dict(zip(positional, given, strict=False))
    for key, value in named.items():
        if key in bound:
            raise mistaken(call, f"`{name}` is given `{key}` twice; {usage}")
        if key not in (*positional, *keyword_only):
            raise mistaken(call, f"`{name}` has no `{key}`; {usage}")
        bound[key] = value
    for key in (*positional, *keyword_only):
        if key not in bound and key not in optional:
            raise mistaken(call, f"`{name}` needs a value for `{key}`; {usage}")
    return bound


def inside(node: ast.AST) -> Iterator[ast.AST]:
    """A node's children, without annotations, which mean nothing to a game."""
    for name, value in ast.iter_fields(node):
        if name not in ("annotation", "returns"):
            yield from (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, ast.AST))


def walk(node: ast.AST) -> Iterator[ast.AST]:
    """A node and all within it, parents first."""
    waiting = [node]
    while waiting:
        yield (each := waiting.pop())
        waiting += reversed([*inside(each)])


def assigned(node: ast.AST) -> list[str]:
    """The names that get a value here. Those of a generator expression are its own."""
    theirs = {id(name) for each in walk(node) if isinstance(each, ast.comprehension) for name in walk(each.target)}
    names = (each for each in walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store))
    return [*dict.fromkeys(each.id for each in names if id(each) not in theirs)]


def is_remark(node: ast.AST) -> bool:
    """A docstring, `pass` or `...`: a statement that does nothing."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return isinstance(node.value.value, str) or node.value.value is ...
    return isinstance(node, ast.Pass)
