"""Mistakes in a game's own rules that show only in a match. Such a match is void."""

from collections.abc import Sequence
from typing import Any

from common.errors import Refusal

MOVE = "(fault)"  # the one move of a position whose legal moves could not be listed
_MOVES_SHOWN = 2_000
_settings = {"tolerated": False}


class Fault(Refusal):
    """`rules` are those of the game that has it."""

    def __init__(self, words: str, rules: Any = None) -> None:
        super().__init__(words)
        self.rules = rules


def described(words: str, moves: Sequence[str], board: str) -> str:
    told = [words]
    if moves := [move for move in moves if move != MOVE]:
        shown = moves if len(moves) <= _MOVES_SHOWN else ["…", *moves[-_MOVES_SHOWN:]]
        told.append(f"The moves that lead to it: {' '.join(shown)}")
    if board:
        told.append(f"The board at that moment:\n{board}")
    return "\n".join(told)


def tolerate() -> None:
    """In an agent's process a position with a fault is a draw, so that a line that it only imagines cannot crash it."""
    _settings["tolerated"] = True


def are_tolerated() -> bool:
    return _settings["tolerated"]
