"""Tell from their text which of some Python files hold agents. Nothing here runs them."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping
from importlib.util import decode_source
from pathlib import PurePosixPath
from typing import NamedTuple

from common.errors import Refusal
from common.files import decode

MOST_PARSED_BYTES = 200_000  # a longer file would hold up the web process, so it is only searched
MOST_PARSED_IN_ALL = 1_000_000
USUAL_NAMES = ("agent.py", "main.py", "submission.py")
_DECIDING_METHODS = {"Agent": "choose", "FowlPlayPlayer": "will_draw"}
_CLASS_LINE = re.compile(r"^class[ \t]+\w+[ \t]*\([\w., \t]{0,200}\b(Agent|FowlPlayPlayer)\b", re.MULTILINE)
_KAGGLE_LINE = re.compile(r"^def[ \t]+\w+[ \t]*\([ \t]*_?obs", re.MULTILINE)
_KAGGLE_WORDS = re.compile(r"""\bobs(ervation)?\b|\.mark\b|\.inarow\b|\[["'](board|mark)["']\]|\.board\b""")
_DEEPEST_INHERITANCE = 20


class Place(NamedTuple):
    """Where an agent is. With no class's name, the file says which it is when it is loaded."""

    path: str
    class_name: str = ""


class _Class(NamedTuple):
    place: Place
    bases: list[str]  # the last part of each one's name, as it was before any `import … as`
    methods: dict[str, ast.FunctionDef]


class _File(NamedTuple):
    path: str
    text: str
    tree: ast.Module | None  # None if it is too long, or has a syntax error


def source_of(data: bytes) -> str:
    """As Python reads it; or else as any text, since editors also save UTF-16 and the system's own encoding."""
    try:
        return decode(data) if b"\0" in data else decode_source(data)
    except (SyntaxError, UnicodeError):
        return decode(data)


def agents_among(sources: Mapping[str, bytes]) -> list[Place]:
    """Each subclass of `Agent` or `FowlPlayPlayer` that can play, and each file written for Kaggle."""
    files = [*_read(sources)]
    places = _playing_classes([each for file in files for each in _classes_in(file)])
    places += [Place(file.path) for file in files if not file.tree and _CLASS_LINE.search(file.text)]
    imported = {(_folder(file.path), name) for file in files for name in _imported_by(file)}
    taken = {place.path for place in places}
    for file in files:
        is_helper = (_folder(file.path), PurePosixPath(file.path).stem) in imported
        if file.path not in taken and _is_for_kaggle(file, is_helper, bool(taken)):
            places.append(Place(file.path))
    return sorted(places, key=lambda place: (place.path.count("/"), not is_usual(place.path), place.path))


def is_usual(path: str) -> bool:
    return PurePosixPath(path).name.lower() in USUAL_NAMES


def _read(sources: Mapping[str, bytes]) -> Iterator[_File]:
    left = MOST_PARSED_IN_ALL
    for path, data in sorted(sources.items(), key=lambda each: len(each[1])):
        try:
            text = source_of(data)
        except Refusal:
            continue
        left -= len(data)
        yield _File(path, text, _parsed(text) if len(data) <= MOST_PARSED_BYTES and left >= 0 else None)


def _parsed(text: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _imports(file: _File) -> list[ast.Import | ast.ImportFrom]:
    return [node for node in ast.walk(file.tree) if isinstance(node, ast.Import | ast.ImportFrom)] if file.tree else []


def _imported_by(file: _File) -> Iterator[str]:
    for node in _imports(file):
        if isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
        else:
            yield from (alias.name for alias in node.names)


def _classes_in(file: _File) -> Iterator[_Class]:
    real_names = {alias.asname: alias.name for node in _imports(file) for alias in node.names if alias.asname}
    for node in file.tree.body if file.tree else ():
        if isinstance(node, ast.ClassDef):
            names = [getattr(base, "id", None) or getattr(base, "attr", "") for base in node.bases]
            methods = {each.name: each for each in node.body if isinstance(each, ast.FunctionDef)}
            yield _Class(Place(file.path, node.name), [real_names.get(name, name) for name in names], methods)


def _playing_classes(classes: list[_Class]) -> list[Place]:
    """A class that others only fill in is left out, and so is a private one, or one that needs arguments."""
    anywhere = {each.place.class_name: each for each in classes}
    by_place = {each.place: each for each in classes}
    agents: dict[Place, _Class] = {}
    filled_in: set[Place] = set()
    for own in by_place.values():
        line = [own]
        for ancestor in line:
            for name in ancestor.bases:
                base = by_place.get(Place(ancestor.place.path, name)) or anywhere.get(name)
                if base and len(line) < _DEEPEST_INHERITANCE and not any(base is each for each in line):
                    line.append(base)
        deciding = next(
            (_DECIDING_METHODS[name] for each in line for name in each.bases if name in _DECIDING_METHODS), ""
        )
        methods = {name: method for each in reversed(line) for name, method in each.methods.items()}
        if deciding in methods and not _is_abstract(methods[deciding]):
            agents[own.place] = own._replace(methods=methods)
            if deciding not in own.methods:
                filled_in.update(each.place for each in line[1:])
    whole = [each for each in agents.values() if each.place not in filled_in]
    ready = [each for each in whole if not _needs_arguments(each)] or whole
    public = [each for each in ready if not each.place.class_name.startswith("_")] or ready
    return [each.place for each in public]


def _is_abstract(method: ast.FunctionDef) -> bool:
    marked = any(
        "abstractmethod" in (getattr(each, "id", ""), getattr(each, "attr", "")) for each in method.decorator_list
    )
    last = method.body[-1]
    raised = getattr(last.exc, "func", last.exc) if isinstance(last, ast.Raise) else None
    return marked or getattr(raised, "id", "") == "NotImplementedError"


def _needs_arguments(found: _Class) -> bool:
    maker = found.methods.get("__init__")
    return maker is not None and _required(maker.args) > 1


def _required(arguments: ast.arguments) -> int:
    return len(arguments.posonlyargs) + len(arguments.args) - len(arguments.defaults)


def _is_for_kaggle(file: _File, is_helper: bool, beside_classes: bool) -> bool:
    """Whether its last callable seems to take an observation. Of a file that another imports, more is asked."""
    if file.tree is None:
        return not is_helper and bool(_KAGGLE_LINE.search(file.text))
    functions = [node for node in file.tree.body if isinstance(node, ast.FunctionDef)]
    if any(re.search(r"\bagent\b", name.replace("_", " ").lower()) for name in _bound_names(file.tree)):
        is_main = PurePosixPath(file.path).name.lower() in ("main.py", "submission.py")
        if not beside_classes and (is_main or not is_helper) and not re.search(r"\b(make|evaluate)\(", file.text):
            return is_main or bool(_KAGGLE_WORDS.search(file.text))
    if not functions or (is_helper and not is_usual(file.path)):
        return False
    last = functions[-1].args
    if not last.args or _required(last) > 2:
        return False
    return last.args[0].arg.lstrip("_").startswith("obs") or (
        not beside_classes and bool(_KAGGLE_WORDS.search(file.text))
    )


def _bound_names(tree: ast.Module) -> Iterator[str]:
    """Those that the file's top level assigns or imports."""
    for node in tree.body:
        if isinstance(node, ast.Assign):
            yield from (target.id for target in node.targets if isinstance(target, ast.Name))
        elif isinstance(node, ast.ImportFrom) and node.module != "games":
            yield from (alias.asname or alias.name for alias in node.names)
