"""A match between a person at a terminal and any strategy."""

from collections.abc import Callable

import numpy as np

from games.fowl import engine
from games.fowl.board import SEAT_NAMES
from games.fowl.game import FowlGame
from games.fowl.layout import CHICKEN, DRAW, HOLD, WOLF
from games.fowl.strategies import Strategy
from games.position import Position

_ANSWERS = {"d": DRAW, "draw": DRAW, "h": HOLD, "hold": HOLD, "q": None, "quit": None}


class TerminalMatch:
    def __init__(self, game: FowlGame, seat: int, ask: Callable[[str], str], say: Callable[[str], None]) -> None:
        self.game = game
        self.seat = seat
        self.ask = ask
        self.say = say

    def play(self, name: str, opponent: Strategy, seed: int) -> None:
        position = Position.start(self.game)
        random = np.random.default_rng(seed)
        self.say(f"You go {SEAT_NAMES[self.seat]} against {name}. The first to score {self.game.rules.goal} wins.")
        while not position.over:
            mine = position.state[engine.TURN] == self.seat
            move: int | None = int(position.legal[0])
            if position.mover is None:
                move = position.chance_event(int(random.integers(2**63)))
            elif len(position.legal) > 1 and mine:
                move = self._asked(position, name)
            elif len(position.legal) > 1:
                move = DRAW if random.random() < opponent(np.array([engine.situation(position.state)]).T)[0] else HOLD
            if move is None:
                self.say("You left the match.")
                return
            if move != DRAW:
                self.say(f"  {'You' if mine else name}: {self._told(position, move)}")
            position = position.after([move])
        scores = position.state[engine.SCORES :]
        headline = ("You lose", "A draw", "You win")[position.outcome_codes[self.seat]]
        self.say(f"{headline}, {scores[self.seat]} to {scores[1 - self.seat]}.")

    def _told(self, position: Position, move: int) -> str:
        i, _, k, w, _ = engine.situation(position.state)
        if move == WOLF:
            was_last = w + 1 == self.game.rules.wolves
            shuffle = " That was the last wolf, so the deck is shuffled." if was_last else ""
            return f"a wolf! {k} lost.{shuffle}"
        return f"a chicken, for a turn total of {k + 1}." if move == CHICKEN else f"hold, for a score of {i + k}."

    def _asked(self, position: Position, name: str) -> int | None:
        i, j, k, w, c = engine.situation(position.state)
        rules = self.game.rules
        odds = 1 - engine.chicken_chance(self.game.tables, w, c)
        self.say(
            f"You {i}, {name} {j}. Turn total {k}. "
            f"Chickens left {rules.chickens - c}, wolves {rules.wolves - w}: {odds:.0%} for a wolf."
        )
        while (answer := self.ask("draw, hold or quit? ").strip().lower()) not in _ANSWERS:
            self.say("Type d, h or q.")
        return _ANSWERS[answer]
