"""Checking that every name in a file's functions is known, and that none of them calls itself."""

import ast
import builtins
import graphlib
from collections.abc import Iterator

from games.authored.language.mistakes import Mistake, line_of, suggestion
from games.authored.language.program import (
    ACTIONS,
    BUILT_IN,
    IMPORTABLE,
    LAST_ROLL,
    SHAPES,
    Function,
    Program,
    assigned,
    inside,
    walk,
)
from games.authored.language.syntax import INSTEAD_OF_NAME, is_print

GIVEN = ("mover", "next", "players", "longest")
TUPLE_METHODS = ("index", "count")
_MOST = 20  # mistakes in one file that are worth looking for


def mistakes_in(program: Program) -> list[Mistake]:
    found: list[Mistake] = []
    for function in (*program.functions.values(), *program.methods.values()):
        for statement in function.node.body:
            for mistake in _unknown(program, statement, {*function.local_names}, False):
                found.append(mistake)
                if len(found) == _MOST:
                    return found
    return found + _recursion(program)


def members(program: Program) -> list[str]:
    return [*program.fields, *program.methods, *program.attributes, *GIVEN, *ACTIONS]


def _unknown(program: Program, node: ast.AST, local: set[str], printed: bool) -> Iterator[Mistake]:
    if isinstance(node, ast.GeneratorExp):
        local = local.union(*(assigned(each.target) for each in node.generators))
    words = None
    if isinstance(node, ast.Name) and node.id not in local:
        words = None if printed and node.id in ("str", "repr", "list") else _about_name(program, node.id, local)
    elif isinstance(node, ast.Attribute):
        words = _about_attribute(program, node)
    if words:
        yield Mistake(line_of(node), words)
    for each in inside(node):
        yield from _unknown(program, each, local, printed or is_print(node))


def _about_name(program: Program, name: str, local: set[str]) -> str | None:
    scopes = local, program.constants, program.functions, program.imports, BUILT_IN, (program.name,)
    if any(name in scope for scope in scopes):
        return None
    if name in IMPORTABLE:
        return f"`{name}` is not imported; add it to the line `from games import …`."
    if name == "games":
        return "`games` is not imported; write `import games` at the top of the file."
    if name in members(program):
        return f"`{name}` belongs to the game; write `self.{name}`."
    if name in INSTEAD_OF_NAME:
        return INSTEAD_OF_NAME[name]
    if hasattr(builtins, name):
        return f"`{name}` is not available; a game file has {', '.join(BUILT_IN[:-2])}."
    known = (each for scope in scopes for each in scope)
    return f"`{name}` has no value; set it before this line, or at the top of the file.{suggestion(name, known)}"


def _about_attribute(program: Program, node: ast.Attribute) -> str | None:
    name = node.attr
    known = members(program)
    if program.imported(node.value) == "games":
        return None if name == "NOBODY" else f"`games.{name}` is not available in a method; only `games.NOBODY` is."
    if not (isinstance(node.value, ast.Name) and node.value.id == "self"):
        if name in (*known, *SHAPES, *TUPLE_METHODS, LAST_ROLL):
            return None
        if isinstance(node.value, ast.Name) and node.value.id == "canvas":
            return f"a canvas has no `{name}`; it has {', '.join(SHAPES)} and {LAST_ROLL}."
        return f"`.{name}` is not available; read and change a field one cell at a time, as in `self.pits[2] = 0`."
    if name in known:
        return None
    declare = f"Declare it in the class, as in `{name} = Numbers(up_to=9)`."
    return f"the game has no `{name}`.{suggestion(name, known) or ' ' + declare}"


def _calls(program: Program, function: Function) -> Iterator[tuple[str, ast.AST]]:
    """A method's name is given with a dot before it."""
    for node in (each for statement in function.node.body for each in walk(statement)):
        if isinstance(node, ast.Name) and node.id in program.functions and node.id not in function.local_names:
            yield node.id, node
        elif isinstance(node, ast.Attribute) and node.attr in program.methods:
            on_game = isinstance(node.value, ast.Name) and node.value.id in ("self", program.name)
            if on_game or node.attr not in (*SHAPES, *TUPLE_METHODS):
                yield f".{node.attr}", node


def _recursion(program: Program) -> list[Mistake]:
    functions = program.functions | {f".{name}": method for name, method in program.methods.items()}
    calls = {name: dict(_calls(program, function)) for name, function in functions.items()}
    try:
        graphlib.TopologicalSorter(calls).prepare()
    except graphlib.CycleError as error:
        called, caller, *_ = error.args[1]
        through = "" if called == caller else f", through `{caller.lstrip('.')}`"
        words = f"`{called.lstrip('.')}` calls itself{through}, and recursion is not available; use a `while` loop."
        return [Mistake(line_of(calls[caller][called]), words)]
    return []
