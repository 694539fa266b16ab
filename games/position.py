"""One moment of a match, for code that makes a move at a time. Text is read and written here, at the edge."""

import functools
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from common.errors import Refusal
from games import faults, kernel
from games.interface import Game
from games.kernel import CHANCE, MOVER, OUTCOMES, OVER
from games.outcomes import OUTCOME_NAMES
from games.playouts import play_at_random
from games.stepping import stepper_of

OFFER_DRAW = "offer-draw"
_new, _empty, _INT64 = object.__new__, np.empty, np.dtype(np.int64)


class Position:
    """It never changes. docs/python.md lists its public members."""

    # `_cells` holds the state and then the legal moves, up to `_end`. `_trail` is None at the start, and otherwise the
    # trail before, paired with what was played since: one move's text, or an array of moves.
    __slots__ = ("_cells", "_end", "_identity", "_stepper", "_texts", "_trail", "draw_refused")

    def __init__(self, game: Game, state: np.ndarray, legal: np.ndarray) -> None:
        self._stepper = stepper_of(game)
        self._cells = np.concatenate([state, legal], dtype=np.int64)
        self._end = len(self._cells)
        self.draw_refused = False
        self._texts: list[str] | None = None
        self._identity: bytes | None = None
        self._trail: Any = None

    @classmethod
    def start(cls, game: Game) -> "Position":
        return cls(game, game.first_state, game.first_state[:0]).after([])

    @property
    def game(self) -> Game:
        return self._stepper.game

    @property
    def state(self) -> np.ndarray:
        return self._cells[: self._stepper.size]

    @property
    def legal(self) -> np.ndarray:
        return self._cells[self._stepper.size : self._end]

    @property
    def rules(self) -> dict[str, Any]:
        """The rule set, as a record that `games.start` takes."""
        return {"family": self.game.rules.family, "rules": self.game.rules.record()}

    @property
    def mover(self) -> int | None:
        """The seat to move, from 0; None at the end, or when chance is next."""
        seat = self._cells.item(MOVER)
        return seat if seat >= 0 else None

    @property
    def over(self) -> bool:
        return self._cells.item(MOVER) == OVER

    @property
    def fault(self) -> str | None:
        """The mistake in a game's file that makes this match void, with the moves that lead to it."""
        words = self.game.fault(self.state)
        return words and faults.described(words, self.history, self.game.text(self.state))

    def check_for_fault(self) -> "Position":
        if not faults.are_tolerated() and (fault := self.fault):
            raise faults.Fault(fault, self.game.rules)
        return self

    @property
    def outcome_codes(self) -> list[int]:
        self.check_for_fault()
        return self._cells[OUTCOMES : OUTCOMES + self.game.rules.players].tolist()

    @property
    def outcomes(self) -> list[str] | None:
        """Win, draw or lose for each seat; None before the end."""
        return [OUTCOME_NAMES[code] for code in self.outcome_codes] if self._cells.item(MOVER) == OVER else None

    @property
    def scores(self) -> list[int] | None:
        """Each seat's points; None in a game that has none."""
        return self.game.scores(self.state)

    @property
    def moves(self) -> list[str]:
        """The legal moves as text, draw offers left out; or what may happen, when chance is next."""
        if (texts := self._texts) is None:
            stepper = self._stepper
            texts = self._texts = [*map(stepper.text_of, self._cells[stepper.size : self._end].tolist())]
        return texts.copy()

    @property
    def chances(self) -> dict[str, float] | None:
        """Each event's probability when chance is next; otherwise None."""
        if self._cells.item(MOVER) != CHANCE:
            return None
        kernel.fill_chances(self.game.referee, self.state, self.legal, chances := np.empty(len(self.legal)))
        return dict(zip(self.moves, chances.tolist(), strict=True))

    @property
    def history(self) -> list[str]:
        """The moves so far, chance events included."""
        backwards: list[str] = []
        trail = self._trail
        while trail:
            trail, played = trail
            backwards += [played] if isinstance(played, str) else map(self._stepper.text_of, played[::-1].tolist())
        return backwards[::-1]

    @property
    def view(self) -> dict[str, Any]:
        """What is on the table, as plain JSON data."""
        return self.game.view(self.state)

    def observation(self, seat: int | None = None) -> np.ndarray:
        """The table as numbers from 0 to 1, in a shape that is fixed for the game. By default the mover's side."""
        if seat is not None and seat not in range(self.game.rules.players):
            raise Refusal(f"A seat of this game is from 0 to {self.game.rules.players - 1}, not {seat!r}.")
        return self.game.observation(self.state, (self.mover or 0) if seat is None else seat)

    def rollouts(self, n: int, seed: int | None = None) -> list[dict[str, float]]:
        """Each seat's shares of "win", "draw" and "lose" in `n` random matches from here."""
        if (n := operator.index(n)) < 1:
            raise Refusal(f"The number of rollouts must be at least 1, not {n}.")
        _, counts = play_at_random(self.game, n, None if seed is None else operator.index(seed), self.state)
        return [{name: count / n for name, count in zip(OUTCOME_NAMES, own, strict=True)} for own in counts]

    def texts(self, moves: Sequence[int]) -> list[str]:
        """Any moves of this game, as text."""
        return [*map(self._stepper.text_of, moves)]

    def read(self, text: str) -> int:
        if self.over:
            raise Refusal("The match is already over.")
        if self._texts and text in self._texts:
            return self._cells.item(self._stepper.size + self._texts.index(text))
        return self.game.read_move(self.state, self.legal, text)

    def play(self, text: str) -> "Position":
        """The position after a move. An offer of a draw counts as refused, since the match goes on."""
        if self.draw_refused or not (texts := self._texts):
            return self._read_and_play(text)
        stepper, before = self._stepper, self._cells
        try:
            at = stepper.size + texts.index(text)
        except ValueError:
            return self._read_and_play(text)
        # This is `after`, written out: a search spends most of its time here.
        child = _new(Position)
        child._cells = cells = _empty(stepper.cell_count, _INT64)
        child._end = stepper.step(stepper.referee, before, cells, stepper.size, before, at, at + 1)
        child._stepper = stepper
        child._trail = (self._trail, text)
        child.draw_refused = False
        child._texts = child._identity = None
        return child if child._end > stepper.size + 1 else child.check_for_fault()

    def _read_and_play(self, text: str) -> "Position":
        if not isinstance(text, str):
            raise Refusal(f"A move is text, one of those in `moves`, and not {type(text).__name__}.")
        if self.over or text.strip().lower() != OFFER_DRAW:
            return self.after([self.read(text)]).check_for_fault()
        if not self.game.rules.draw_offers:
            raise Refusal("This game has no draw offers.")
        if self.draw_refused:
            raise Refusal("A refused draw offer cannot be repeated in the same turn.")
        refused = self.after([])
        refused.draw_refused = True
        return refused

    def allows(self, moves: np.ndarray, seats: np.ndarray) -> bool:
        """Whether these seats can make these moves from here. Kernels check no bounds, so ask before trusting any."""
        arrays = self.state.copy(), moves.astype(np.int64), seats.astype(np.int64)
        return kernel.legal_length(self.game.referee, *arrays, np.empty(self.game.max_legal, np.int64)) == len(moves)

    def chance_event(self, seed: int) -> int:
        return kernel.draw_event(self.game.referee, self.state, np.array([seed], np.uint64))

    def after(self, moves: Sequence[int] | np.ndarray) -> "Position":
        """The position after moves that are known to be legal."""
        stepper = self._stepper
        played = np.array(moves, _INT64)
        child = _new(Position)
        child._cells = cells = _empty(stepper.cell_count, _INT64)
        child._end = stepper.step(stepper.referee, self._cells, cells, stepper.size, played, 0, len(played))
        child._stepper = stepper
        child._trail = (self._trail, played)
        child._texts = None
        child._identity = None
        child.draw_refused = self.draw_refused and len(played) <= 1 and child.mover == self.mover
        return child

    def _identified(self) -> bytes:
        if self._identity is None:
            self._identity = self.game.identity(self.state)
        return self._identity

    def __hash__(self) -> int:
        return hash(self._identified())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        same_game = self._stepper is other._stepper or self.game.rules == other.game.rules
        return same_game and self._identified() == other._identified() and self.draw_refused == other.draw_refused

    def __deepcopy__(self, memo: Any) -> "Position":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (type(self.game), self.game.rules, self.history + [OFFER_DRAW] * self.draw_refused)

    def __repr__(self) -> str:
        name = self.game.seat_name
        if outcomes := self.outcomes:
            status = "Over: " + ", ".join(f"{name(seat)} {outcome}s" for seat, outcome in enumerate(outcomes))
        else:
            status = "Chance is next" if self.mover is None else f"To move: {name(self.mover)}"
        return f"{self.game.text(self.state)}\n{status}"

    def _repr_svg_(self) -> str:
        """Notebooks show this. Without a size they would fill the page's width."""
        return self.game.drawing(self.state).replace("<svg ", '<svg width="420" height="320" ', 1)


@functools.lru_cache(maxsize=8)
def _start_of(game_class: Any, rules: Any) -> Position:
    return Position.start(game_class(rules))


def _replayed(game_class: Any, rules: Any, history: list[str]) -> Position:
    position = _start_of(game_class, rules)
    for move in history:
        position = position.play(move)
    return position
