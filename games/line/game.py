"""Line games behind the game interface."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from common.compiled import implement, pinned
from games.compiled_game import CompiledGame
from games.features import Features
from games.geometry.board import TEMPLATE, Board
from games.interface import Reason, Variation
from games.kernel import Referee, Rollouts
from games.line import board, engine, features, notation, picture, reasons, tables, views, work
from games.line.layout import COLOUR_NAMES, EMPTY, LOCKED, MAX_SPACES, MAX_STEPS, PASS, STEP
from games.line.rollouts import alertly, at_random
from games.line.rules import LineRules
from games.search import Shortcuts

PARTS = (
    implement(Referee, tables.Tables, engine.legal_moves, engine.apply),
    implement(Features, work.Workspace, features.turn_features, features.move_features),
    implement(Rollouts, tables.Tables, at_random.play_out),
    implement(Shortcuts, tables.Tables, alertly.winning_move, alertly.alert_moves, alertly.play_alertly),
)


class LineGame(CompiledGame):
    rules: LineRules
    board_template = TEMPLATE
    solver = "games.line.bots.perfect.parameters_for"

    def __init__(self, rules: LineRules) -> None:
        self.rules = rules
        self.tables = built = pinned(tables.build(rules))
        self.first_state = engine.first_state(rules)
        spaces = rules.grid.spaces
        moving = rules.movement != "none"
        # A space is reached at most once from each direction and by each leap. Placements write one past their end.
        ways = built.neighbours.shape[1] + built.leaps.shape[1] if moving else 0
        self.max_legal = spaces * max(len(rules.reserve), ways) + 1
        # Between two pieces, each player passes at most once; and the first player may have to.
        steps = MAX_STEPS if moving else 0
        self.max_moves = (spaces + steps + 1) * (rules.players + 1)
        self.feature_count = built.feature_count
        self.max_row = built.pattern_features + 3 * len(built.windows) + 2 * spaces + 5
        if rules.races_on_stacks:  # after each move, every stack's threats are weighed again
            self.change_work = 400 + 8 * built.floor
        self.portable_features = built.row_features
        self.alert_scratch = alertly.scratch_size(built)

    def workspace(self) -> work.Workspace:
        return work.Workspace(self.tables, work.fresh(self.tables))

    def move_text(self, move: int) -> str:
        return notation.move_text(self.rules, move)

    def read_move(self, state: np.ndarray, legal: np.ndarray, text: str) -> int:
        return notation.read_move(self.rules, state, legal, text)

    def seat_name(self, seat: int) -> str:
        return COLOUR_NAMES[seat] if self.rules.colours == "assigned" else ("first", "second", "third", "fourth")[seat]

    def board(self, state: np.ndarray, last_move: int | None, offered: Mapping[int, float | None], pick: str) -> Board:
        return board.draw(self.rules, self.tables.windows, state, last_move, offered, pick)

    def possible_moves(self) -> Iterator[int]:
        rules = self.rules
        neighbours = self.tables.neighbours.tolist()
        leaps = self.tables.leaps.tolist()
        spaces = range(rules.grid.spaces)
        yield from (colour * MAX_SPACES + space for colour in range(len(rules.reserve)) for space in spaces)
        for source in spaces if rules.movement != "none" else ():
            reached = {*leaps[source]}
            for way, space in enumerate(neighbours[source]):
                reached.add(space)
                while space >= 0 and rules.movement != "adjacent":
                    reached.add(space := neighbours[space][way])
            yield from ((STEP + source) * MAX_SPACES + space for space in sorted(reached - {-1}))
        yield PASS

    def view(self, state: np.ndarray) -> dict[str, Any]:
        return views.view(self.rules, state)

    def observation(self, state: np.ndarray, seat: int) -> np.ndarray:
        return views.observation(self.rules, state, seat)

    def text(self, state: np.ndarray) -> str:
        return views.text(self.rules, state)

    def drawing(self, state: np.ndarray) -> str:
        pieces = {space: each for space, each in enumerate(views.occupants(self.rules, state).tolist()) if each >= 0}
        return picture.draw_pieces(self.rules, pieces, board.in_lines(self.rules, self.tables.windows, state))

    def identity(self, state: np.ndarray) -> bytes:
        """Which steps have been made counts, since repeating one ends the match. Their order does not."""
        if not state[engine.STEPS]:
            return state.tobytes()
        steps = engine.BOARD + self.tables.spaces
        return state[:steps].tobytes() + np.sort(state[steps:]).tobytes()

    def ending(self, state: np.ndarray, moves: np.ndarray) -> str:
        rules = self.rules
        steps = np.count_nonzero((moves >= STEP * MAX_SPACES) & (moves != PASS))
        if moves[-1] != PASS and moves[-1] % MAX_SPACES in board.in_lines(rules, self.tables.windows, state):
            return f"A line of {rules.line} {rules.line_outcome}."
        if steps > state[engine.STEPS]:  # the engine does not count a repeated step
            return rules.stalemate_words("a move was repeated from the same position")
        return rules.stalemate_words(f"pieces have moved {steps} times" if steps == MAX_STEPS else "nobody can move")

    def forget_history(self, states: np.ndarray) -> None:
        states[:, engine.STEPS] = states[:, engine.BOARD + self.rules.grid.spaces :] = 0

    def reasons(self, state: np.ndarray, move: int, features: Mapping[int, float]) -> Iterator[Reason]:
        return reasons.reasons(self.rules, self.tables, state, move, features)

    def variations(self, state: np.ndarray, move: int) -> Iterator[Variation]:
        names = {EMPTY: "empty", LOCKED: "locked"} | dict(enumerate(COLOUR_NAMES[: len(self.rules.reserve)]))
        source, destination = divmod(move, MAX_SPACES)
        own_spaces = () if move == PASS else (destination, source - STEP)
        for space, occupant in enumerate(state[engine.BOARD :][: self.rules.grid.spaces].tolist()):
            place = f"space {self.rules.grid.name(space)}"
            for other in names:
                if other != occupant and space not in own_spaces:
                    changed = state.copy()
                    changed[engine.BOARD + space] = other
                    yield Variation(place, f"{place}: {names[occupant]} to {names[other]}", changed)
