"""What the board's template draws."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from games.fowl import engine, picture
from games.fowl.layout import DRAW, HOLD, MOVE_TEXTS
from games.fowl.rules import FowlRules
from games.kernel import MOVER, OVER

SEAT_NAMES = ("first", "second")


class Lane(NamedTuple):
    """A player's progress towards the goal."""

    seat: int
    name: str
    score: int
    total: int
    moving: bool


class Choice(NamedTuple):
    text: str
    outcome: str
    offered: bool
    selected: bool
    score: float | None  # an adviser's

    @property
    def chance(self) -> float | None:
        """The chance of winning, where the score is an expected result."""
        return None if self.score is None else (1 + self.score) / 2


class Board(NamedTuple):
    goal: int
    lanes: list[Lane]
    total: int
    chickens: int  # left in the deck
    wolves: int
    wolf_odds: float
    last: str  # the last move or card; empty at the start
    shuffled: bool  # whether that was the last wolf
    choices: list[Choice]  # empty unless the viewer is to move

    @property
    def face(self) -> str:
        """The last card's picture, as SVG."""
        return picture.face(self.last)


def draw(
    rules: FowlRules, state: np.ndarray, last_move: int | None, offered: Mapping[int, float | None], pick: str
) -> Board:
    i, _, k, w, c = map(int, engine.situation(state))
    moving = [state[MOVER] != OVER and state[engine.TURN] == seat for seat in range(2)]
    lanes = [
        Lane(seat, name, int(state[engine.SCORES + seat]), k if moving[seat] else 0, bool(moving[seat]))
        for seat, name in enumerate(SEAT_NAMES)
    ]
    outcomes = {DRAW: f"risk {k} for 1 more" if k else "begin the turn", HOLD: f"score {k}, to have {i + k}"}
    choices = [
        Choice(MOVE_TEXTS[move], outcome, move in offered, pick == MOVE_TEXTS[move], offered.get(move))
        for move, outcome in outcomes.items()
        if offered
    ]
    last = "" if last_move is None else MOVE_TEXTS[last_move]
    wolf_odds = 1 - engine.chicken_chance(engine.tables_of(rules), w, c)
    chickens, wolves = rules.chickens - c, rules.wolves - w
    return Board(rules.goal, lanes, k, chickens, wolves, wolf_odds, last, last == "wolf" and w == 0, choices)
