"""Rules under which not every line of five or more wins, as it does in ours. They are as Gomocup's judge has them."""

from collections.abc import Sequence
from typing import NamedTuple

from common.errors import Refusal

RENJU, STANDARD, CARO = "Renju", "standard Gomoku", "Caro"

_BY_WORD = {"renju": RENJU, "rif": RENJU, "standard": STANDARD, "exact": STANDARD, "caro": CARO}
_BY_NUMBER = {"1": STANDARD, "4": RENJU, "9": CARO}  # in Gomocup's protocol
_DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))
_COLOURS = ("Black", "White")


class Line(NamedTuple):
    length: int
    blocked_ends: int  # by the other's pieces; the board's edge does not count


def rules_named(name: str) -> str | None:
    """The rules that a league's or a rule set's name, in lower case, stands for. None if any five or more win."""
    return _BY_NUMBER.get(name) or next((rules for word, rules in _BY_WORD.items() if word in name), None)


def check_first_five(rules: str, moves: Sequence[str]) -> None:
    """Refuse a match in which the first line of five or more is no win, since our game would stop there with one."""
    seats: dict[tuple[int, int], int] = {}
    for made, move in enumerate(moves):
        try:
            column, row = map(int, move.split(","))
        except ValueError:  # the replay will say what is wrong with it
            return
        seat = seats[column, row] = made % 2
        lines = [_line(seats, column, row, *direction) for direction in _DIRECTIONS]
        if not (fives := [line for line in lines if line.length >= 5]):
            continue
        if any(_wins(rules, seat, line) for line in fives):
            return
        what = f"line of {fives[0].length}" if fives[0].length > 5 else "five that is blocked at both ends"
        raise Refusal(f"{_COLOURS[seat]}'s {what}, at move {made + 1}, is no win at {rules}, but would be one here.")


def _wins(rules: str, seat: int, line: Line) -> bool:
    if line.length > 5:
        return rules == RENJU and seat == 1
    return rules != CARO or line.blocked_ends < 2


def _line(seats: dict[tuple[int, int], int], column: int, row: int, across: int, down: int) -> Line:
    length = 1
    blocked_ends = 0
    for sign in (1, -1):
        reach = sign
        while (met := seats.get((column + reach * across, row + reach * down))) == seats[column, row]:
            length += 1
            reach += sign
        if met is not None:
            blocked_ends += 1
    return Line(length, blocked_ends)
