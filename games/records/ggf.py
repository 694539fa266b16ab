"""Othello in the Generic Game Format of the GGS server (skatgame.net/mburo/ggsa/ggf).

It looks like SGF, but all its moves are in one node, and their order matters.
"""

import re

from common.errors import Refusal
from common.names import quoted
from games.records import transcript
from games.records.record import AGREED, BY_RULES, BY_WINNER, ON_TIME, PASS, RESIGNED, Record, othello, winner_by

MARK = re.compile(r"[;\]]\s*GM\s*\[\s*[a-z]", re.IGNORECASE)  # SGF gives its game a number

_PROPERTY = re.compile(r"(?<![a-z])([a-z]+)\[([^\[\]]*)\]")
_BOARD = re.compile(r"(\d{1,2})([-*xo]+)[*xo]")  # its side, its rows, and who moves
_RESULT = re.compile(r"([-+]?\d+(?:\.\d*)?)(?::(.))?")  # black's lead, and why the match stopped
_SEATS = {"b": 0, "w": 1}
_COLOURS = {"*": "black", "x": "black", "o": "white"}
_ENDINGS = {"r": RESIGNED, "t": ON_TIME, "s": AGREED}


def read(text: str) -> Record:
    if not text.endswith(")"):
        raise Refusal('This is not well-formed GGF: a match ends with ";)".')
    properties = _PROPERTY.findall("".join(text.lower().split()))
    given = dict(properties)
    if given.get("gm") not in ("othello", "reversi"):
        raise Refusal(f"This is GGF of {quoted(given.get('gm', ''))}; only Othello is read.")
    if "a" in given.get("ty", ""):
        raise Refusal("This is anti-Othello, in which the fewest pieces win.")
    if re.search("[1-9]", given.get("km", "")):
        raise Refusal("This match has komi: points that one player is given at the start.")
    side, placed = _board(given["bo"]) if "bo" in given else (8, {})
    turns = [(key, value) for key, value in properties if key in _SEATS]
    moves = [_move(value) for _, value in turns]
    record = Record(othello(side, side), moves, [_SEATS[key] for key, _ in turns], placed)
    if not (result := _RESULT.fullmatch(given.get("re", ""))):
        return record
    return record._replace(outcomes=BY_WINNER[winner_by(float(result[1]))], ending=_ENDINGS.get(result[2], BY_RULES))


def _board(value: str) -> tuple[int, dict[str, str]]:
    if not (board := _BOARD.fullmatch(value)) or len(board[2]) != int(board[1]) ** 2:
        raise Refusal("BO must give a square board: its side, its rows and who moves.")
    side = int(board[1])
    return side, {
        f"{at % side + 1},{at // side + 1}": _COLOURS[mark] for at, mark in enumerate(board[2]) if mark != "-"
    }


def _move(value: str) -> str:
    """A move may be followed by its evaluation and its time, each after a slash."""
    move = value.partition("/")[0]
    return PASS if move in ("", *transcript.PASSES) else move
