"""The part of Python's syntax that a file may use, and what to write in place of the rest."""

import ast
import warnings
from collections.abc import Iterator

from games.authored.language import arithmetic, limits
from games.authored.language.mistakes import Mistake, Mistaken, line_of, written
from games.authored.language.program import IMPORTABLE, inside, is_remark

_ALLOWED = (
    *(ast.Module, ast.ClassDef, ast.FunctionDef, ast.arguments, ast.arg, ast.keyword, ast.alias),
    *(ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr, ast.Pass, ast.Assert),
    *(ast.If, ast.For, ast.While, ast.Break, ast.Continue, ast.Return, ast.Yield, ast.YieldFrom),
    *(ast.Constant, ast.Name, ast.Attribute, ast.Subscript, ast.Slice, ast.Tuple, ast.Starred, ast.Call),
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.NamedExpr, ast.GeneratorExp, ast.comprehension),
    *(ast.expr_context, ast.operator, ast.unaryop, ast.boolop, ast.cmpop),
)
_LISTS = "lists are not available; use a tuple, or a `Numbers` field."
_DICTIONARIES = "dictionaries are not available; use a tuple that you index by number, or a `Numbers` field."
_SETS = "sets are not available; use a tuple, as in `x in (1, 2)`, or a `Numbers` field of 0s and 1s."
_INSTEAD: dict[type, str] = {
    ast.List: _LISTS,
    ast.ListComp: "lists are not available; use a `for` loop, or `sum`, `any` or `all` with round brackets.",
    ast.Dict: _DICTIONARIES,
    ast.DictComp: _DICTIONARIES,
    ast.Set: _SETS,
    ast.SetComp: _SETS,
    ast.Lambda: "`lambda` is not available; write a function with `def`, and call it by its name.",
    ast.JoinedStr: 'f-strings are available only in `print`; for a move of several parts, write `yield "take", n`.',
    ast.Global: "`global` is not available; keep what changes in a `Numbers` field.",
    ast.Nonlocal: "`nonlocal` is not available; keep what changes in a `Numbers` field.",
    ast.Try: "`try` is not available; test with `if` beforehand.",
    ast.Raise: "`raise` is not available; `play` is given only the moves that `moves` yields, or use `assert`.",
    ast.Match: "`match` is not available; use `if` and `elif`.",
    ast.Delete: "`del` is not available; give it another value instead.",
    ast.With: "`with` is not available, as a game opens nothing; remove it.",
}
INSTEAD_OF_NAME = {
    "list": _LISTS,
    "dict": _DICTIONARIES,
    "set": _SETS,
    "frozenset": _SETS,
    "sorted": "`sorted` is not available; use `min` and `max`, or count each value in a `Numbers` field.",
    "random": "`random` is not available; use `self.roll(6)` for a die, or `self.draw(self.deck)` for a card.",
    "open": "`open` is not available, as a game reads and writes no files; put its data in constants.",
    "input": "`input` is not available; yield the choices from `moves`, and `play` is told which was made.",
    "float": "only whole numbers are available; count in smaller units.",
    "round": "only whole numbers are available; divide with `//`.",
    "str": 'words cannot be made from numbers; for a move of several parts, write `yield "take", n`.',
    "isinstance": '`isinstance` is not available; compare with the word itself, as in `move == "pass"`.',
    "pow": "`pow` is not available; write `a ** b`.",
    "next": "`next(…)` is not available; use a `for` loop with `return` or `break`. The next seat is `self.next`.",
    "super": "`super` is not available, and not needed; remove it.",
}


def tidied(text: str) -> str:
    """The same text whichever system saved it."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip() + "\n"


def parse(source: str) -> ast.Module:
    """The syntax tree of a text that keeps to the language's syntax."""
    if len(source) > limits.CHARACTERS:
        words = f"the file passes {limits.CHARACTERS:,} characters here, which is the limit; shorten it."
        raise Mistaken([Mistake(source.count("\n", 0, limits.CHARACTERS) + 1, words)])
    for number, line in enumerate(source.split("\n"), 1):
        if any(character == "\0" or "\ud800" <= character <= "\udfff" for character in line):
            raise Mistaken([Mistake(number, "this is not plain text; save the file as UTF-8.")])
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
            if mistakes := [*_mistakes(tree)]:
                raise Mistaken(mistakes)
            compile(source, "game", "exec", dont_inherit=True)  # only for its errors, such as a stray `break`
    except SyntaxError as error:
        raise Mistaken([Mistake(max(error.lineno or 1, 1), _explained(error))]) from None
    except (RecursionError, MemoryError):
        lines = source.split("\n")
        raise Mistaken([Mistake(lines.index(max(lines, key=len)) + 1, _TOO_DEEP)]) from None
    return tree


_TOO_DEEP = "this is nested too deeply; split it into several statements or functions."


