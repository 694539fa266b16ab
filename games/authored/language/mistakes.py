"""What is wrong with a file, in its author's words."""

import ast
import difflib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from common.errors import Refusal
from common.names import printable
from games import faults

_SHOWN = 5
_QUOTED = 60


class Mistake(NamedTuple):
    line: int  # from 1
    words: str  # what is wrong, and what to write instead
    moves: tuple[str, ...] = ()  # for a fault in a match: those that lead to it, chance events included
    board: str = ""  # and the table at that moment

    def __str__(self) -> str:
        return faults.described(f"Line {self.line}: {self.words}", self.moves, self.board)


class Mistaken(Refusal):
    """A file that cannot be a game."""

    def __init__(self, mistakes: Sequence[Mistake]) -> None:
        self.mistakes = sorted(dict.fromkeys(mistakes), key=lambda each: each.line)
        super().__init__("\n".join(map(str, self.mistakes[:_SHOWN])))

    def __reduce__(self) -> tuple[type, tuple[list[Mistake]]]:
        return Mistaken, (self.mistakes,)


def line_of(node: ast.AST) -> int:
    return getattr(node, "lineno", 1)


def mistaken(node: ast.AST, words: str) -> Mistaken:
    return Mistaken([Mistake(line_of(node), words)])


def written(node: ast.AST) -> str:
    """A piece of the file, to quote."""
    text = printable(ast.unparse(node).partition("\n")[0])
    return f"`{text if len(text) <= _QUOTED else text[:_QUOTED] + '…'}`"


def suggestion(name: str, known: Iterable[str]) -> str:
    """A question about the name that was probably meant, or nothing."""
    by_lower_case = {each.lower(): each for each in sorted(known)[:500]}
    close = difflib.get_close_matches(name.lower()[:_QUOTED], by_lower_case, 1, 0.7)
    return f" Did you mean `{by_lower_case[close[0]]}`?" if close else ""
