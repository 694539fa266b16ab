"""Azul behind the game interface."""

from collections.abc import Iterator, Mapping
from itertools import product, starmap
from typing import Any

import numpy as np

from common.compiled import implement, pinned
from games.azul import board, engine, features, notation, picture, reasons, records, variations, views, wall
from games.azul.layout import FACTORIES, MAX_LEGAL, MAX_ROUNDS, MAX_TURNS, SIDE
from games.azul.rules import AzulRules
from games.compiled_game import CompiledGame
from games.features import Features
from games.interface import Reason, Variation
from games.kernel import Referee, Rollouts, move_by_move
from games.search import Shortcuts

PARTS = (
    implement(Referee, engine.Tables, engine.legal_moves, engine.apply, engine.chance, engine.event_chance),
    implement(Features, features.Workspace, features.move_features),
    implement(Rollouts, engine.Tables, move_by_move(engine.legal_moves, engine.apply, engine.chance)),
    implement(Shortcuts, engine.Tables, engine.winning_move),
)


class AzulGame(CompiledGame):
    board_template = "games/azul_board.html"
    max_legal = MAX_LEGAL
    max_moves = MAX_ROUNDS * (FACTORIES + MAX_TURNS)
    feature_count, max_row = features.FEATURES, features.MAX_ROW

    def __init__(self, rules: AzulRules) -> None:
        self.rules = rules
        self.tables = pinned(engine.build_tables())
        self.first_state = engine.first_state()

    def workspace(self) -> features.Workspace:
        return features.Workspace(np.empty(engine.STATE_SIZE, np.int64))

    def move_text(self, move: int) -> str:
        return notation.move_text(move)

    def read_move(self, state: np.ndarray, legal: np.ndarray, text: str) -> int:
        return notation.read_move(state, text)

    def seat_name(self, seat: int) -> str:
        return variations.SEAT_NAMES[seat]

    def board(
        self, state: np.ndarray, last_move: int | None, offered: Mapping[int, float | None], pick: str
    ) -> board.Board:
        return board.draw(state, last_move, offered, pick)

    def possible_moves(self) -> Iterator[int]:
        return starmap(engine.move_of, product(range(FACTORIES + 1), range(SIDE), range(SIDE + 1)))

    def view(self, state: np.ndarray) -> dict[str, Any]:
        return views.view(state)

    def observation(self, state: np.ndarray, seat: int) -> np.ndarray:
        return views.observation(state, seat)

    def text(self, state: np.ndarray) -> str:
        return views.text(state)

    def drawing(self, state: np.ndarray) -> str:
        return picture.draw_table(views.view(state))

    def identity(self, state: np.ndarray) -> bytes:
        return views.identity(state)

    def scores(self, state: np.ndarray) -> list[int]:
        return state[engine.SCORE : engine.SCORE + 2].tolist()

    def ending(self, state: np.ndarray, moves: np.ndarray) -> str:
        walls = state[engine.WALL :][:2].tolist()
        (first, second) = self.scores(state)
        complete = any(((each >> (SIDE * row)) & wall.FULL) == wall.FULL for each in walls for row in range(SIDE))
        cause = "A wall row is complete" if complete else f"Round {MAX_ROUNDS} was the last"
        ending = f"{cause}, and the score is {max(first, second)} to {min(first, second)}."
        if first == second:
            ending += " A tie goes to the player with more complete rows, and failing that is a draw."
        return ending

    def reasons(self, state: np.ndarray, move: int, features: Mapping[int, float]) -> Iterator[Reason]:
        return reasons.reasons(features)

    def variations(self, state: np.ndarray, move: int) -> Iterator[Variation]:
        return variations.variations(state, move)

    def replay(self, record: Mapping[str, Any]) -> dict[str, Any] | None:
        return None if "moves" in record and "rounds" not in record else records.replay_rounds(self, record)

    def recorded_moves(self, record: Mapping[str, Any]) -> Any:
        if self.replay(record) is None:
            return record["moves"]
        return [text for each in record["rounds"] for text in (*filter(str.strip, each["factories"]), *each["moves"])]
