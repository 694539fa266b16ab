"""Find entries whose code, or whose play, is the same. Either is a reason to look, and no proof of copying."""

import ast
import hashlib
import warnings
from collections import defaultdict
from collections.abc import Mapping

from common.errors import Refusal
from players.agents import outlines
from players.agents.bundles import is_python

Plays = Mapping[int, Mapping[int, int]]  # by entry, then by opponent: a number that stands for all of their matches


def code_digest(files: Mapping[str, bytes]) -> str:
    """The same for files that differ only in their names, comments and layout, and in the names that they define."""
    room = outlines.MOST_PARSED_IN_ALL
    digests = []
    for name, data in sorted(files.items(), key=lambda file: len(file[1])):
        if is_python(name) and len(data) <= min(room, outlines.MOST_PARSED_BYTES):
            room -= len(data)
            data = _plain_form(data)
        if data:
            digests.append(hashlib.sha256(data).digest())
    return hashlib.sha256(b"".join(sorted(digests))).hexdigest() if digests else ""


def _plain_form(data: bytes) -> bytes:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(outlines.source_of(data))
        _drop_docstrings(tree)
        _number_names(tree)
        return ast.dump(tree).encode() if tree.body else b""
    except (SyntaxError, ValueError, RecursionError, MemoryError, Refusal):
        return data


def _drop_docstrings(tree: ast.Module) -> None:
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [
                each for each in node.body if not (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))
            ]


def _number_names(tree: ast.Module) -> None:
    """Names from elsewhere stay, so that `min` still differs from `max`."""
    fields = {ast.Name: "id", ast.Attribute: "attr", ast.arg: "arg", ast.FunctionDef: "name", ast.ClassDef: "name"}
    named = [(node, fields[type(node)]) for node in ast.walk(tree) if type(node) in fields]
    numbers: dict[str, str] = {}
    for node, field in named:
        if not isinstance(getattr(node, "ctx", None), ast.Load):
            numbers.setdefault(getattr(node, field), str(len(numbers)))
    for node, field in named:
        name = getattr(node, field)
        setattr(node, field, numbers.get(name, name))


def with_same_code(digests: Mapping[int, str]) -> dict[int, list[int]]:
    """For each entry, those with its digest, itself among them."""
    by_digest = defaultdict(list)
    for entry, digest in digests.items():
        by_digest[digest].append(entry)
    return {entry: by_digest[digest] for entry, digest in digests.items() if digest}


def with_same_play(plays: Plays) -> dict[int, list[int]]:
    """For each entry, those that made its moves in every match, itself among them. All meet the same luck."""
    groups: list[list[int]] = []
    for entry in plays:
        if group := next((each for each in groups if _play_alike(plays, entry, each[0])), None):
            group.append(entry)
        else:
            groups.append([entry])
    return {entry: group for group in groups for entry in group}


def _play_alike(plays: Plays, one: int, other: int) -> bool:
    """Against each other, each takes the other's part."""
    return all(
        played == plays[other].get(one if opponent == other else opponent) for opponent, played in plays[one].items()
    )
