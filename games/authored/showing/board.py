"""What the board's template draws."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

from games.authored import fields, layout, trials
from games.authored.language.mistakes import Mistake
from games.authored.language.notation import FAULT_MOVE, FIRST_MOVE
from games.authored.language.program import Field
from games.authored.showing import automatic, clicks, shapes
from games.authored.showing.clicks import Click
from games.authored.showing.shapes import Box, Shape
from games.authored.translation.machine import Machine, State

TEMPLATE = "games/drawn_board.html"


class Target(NamedTuple):
    """A shape that can be clicked, or that is marked."""

    number: int  # of the shape
    box: Box
    round: bool
    space: str
    click: Click | None
    last: bool  # it stands for a part of the last move

    @property
    def rounding(self) -> float:
        return min(self.box.width, self.box.height) / (2 if self.round else 12)

    @property
    def middle(self) -> float:
        return self.box.x + self.box.width / 2

    @property
    def foot(self) -> float:
        """Where its score stands."""
        return self.box.y + self.box.height - self.letters / 2

    @property
    def letters(self) -> float:
        """The size of its score."""
        return min(self.box.width, self.box.height) / 4


class Button(NamedTuple):
    words: str
    click: Click


class Board(NamedTuple):
    view_box: str
    elements: str  # SVG, in which the file's words are escaped
    targets: list[Target]
    buttons: list[Button]
    text: str  # for those who cannot see it
    note: str


@functools.lru_cache(maxsize=64)
def _clicked_field(machine: Machine) -> Field | None:
    return automatic.clicked_field(machine.program, map(machine.notation.parts, trials.seen(machine).moves))


def shapes_of(machine: Machine, state: State, last_move: int | None) -> tuple[list[Shape], str]:
    """A picture that has a fault gives way to the automatic board, with a note."""
    note = ""
    if machine.program.picture:
        records = machine.shapes(state, fields.last_roll(last_move))
        if not isinstance(records, Mistake):
            return [shapes.from_record(record, machine.program.words) for record in records], note
        note = f"This game's own picture has a mistake. {records}"
    return automatic.shapes(machine.program, state, state[layout.TURN], _clicked_field(machine)), note


def draw(
    machine: Machine, state: State, last_move: int | None, offered: Mapping[int, float | None], pick: str
) -> Board:
    drawn, note = shapes_of(machine, state, last_move)
    parts = machine.notation.parts
    clickable = {shape.move for shape in drawn if shape.move}
    moves = {parts(move): score for move, score in offered.items() if move >= FIRST_MOVE}
    on_shapes, on_buttons = clicks.arranged(moves, clickable, pick)
    was_played = last_move is not None and last_move > FAULT_MOVE and _shows_both_sides(machine, drawn, state)
    last = (clicks.route(parts(last_move), clickable) if was_played and last_move else None) or []
    targets = [
        Target(
            number,
            shape.target,
            shape.kind in ("circle", "line"),
            shape.space,
            on_shapes.get(shape.move),
            shape.move in last,
        )
        for number, shape in enumerate(drawn)
        if shape.space or shape.move in on_shapes or shape.move in last
    ]
    buttons = [Button(" ".join(map(str, shown)), click) for shown, click in on_buttons.items()]
    around = shapes.frame(drawn)
    text = fields.text(machine.program, state)
    return Board(shapes.view_box(around), shapes.written(drawn, around), targets, buttons, text, note)


def _shows_both_sides(machine: Machine, drawn: list[Shape], state: State) -> bool:
    """Whether a move has the same shapes whoever makes it. If not, as in Kalah, the last move cannot be marked."""
    other = state[:]
    other[layout.TURN] = (state[layout.TURN] - 1) % machine.program.players
    places = [
        {(each.move, each.numbers) for each in side if each.move}
        for side in (drawn, shapes_of(machine, other, None)[0])
    ]
    return places[0] == places[1]


def picture(machine: Machine) -> str:
    """A match under way, as an SVG document."""
    return shapes.document(shapes_of(machine, *trials.under_way(machine))[0])
