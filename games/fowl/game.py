"""Fowl Play behind the game interface."""

from collections.abc import Iterator, Mapping

import numpy as np

from common.errors import Refusal
from common.names import name_key, quoted
from games import kernel
from games.fowl import board, engine, features, thinking
from games.fowl.layout import CHICKEN, DRAW, HOLD, MOVE_TEXTS
from games.fowl.rules import FowlRules
from games.interface import Game, Variation

kernel.implement(
    engine.Tables,
    engine.legal_moves,
    engine.apply,
    engine.chance,
    engine.event_chance,
    features.turn_features,
    features.move_features,
    thinking.think,
)


class FowlGame(Game):
    rules: FowlRules
    board_template = "games/fowl_board.html"
    max_legal = 2
    feature_count, max_row = features.FEATURE_COUNT, features.MAX_ROW

    def __init__(self, rules: FowlRules) -> None:
        self.rules, self.tables, self.first_state = rules, engine.tables_of(rules), engine.first_state(rules)
        # Each card is a draw and an event, the last turn is played out, and each hold scores.
        self.max_moves = 2 * (rules.card_limit + rules.longest_turn + 1) + 2 * rules.goal

    def workspace(self) -> np.ndarray:
        return np.zeros(0)

    def move_text(self, move: int) -> str:
        return MOVE_TEXTS[move]

    def read_move(self, state: np.ndarray, legal: np.ndarray, text: str) -> int:
        move = MOVE_TEXTS.index(name_key(text)) if name_key(text) in MOVE_TEXTS else None
        if move is not None and move in legal:
            return move
        if state[kernel.MOVER] == kernel.CHANCE:
            reason = "No chickens are left in the deck." if move == CHICKEN else "The card comes next: chicken or wolf."
        elif move == HOLD:
            reason = "A turn begins with a draw."
        elif move == DRAW:
            reason = "A player whose hold would win holds."
        else:
            reason = f"A move is draw or hold, not {quoted(text)}."
        raise Refusal(reason)

    def seat_name(self, seat: int) -> str:
        return board.SEAT_NAMES[seat]

    def board(
        self, state: np.ndarray, last_move: int | None, offered: Mapping[int, float | None], pick: str
    ) -> board.Board:
        return board.draw(self.rules, state, last_move, offered, pick)

    def ending(self, state: np.ndarray, moves: np.ndarray) -> str:
        if max(state[engine.SCORES :][:2]) >= self.rules.goal:
            return f"The first to score {self.rules.goal} wins."
        return f"A match that lasts {self.rules.card_limit:,} cards is a draw."

    def variations(self, state: np.ndarray, move: int) -> Iterator[Variation]:
        """Change each count by one, either way, where that leaves a choice to make."""
        seat, rules = state[engine.TURN], self.rules
        for place, at, sign, base in (
            ("own score", engine.SCORES + seat, 1, 0),
            ("opponent's score", engine.SCORES + 1 - seat, 1, 0),
            ("turn total", engine.TOTAL, 1, 0),
            ("wolves left", engine.WOLVES, -1, rules.wolves),
            ("chickens left", engine.CHICKENS, -1, rules.chickens),
        ):
            for step in (-1, 1):
                changed = state.copy()
                changed[at] += step
                i, j, k, w, c = engine.situation(changed)
                try:
                    rules.check_state(i, j, k, w, c)
                except Refusal:
                    continue
                if k > 0 if move == HOLD else i + k < rules.goal:
                    before, after = base + sign * state[at], base + sign * changed[at]
                    yield Variation(place, f"{place}: {before} to {after}", changed)
