"""Othello on one line, as players and programs write it: f5d6c3, perhaps with gaps, move numbers, passes or a score."""

import re

from common.errors import Refusal
from common.names import quoted
from games.records.record import PASS, Record, othello

OTHELLO = othello(8, 8)._replace(sides=())  # the format does not give the board's size
PASSES = ("pass", "pa", "ps", "--", "@@")

_PART = re.compile(
    rf"""(?P<space>[a-z][0-9][0-9]?(?![0-9]))
      | (?P<pass>{"|".join(PASSES)})
      | [0-9½]+ | [\s.,;:|/"'+*=()–-]  # move numbers, scores and what stands between moves
      | (?P<other>\S+)""",
    re.VERBOSE,
)
_TWO_MOVES = re.compile(r"(?<![a-z])[a-z][0-9]{1,2}(?:\W{1,9}(?:[0-9]{1,2}\.\W{0,9})?)?[a-z][0-9]", re.IGNORECASE)
_CELL = re.compile(r"(?:^|[,;\t|])[ \"]*((?:[a-h][1-8] ?){9,})\"?(?=$|[,;\t|])")  # no match is over sooner


def is_one(text: str) -> bool:
    return bool(_TWO_MOVES.search(text))


def read(text: str) -> Record:
    """In a row of a table, the moves are in one cell, and the other cells are ignored."""
    cells = _CELL.findall(text.lower())
    return Record(OTHELLO, moves_in(cells[0] if len(cells) == 1 else text))


def moves_in(text: str) -> list[str]:
    moves: list[str] = []
    for part in _PART.finditer(text.lower()):
        if part["other"]:
            raise Refusal(f"Move {len(moves) + 1}, {quoted(part[0])}, is not a move of Othello, such as f5 or pass.")
        if part["space"]:
            moves.append(part["space"])
        elif part["pass"]:
            moves.append(PASS)
    return moves
