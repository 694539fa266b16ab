"""Gomocup's .psq, as Piskvork saves it: a header, a line "x,y,milliseconds" for each move, and then names and codes.

Gomocup's judge adds a last line, such as "2,Renju": 0 for a draw or else which program won, and the league.
"""

import re
from itertools import takewhile

from common.errors import Refusal
from games.records import fives
from games.records.record import AGREED, BY_WINNER, RESIGNED, Record, five_in_a_row

START = re.compile(r"^[^\S\n]*piskvorky", re.IGNORECASE | re.MULTILINE)
_HEADER = re.compile(r"piskvorky(\d{1,3})x(\d{1,3})(,.*)?")
_MOVE = re.compile(r"(-?\d+,-?\d+)(,-?\d+)?")
_VERDICT = re.compile(r"([012]),([^a-z]*[a-z].*)")
_LEFT_AT_A_DRAW = 25  # the judge stops a match of Renju when so many spaces are free


def read(text: str) -> Record:
    header, *lines = ("".join(line.lower().split()) for line in text.split("\n") if line.strip())
    if not (size := _HEADER.fullmatch(header)):
        raise Refusal('A .psq file begins with its board, as in "Piskvorky 15x15, 11:11, 0".')
    found = [*map(_MOVE.fullmatch, lines)]
    moves = [move[1] for move in takewhile(bool, found) if move]
    if any(move and move[2] for move in found[len(moves) :]):
        raise Refusal(f"Move {len(moves) + 1} cannot be read: a move is x,y,milliseconds.")
    columns, rows = int(size[1]), int(size[2])
    record = Record(five_in_a_row(columns, rows), moves)
    if not (verdict := next(filter(None, map(_VERDICT.fullmatch, reversed(lines[len(moves) :]))), None)):
        return record
    if rules := fives.rules_named(verdict[2]):
        fives.check_first_five(rules, moves)
    if verdict[1] == "0":
        drawn = len(moves) >= columns * rows - _LEFT_AT_A_DRAW
        return record._replace(outcomes=BY_WINNER[None], ending=AGREED) if drawn else record
    # The number is a program's, not a colour's. But without a five, the loser is whoever failed to move.
    last_mover = (len(moves) - 1) % 2
    if rules == fives.RENJU and last_mover == 0:  # black's last move may instead have been a forbidden one
        return record
    return record._replace(outcomes=BY_WINNER[last_mover], ending=RESIGNED)
