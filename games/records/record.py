"""What the reader of each format makes of one match."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from games.outcomes import DRAW, LOSE, WIN

PASS, SWAP = "pass", "swap"
BY_WINNER: dict[int | None, list[int]] = {0: [WIN, LOSE], 1: [LOSE, WIN], None: [DRAW, DRAW]}


class Described(NamedTuple):
    """A game that a format describes, and does not name."""

    words: str  # the same for the same rules
    sides: tuple[int, ...] = ()  # of its board, if the file gives them
    family: str = ""  # empty if the file does not say enough
    rules: Mapping[str, Any] = {}


class Record(NamedTuple):
    game: str | Described
    moves: Sequence[str]  # in our notation
    movers: Sequence[int] = ()  # the seat of each move, in a format that says; forced passes may then be left out
    placed: Mapping[str, str] = {}  # the colours on the board at the start, if the file gives them
    outcomes: list[int] | None = None  # by seat, if the file gives them
    ending: str = "rules"  # or why it stopped sooner, as the record stores it
    given: Mapping[str, Any] | None = None  # a line of our own JSON, which may be in a family's own form


def five_in_a_row(columns: int, rows: int) -> Described:
    rules = {"sides": [columns, rows], "line": 5}
    return Described(f"five in a row on {columns}×{rows}", (columns, rows), "line", rules)


def in_a_row_on_stacks(columns: int, rows: int, line: int) -> Described:
    rules = {"board": "stacks", "sides": [columns, 1, rows], "line": line}
    return Described(f"{line} in a row on {columns} stacks of {rows}", (columns, rows), "line", rules)
