"""What the reader of each format makes of one match."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from games.grid.stock import hex_game, reversi
from games.outcomes import DRAW, LOSE, WIN

PASS, SWAP = "pass", "swap"
BY_RULES, RESIGNED, ON_TIME, AGREED, ILLEGAL, CRASH = "rules", "resigned", "time", "agreed", "illegal", "crash"
BY_WINNER: dict[int | None, list[int]] = {0: [WIN, LOSE], 1: [LOSE, WIN], None: [DRAW, DRAW]}


class Described(NamedTuple):
    """A game that a format describes, and does not name."""

    words: str  # the same for the same rules
    sides: tuple[int, ...] = ()  # of its board, if the file gives them
    family: str = ""  # empty if the file does not say enough
    rules: Mapping[str, Any] = {}
    name: str = ""  # to give it, if it has to be made


class Record(NamedTuple):
    game: str | Described
    moves: Sequence[str]  # in our notation
    movers: Sequence[int] = ()  # the seat of each move, in a format that says
    placed: Mapping[str, str] = {}  # the colours on the board at the start, if the file gives them
    outcomes: list[int] | None = None  # by seat, if the file gives them
    ending: str = BY_RULES  # or why it stopped sooner, as the record stores it
    given: Mapping[str, Any] | None = None  # a line of our own JSON, which may be in a family's own form


def winner_by(lead: float) -> int | None:
    """The seat that wins when the first leads by so much."""
    if not lead:
        return None
    return 0 if lead > 0 else 1


def five_in_a_row(columns: int, rows: int) -> Described:
    rules = {"sides": [columns, rows], "line": 5}
    name = f"5on{columns}sq" if columns == rows else f"5on{columns}x{rows}"
    return Described(f"five in a row on {columns}×{rows}", (columns, rows), "line", rules, name)


def in_a_row_on_stacks(columns: int, rows: int, line: int) -> Described:
    rules = {"board": "stacks", "sides": [columns, 1, rows], "line": line}
    name = f"Connect{line}-{columns}x{rows}"
    return Described(f"{line} in a row on {columns} stacks of {rows}", (columns, rows), "line", rules, name)


def othello(columns: int, rows: int) -> Described:
    name = f"Reversi{_size(columns, rows)}"
    return Described(f"Reversi on {columns}×{rows}", (columns, rows), "grid", reversi(columns, rows), name)


def hex_on(columns: int, rows: int, swap: bool) -> Described:
    words = f"Hex on {columns}×{rows}"
    name = f"Hex{_size(columns, rows)}"
    if swap:
        words += " with swap"
        name += "-swap"
    return Described(words, (columns, rows), "grid", hex_game(columns, rows) | {"swap": swap}, name)


def _size(columns: int, rows: int) -> str:
    return str(columns) if columns == rows else f"{columns}x{rows}"
