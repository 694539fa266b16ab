"""Fowl Play behind the game interface."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from common.compiled import implement, pinned
from common.errors import Refusal
from common.names import name_key, quoted
from games import kernel
from games.compiled_game import CompiledGame
from games.features import Features
from games.fowl import board, engine, features, picture
from games.fowl.layout import CHICKEN, DRAW, HOLD, MOVE_TEXTS
from games.fowl.rules import STATE_COLUMNS, FowlRules
from games.interface import Reason, Variation
from games.kernel import Referee, Rollouts, move_by_move
from games.search import Shortcuts

PARTS = (
    implement(Referee, engine.Tables, engine.legal_moves, engine.apply, engine.chance, engine.event_chance),
    implement(Features, engine.Tables, features.move_features),
    implement(Rollouts, engine.Tables, move_by_move(engine.legal_moves, engine.apply, engine.chance)),
    implement(Shortcuts, engine.Tables),
)


_REASONS: dict[Sequence[int], list[str]] = {  # the words for some features; if two, after a draw and after a hold
    (features.MY_POINTS, features.MY_NEED): ["stakes the turn total on the next card", "banks the turn total"],
    (features.THEIR_POINTS, features.THEIR_NEED): ["leaves the opponent this far from the goal"],
    (features.WON,): ["may reach the goal", "reaches the goal"],
    (features.DECK,): ["leaves the opponent this share of chickens"],
    (features.NEXT_CARD,): ["keeps a further card worth drawing"],
    range(features.RACE, features.FEATURE_COUNT): ["leaves the race this close"],
}


class FowlGame(CompiledGame):
    rules: FowlRules
    board_template = "games/fowl_board.html"
    max_legal = 2
    feature_count, max_row = features.FEATURE_COUNT, features.MAX_ROW

    def __init__(self, rules: FowlRules) -> None:
        self.rules = rules
        self.tables = pinned(engine.tables_of(rules))
        self.first_state = engine.first_state(rules)
        # Each card is a draw and an event, the last turn is played out, and each hold scores.
        self.max_moves = 2 * (rules.card_limit + rules.longest_turn + 1) + 2 * rules.goal

    def workspace(self) -> engine.Tables:
        return self.tables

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

    def possible_moves(self) -> tuple[int, int]:
        return HOLD, DRAW

    def view(self, state: np.ndarray) -> dict[str, Any]:
        numbers = dict(zip(STATE_COLUMNS, map(int, engine.situation(state)), strict=True))
        return numbers | {"turn": int(state[engine.TURN]), "scores": self.scores(state)}

    def observation(self, state: np.ndarray, seat: int) -> np.ndarray:
        """The five numbers as shares of their limits, with the seat's own score first; and whether it has the turn."""
        rules = self.rules
        (_, _, k, w, c) = engine.situation(state)
        scores = self.scores(state)
        points = (each / rules.goal for each in (scores[seat], scores[1 - seat], k))
        return np.array([*points, w / rules.wolves, c / rules.chickens, state[engine.TURN] == seat], np.float32)

    def text(self, state: np.ndarray) -> str:
        table = self.board(state, None, {}, "")
        lanes = [
            f"{lane.name:6} {lane.score} of {table.goal}" + (f", and {lane.total} in this turn" if lane.moving else "")
            for lane in table.lanes
        ]
        return "\n".join([*lanes, f"Left in the deck: chickens {table.chickens}, wolves {table.wolves}"])

    def drawing(self, state: np.ndarray) -> str:
        table = self.board(state, None, {}, "")
        lanes = [(lane.score, lane.total) for lane in table.lanes]
        return picture.draw_table(table.goal, table.chickens, table.wolves, lanes)

    def identity(self, state: np.ndarray) -> bytes:
        """The count of cards is left out until it is half way to the limit, which no real match comes near."""
        same = state.copy()
        same[engine.CARDS] = max(state[engine.CARDS], self.rules.card_limit // 2)
        return same.tobytes()

    def scores(self, state: np.ndarray) -> list[int]:
        return state[engine.SCORES : engine.SCORES + 2].tolist()

    def ending(self, state: np.ndarray, moves: np.ndarray) -> str:
        if max(state[engine.SCORES :][:2]) >= self.rules.goal:
            return f"The first to score {self.rules.goal} wins."
        return f"A match that lasts {self.rules.card_limit:,} cards is a draw."

    def reasons(self, state: np.ndarray, move: int, features: Mapping[int, float]) -> Iterator[Reason]:
        for indices, words in _REASONS.items():
            if present := [index for index in indices if index in features]:
                yield Reason(words[0 if move == DRAW else -1], present, topic=words[0])

    def variations(self, state: np.ndarray, move: int) -> Iterator[Variation]:
        """Change each count by one, either way, where that leaves a choice to make."""
        seat = state[engine.TURN]
        rules = self.rules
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
