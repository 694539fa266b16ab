"""Making one move from Python, at little more than the cost of the move.

An ordinary call of an entry checks the type of each argument, and lets other threads run. This one does neither.
"""

import functools

from common.compiled import Entry, Wholes
from games.interface import Game
from games.kernel import MOVER, OVER, Referee, copy_into


class MoveTexts(dict[int, str]):
    """Each move's text, written when it is first wanted."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def __missing__(self, move: int) -> str:
        return self.setdefault(move, self.game.move_text(move))


class Stepper:
    """A game's compiled step. It works on cells: a state of `size` numbers, followed by its legal moves."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.size = len(game.first_state)
        self.cell_count = self.size + game.max_legal
        self.text_of = MoveTexts(game).__getitem__
        self.referee = game.referee
        self.step = STEP.unchecked()


stepper_of = functools.lru_cache(maxsize=64)(Stepper)


def _step(referee: Referee, before: Wholes, after: Wholes, size: int, played: Wholes, start: int, stop: int) -> int:
    """Fill the cells that follow some of the moves `played`, and return where their legal moves end."""
    state = after[:size]
    copy_into(state, before[:size])
    for i in range(start, stop):
        referee.apply(state, played[i])
    if state[MOVER] == OVER:
        return size
    return size + referee.legal_moves(state, after[size:])


STEP = Entry(_step, keeps_lock=True)
