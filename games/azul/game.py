"""Azul behind the game interface."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from games import kernel
from games.azul import board, engine, features, notation, records, thinking, variations
from games.azul.layout import FACTORIES, MAX_LEGAL, MAX_ROUNDS, MAX_TURNS
from games.azul.rules import AzulRules
from games.interface import Game, Variation

kernel.implement(
    engine.Tables,
    engine.legal_moves,
    engine.apply,
    engine.chance,
    features.turn_features,
    features.move_features,
    thinking.think,
)


class AzulGame(Game):
    board_template = "games/azul_board.html"
    max_legal, max_moves = MAX_LEGAL, MAX_ROUNDS * (FACTORIES + MAX_TURNS)
    feature_count, max_row = features.FEATURES, features.MAX_ROW

    def __init__(self, rules: AzulRules) -> None:
        self.rules, self.tables, self.first_state = rules, engine.build_tables(), engine.first_state()

    def workspace(self) -> np.ndarray:
        return np.empty(engine.STATE_SIZE, np.int64)

    def move_text(self, move: int) -> str:
        return notation.move_text(move)

    def read_move(self, state: np.ndarray, legal: np.ndarray, text: str) -> int:
        return notation.read_move(state, text)

    def seat_name(self, seat: int) -> str:
        return variations.SEAT_NAMES[seat]

    def board(
        self, state: np.ndarray, last_move: int | None, offered: Mapping[int, float | None], pick: str
    ) -> board.Table:
        return board.draw(state, last_move, offered, pick)

    def variations(self, state: np.ndarray, move: int) -> Iterator[Variation]:
        return variations.variations(state, move)

    def replay(self, record: Mapping[str, Any]) -> dict[str, Any] | None:
        return None if "moves" in record and "rounds" not in record else records.replay_rounds(self, record)
