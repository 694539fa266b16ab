"""Grid games behind the game interface."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from common.compiled import implement, pinned
from games import kernel
from games.compiled_game import CompiledGame
from games.features import Features
from games.geometry import moves
from games.geometry.board import TEMPLATE, Board
from games.grid import alerts, board, engine, notation, picture, rollouts, tables, views
from games.grid.features import measures, reasons, rows
from games.grid.features import tables as feature_tables
from games.grid.layout import BLACK, COLOUR_NAMES, WHITE
from games.grid.rules import GridRules
from games.interface import Reason, Variation
from games.kernel import Referee, Rollouts
from games.position import Position
from games.search import Shortcuts

PARTS = (
    implement(Referee, tables.Tables, engine.legal_moves, engine.apply),
    implement(Features, rows.Workspace, rows.turn_features, rows.move_features),
    implement(Rollouts, tables.Tables, rollouts.play_out),
    implement(Shortcuts, tables.Tables, alerts.winning_move, rollouts.play_alertly),
)
_WON = {
    "connect": "has a chain between its two sides",
    "reach": "has reached the far row",
    "line": "has a row of {}",
}


class GridGame(CompiledGame):
    rules: GridRules
    board_template = TEMPLATE
    portable_features = feature_tables.FIRST_PATTERN

    def __init__(self, rules: GridRules) -> None:
        self.rules = rules
        self.tables = pinned(tables.Tables(tables.build(rules)))
        self._features = feature_tables.build(rules)
        self.first_state = engine.first_state(rules)
        movers = len(rules.placed) if rules.action == "step" else len(rules.open_spaces)
        self.max_legal = movers * int(self.tables.rules[0]["ways"]) + 2
        self.max_moves = 2 * rules.most_piece_moves + 2  # a pass may come before each, and there may be a swap
        self.feature_count = int(self._features[0]["count"])
        self.max_row = feature_tables.max_row(self._features[0])
        self.change_work = rules.move_work + measures.work_for(rules)

    def workspace(self) -> rows.Workspace:
        return rows.Workspace(self.tables.rules, self._features, np.zeros(1, measures.WORK))

    def move_text(self, move: int) -> str:
        return moves.text(self.rules.grid, move)

    def read_move(self, state: np.ndarray, legal: np.ndarray, text: str) -> int:
        return notation.read_move(self.rules, state, legal, text)

    def seat_name(self, seat: int) -> str:
        """Under the swap rule, a seat has no colour of its own."""
        return (("first", "second") if self.rules.swap else COLOUR_NAMES)[seat]

    def board(self, state: np.ndarray, last_move: int | None, offered: Mapping[int, float | None], pick: str) -> Board:
        def after(move: int) -> np.ndarray:
            return Position(self, state, state[:0]).after([move]).state

        return board.draw(self.rules, state, last_move, offered, pick, after)

    def possible_moves(self) -> Iterator[int]:
        rules = self.rules
        ways = (*self.rules.steps, *self.rules.capture_steps)
        directions = sorted({*rules.ways(ways, BLACK), *rules.ways(ways, WHITE)})
        for space in range(rules.grid.spaces):
            reached = (rules.beside(space, direction) for direction in directions)
            yield from [space] if rules.action == "place" else (moves.step(space, end) for end in reached if end >= 0)
        yield from (moves.PASS, moves.SWAP)[: 1 + rules.swap]

    def view(self, state: np.ndarray) -> dict[str, Any]:
        return views.view(self.rules, state)

    def observation(self, state: np.ndarray, seat: int) -> np.ndarray:
        return views.observation(self.rules, state, seat)

    def text(self, state: np.ndarray) -> str:
        return views.text(self.rules, state)

    def drawing(self, state: np.ndarray) -> str:
        return picture.draw_pieces(self.rules, engine.pieces_in(state))

    def scores(self, state: np.ndarray) -> list[int] | None:
        return views.counts(state) if self.rules.goal == "most" else None

    def ending(self, state: np.ndarray, moves: np.ndarray) -> str:
        rules = self.rules
        pieces = engine.pieces_in(state)
        colour, spaces = rules.won(pieces)
        if spaces:
            return f"{COLOUR_NAMES[colour].capitalize()} {_WON[rules.goal].format(rules.line)}."
        outcomes = state[kernel.OUTCOMES :][:2]
        if rules.stuck_loses and outcomes[0] != outcomes[1]:
            return f"{COLOUR_NAMES[outcomes.argmin() ^ state[engine.SWAPPED]].capitalize()} has no move."
        at_limit = 0 < rules.step_limit <= state[engine.STEPS]
        cause = f"Pieces have stepped {rules.step_limit:,} times" if at_limit else "Neither player can move"
        black, white = ([*pieces.values()].count(colour) for colour in (BLACK, WHITE))
        return (
            f"{cause}: black has {black} and white {white}." if rules.goal == "most" else f"{cause}, so it is a draw."
        )

    def variations(self, state: np.ndarray, move: int) -> Iterator[Variation]:
        pieces = engine.pieces_in(state)
        names = {None: "empty", BLACK: "black", WHITE: "white"}
        for space in sorted(self.rules.open_spaces.difference(moves.ends(move))):
            place = f"space {self.rules.grid.name(space)}"
            now = pieces.get(space)
            for other in names:
                if other != now:
                    yield Variation(
                        place, f"{place}: {names[now]} to {names[other]}", engine.with_piece(state, space, other)
                    )

    def reasons(self, state: np.ndarray, move: int, features: Mapping[int, float]) -> Iterator[Reason]:
        return reasons.reasons(self.rules, self.workspace(), state, move, features)