def _explained(error: SyntaxError) -> str:
    said = error.msg.rstrip(".")
    if isinstance(error, IndentationError):
        return f"{said}. Indent each block by four spaces more than the line that opens it, with no tabs."
    if said == "invalid syntax":
        return "Python cannot read this line; look for a missing colon, comma or bracket, here or just above."
    return f"Python cannot read this line: {said}{'' if said.endswith('?') else '.'}"


def is_print(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "print"


def _mistakes(tree: ast.Module) -> Iterator[Mistake]:
    waiting: list[tuple[ast.AST, ast.AST, int, bool]] = [(tree, tree, 0, False)]
    found: list[tuple[ast.AST, ast.AST]] = []
    while waiting:
        node, parent, depth, printed = waiting.pop()
        if depth > limits.NESTING and hasattr(node, "lineno"):
            yield Mistake(line_of(node), _TOO_DEEP)
            return
        if not (printed and isinstance(node, ast.JoinedStr | ast.FormattedValue | ast.Constant)):
            found.append((node, parent))
        if not is_remark(node):
            waiting += ((each, node, depth + 1, printed or is_print(node)) for each in inside(node))
    for node, parent in found:
        if (words := _objection(node, parent)) and hasattr(node, "lineno"):
            yield Mistake(line_of(node), words)


def _objection(node: ast.AST, parent: ast.AST) -> str | None:
    if not isinstance(node, _ALLOWED):
        return _INSTEAD.get(type(node), "this part of Python is not available; use `if`, `for`, `while` and numbers.")
    for name in (getattr(node, key, None) for key in ("id", "attr", "name", "arg", "asname")):
        if name == "__init__":
            return "`__init__` is not available; declare fields in the class, and arrange the start in `setup(self)`."
        if isinstance(name, str) and name.startswith("__"):
            return f"names that begin with two underscores, like `{name[:40]}`, are not available; remove or rename it."
    match node:
        case ast.Import() | ast.ImportFrom():
            return _objection_to_import(node, parent)
        case ast.Constant(value):
            return _objection_to_value(value, parent)
        case ast.BinOp(op=operator) | ast.AugAssign(op=operator) if type(operator) not in arithmetic.OPERATORS:
            return (
                "`/` makes fractions; divide with `//`." if isinstance(operator, ast.Div) else "`@` is not available."
            )
        case ast.Compare(left, operators, operands):
            for comparison, *pair in zip(operators, (left, *operands), operands, strict=False):
                with_none = any(isinstance(each, ast.Constant) and each.value is None for each in pair)
                if isinstance(comparison, ast.Is | ast.IsNot) and not with_none:
                    return "`is` works only with `None`; compare with `==` or `!=`."
        case ast.Yield() | ast.YieldFrom() if not isinstance(parent, ast.Expr):
            return "`yield` must begin its own statement, as in `yield row, column`."
        case ast.FunctionDef() if not isinstance(parent, ast.Module | ast.ClassDef):
            return "a function cannot be inside another; move it to the top of the file, or make it a method."
        case ast.FunctionDef(args=parameters) if parameters.vararg or parameters.kwarg:
            return (
                "`*` and `**` are not available among parameters; name each one, with a default if it may be missing."
            )
        case ast.ClassDef() if not isinstance(parent, ast.Module):
            return "a file has one class, at its top level; use tuples and fields for other things."
        case ast.keyword(None):
            return "`**` is not available in a call; pass each value by itself."
        case ast.GeneratorExp(generators=clauses) if any(each.is_async for each in clauses):
            return "`async` is not available; remove it."
    return None


def _objection_to_import(node: ast.Import | ast.ImportFrom, parent: ast.AST) -> str | None:
    names = [each.name for each in node.names]
    modules = ["." * node.level + (node.module or "")] if isinstance(node, ast.ImportFrom) else names
    if modules == ["__future__"] and names == ["annotations"]:
        return None
    if "random" in modules:
        return f"this import is refused: {INSTEAD_OF_NAME['random']}"
    if set(modules) != {"games"}:
        return f"{written(node)} is not available; a game file can import only from `games`. Remove the line."
    if not isinstance(parent, ast.Module):
        return "an import belongs at the top of the file; move it there."
    if isinstance(node, ast.ImportFrom) and (strays := [each for each in names if each not in (*IMPORTABLE, "*")]):
        return f"`{strays[0]}` cannot be imported; a game file can import {', '.join(IMPORTABLE)}."
    return None


def _objection_to_value(value: object, parent: ast.AST) -> str | None:
    if isinstance(value, float | complex):
        return "only whole numbers are available; count in smaller units, and divide with `//`."
    if isinstance(value, int):
        negated = isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.USub)
        return "this number does not fit in 64 bits; use a smaller one." if value > limits.LARGEST + negated else None
    if isinstance(value, str) or value is None:
        return None
    return "this kind of value is not available; use a number, a word in quotes, or a tuple."
