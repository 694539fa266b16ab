"""Gomocup's .psq, as Piskvork saves it: a header, a line "x,y,milliseconds" for each move, and then names and codes."""

import re
from itertools import takewhile

from common.errors import Refusal
from games.records.record import Record, five_in_a_row

START = re.compile(r"^[^\S\n]*piskvorky", re.IGNORECASE | re.MULTILINE)
_HEADER = re.compile(r"piskvorky(\d{1,3})x(\d{1,3})(,.*)?", re.IGNORECASE)
_MOVE = re.compile(r"(-?\d+,-?\d+)(,-?\d+)?")


def read(text: str) -> Record:
    header, *lines = ("".join(line.split()) for line in text.split("\n") if line.strip())
    if not (size := _HEADER.fullmatch(header)):
        raise Refusal('A .psq file begins with its board, as in "Piskvorky 15x15, 11:11, 0".')
    found = [*map(_MOVE.fullmatch, lines)]
    moves = [move[1] for move in takewhile(bool, found) if move]
    if any(move and move[2] for move in found[len(moves) :]):
        raise Refusal(f"Move {len(moves) + 1} cannot be read: a move is x,y,milliseconds.")
    return Record(five_in_a_row(int(size[1]), int(size[2])), moves)
