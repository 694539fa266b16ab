"""One moment of a match, for code that makes a move at a time. Text is read and written here, at the edge."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from common.errors import Refusal
from games import kernel
from games.interface import Game
from games.outcomes import OUTCOME_NAMES

OFFER_DRAW = "offer-draw"


@dataclass(frozen=True, eq=False)
class Position:
    game: Game
    state: np.ndarray
    legal: np.ndarray
    draw_refused: bool = False

    @classmethod
    def start(cls, game: Game) -> "Position":
        return cls(game, game.first_state, np.empty(0, np.int64)).after([])

    @property
    def mover(self) -> int | None:
        """The seat to move, from 0; None at the end, or when chance is next."""
        seat = int(self.state[kernel.MOVER])
        return seat if seat >= 0 else None

    @property
    def over(self) -> bool:
        return bool(self.state[kernel.MOVER] == kernel.OVER)

    @property
    def outcome_codes(self) -> list[int]:
        return self.state[kernel.OUTCOMES :][: self.game.rules.players].tolist()

    @property
    def outcomes(self) -> list[str] | None:
        """Win, draw or lose for each seat; None before the end."""
        return [OUTCOME_NAMES[code] for code in self.outcome_codes] if self.over else None

    @property
    def moves(self) -> list[str]:
        """The legal moves as text, draw offers left out."""
        return [self.game.move_text(move) for move in self.legal.tolist()]

    def read(self, text: str) -> int:
        if self.over:
            raise Refusal("The match is already over.")
        return self.game.read_move(self.state, self.legal, text)

    def play(self, text: str) -> "Position":
        """The position after a move. An offer of a draw counts as refused, since the match goes on."""
        if self.over or text.strip().lower() != OFFER_DRAW:
            return self.after([self.read(text)])
        if not self.game.rules.draw_offers:
            raise Refusal("This game has no draw offers.")
        if self.draw_refused:
            raise Refusal("A refused draw offer cannot be repeated in the same turn.")
        return replace(self, draw_refused=True)

    def allows(self, moves: np.ndarray, seats: np.ndarray) -> bool:
        """Whether these seats can make these moves from here. Kernels check no bounds, so ask before trusting any."""
        arrays = self.state.copy(), moves.astype(np.int64), seats.astype(np.int64)
        return kernel.legal_length(self.game.tables, *arrays, np.empty(self.game.max_legal, np.int64)) == len(moves)

    def chance_event(self, seed: int) -> int:
        return kernel.draw_event(self.game.tables, self.state, np.array([seed], np.uint64))

    def after(self, moves: Sequence[int] | np.ndarray) -> "Position":
        """The position after moves that are known to be legal."""
        state, legal = self.state.copy(), np.empty(self.game.max_legal, np.int64)
        count = kernel.advance(self.game.tables, state, np.array(moves, np.int64), legal)
        same_turn = len(moves) <= 1 and state[kernel.MOVER] == self.state[kernel.MOVER]
        return Position(self.game, state, legal[:count], self.draw_refused and bool(same_turn))
