"""A game from a file, behind the game interface."""

import itertools
import math
from array import array
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from common.compiled import implement, pinned
from common.errors import Refusal
from common.names import quoted
from games.authored import fields, handles, layout
from games.authored.language import limits
from games.authored.language.notation import FIRST_MOVE
from games.authored.language.reading import LARGEST_PARTS
from games.authored.learning import features, reasons
from games.authored.learning.plan import Plan
from games.authored.rules import AuthoredRules
from games.authored.showing import board, shapes
from games.authored.translation.machine import State
from games.interface import Game, Reason, Variation
from games.kernel import CHANCE, MOVER, OVER, Referee, Rollouts
from games.search import Shortcuts

PARTS = implement(Shortcuts, handles.Tables), features.PART
_LISTED = 12  # legal moves, in a refusal


def _plain(state: np.ndarray) -> State:
    return array("q", state.tobytes())


class AuthoredGame(Game):
    rules: AuthoredRules
    board_template = board.TEMPLATE
    solver = "games.authored.bots.solution.parameters_for"

    def __init__(self, rules: AuthoredRules) -> None:
        self.rules = rules
        self.machine = rules.machine
        self.program = self.machine.program
        self.tables = pinned(handles.Tables(handles.referee(self.machine)))
        self.first_state = np.array(self.machine.first_state, np.int64)
        self.max_legal, self.max_moves = self.machine.max_legal, self.machine.max_moves

    @property
    def referee(self) -> Referee:
        return self.tables.referee

    @cached_property
    def rollouts(self) -> Rollouts:
        return handles.rollouts(self.machine, self.rules.allowed_steps)

    @cached_property
    def shortcuts(self) -> Shortcuts:
        return Shortcuts.of(self.tables)

    @cached_property
    def _plan(self) -> Plan:
        return Plan(self.program, self.machine.first_state)

    @cached_property
    def _preview(self) -> Referee:
        return handles.referee(self.machine, apply="preview")

    @cached_property
    def feature_count(self) -> int:  # type: ignore[override]
        blocks = features.WAITS + 1 if self.machine.events else features.WAITS
        return features.OUTCOME_FEATURES + blocks * self._plan.block

    @cached_property
    def max_row(self) -> int:  # type: ignore[override]
        return self._plan.max_row

    @cached_property
    def change_work(self) -> int:  # type: ignore[override]
        return self.rules.move_work + 2 * self.machine.size + 2 * self._plan.windows.shape[1]

    def workspace(self) -> features.Sight:
        plan, players = self._plan, self.program.players
        return features.Sight(
            preview=self._preview,
            players=players,
            cell_count=self.program.cells,
            block=plan.block,
            cells=plan.cells,
            windows=plan.windows,
            tallies=plan.tallies,
            leads=plan.leads,
            gaps=plan.gaps,
            gap_cells=plan.gap_cells,
            child=self.first_state.copy(),
            digits=np.zeros(plan.cells.shape[1], np.int64),
            counts=np.zeros(plan.tallies.shape[1], np.int64),
            touched=np.zeros(plan.tallies.shape[1] + 1, np.int64),
            gap_sides=np.zeros(plan.cells.shape[1], np.int64),
            gapped=np.zeros(plan.cells.shape[1] + 1, np.int64),
            sums=np.zeros(len(plan.leads) * players, np.int64),
        )

    def move_text(self, move: int) -> str:
        return self.machine.notation.text(int(move))

    def read_move(self, state: np.ndarray, legal: np.ndarray, text: str) -> int:
        moves = {self.move_text(move): move for move in legal.tolist()}
        tidied = ",".join(part.strip() for part in text.split(","))
        alike = [move for known, move in moves.items() if known.casefold() == tidied.casefold()]
        if tidied in moves or len(alike) == 1:
            return moves.get(tidied, alike[0])
        listed = "; ".join(itertools.islice(moves, _LISTED)) + ("; and more" if len(moves) > _LISTED else "")
        if state[MOVER] == CHANCE:
            raise Refusal(f"Chance comes next, and cannot bring {quoted(text)}. It can bring: {listed}.")
        raise Refusal(f"{quoted(text)} is not a legal move here. These are: {listed}.")

    def seat_name(self, seat: int) -> str:
        return fields.SEAT_NAMES[seat]

    def board(
        self, state: np.ndarray, last_move: int | None, offered: Mapping[int, float | None], pick: str
    ) -> board.Board:
        return board.draw(self.machine, _plain(state), None if last_move is None else int(last_move), offered, pick)

    def possible_moves(self) -> list[int]:
        kinds = [*self.machine.possible_parts()]
        weights = self.machine.notation.weights
        if max((math.prod(map(len, parts)) for parts in kinds), default=0) > limits.ACTIONS:
            raise Refusal(
                f"This game's moves cannot be listed, as it might have over {limits.ACTIONS:,}. In its class, state "
                f"the largest number that each part of a move can be, as in `{LARGEST_PARTS} = {(7,) * len(weights)}`."
            )
        digits = (each for parts in kinds for each in itertools.product(*parts))
        return sorted({FIRST_MOVE + sum(map(int.__mul__, each, weights)) for each in digits})

    def view(self, state: np.ndarray) -> dict[str, Any]:
        return fields.view(self.program, state.tolist())

    def observation(self, state: np.ndarray, seat: int) -> np.ndarray:
        """Each field in turn, with this seat first among seats; then whose turn it is, and which seat this is."""
        seats = (seat + np.arange(self.program.players)) % self.program.players
        parts = []
        for field in self.program.fields.values():
            values = state[layout.FIELDS + field.offset :][: field.size].reshape(field.shape)
            if field.owners:
                parts += [values == each for each in seats]
            else:
                parts.append((values[seats] if field.each_seat else values) / max(field.high, 1))
        parts += [seats == state[layout.TURN], np.arange(self.program.players) == seat]
        return np.concatenate([np.ravel(each) for each in parts], dtype=np.float32)

    def text(self, state: np.ndarray) -> str:
        return fields.text(self.program, state.tolist())

    def drawing(self, state: np.ndarray) -> str:
        return shapes.document(board.shapes_of(self.machine, _plain(state), None)[0])

    def identity(self, state: np.ndarray) -> bytes:
        """The counts of moves and of chance events are left out until they are half way to their limits."""
        same = state.copy()
        same[layout.MADE] = max(state[layout.MADE], self.program.longest // 2)
        if self.machine.events:
            drawn = self.machine.chance_at + layout.DRAWN
            same[drawn] = max(state[drawn], limits.EVENTS_A_MATCH // 2)
        return same.tobytes()

    def scores(self, state: np.ndarray) -> list[int] | None:
        if state[layout.ENDING] != layout.SCORED:
            return None
        return state[layout.DETAILS : layout.DETAILS + self.program.players].tolist()

    def ending(self, state: np.ndarray, moves: np.ndarray) -> str | None:
        if scores := self.scores(state):
            return f"The scores: {', '.join(f'{self.seat_name(seat)} {each}' for seat, each in enumerate(scores))}."
        if state[layout.ENDING] == layout.TOO_LONG:
            return f"A match that lasts {self.program.longest:,} moves is a draw."
        return None

    def fault(self, state: np.ndarray) -> str | None:
        if state[MOVER] == OVER and state[layout.ENDING] != layout.FAULT:
            return None
        mistake = self.machine.fault(_plain(state))
        return str(mistake) if mistake else None

    def variations(self, state: np.ndarray, move: int) -> Iterator[Variation]:
        """Only those in which the move is still legal, and meets no fault."""
        for variation in reasons.variations(self.program, state):
            changed = _plain(variation.state)
            is_legal = move in self.machine.legal(changed)
            if is_legal and self.machine.after(changed, int(move))[layout.ENDING] != layout.FAULT:
                yield variation

    def reasons(self, state: np.ndarray, move: int, features: Mapping[int, float]) -> Iterator[Reason]:
        after = np.array(self.machine.after(_plain(state), int(move)), np.int64)
        return reasons.reasons(self._plan, state, after, features)
