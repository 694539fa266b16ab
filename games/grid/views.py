"""A grid game's position for programs and terminals: as plain data, as numbers and as text."""

from typing import Any

import numpy as np

from games.geometry import text as marks
from games.grid.engine import MAY_SWAP, OPENING, STEPS, SWAPPED, pieces_in
from games.grid.layout import COLOUR_NAMES
from games.grid.rules import GridRules


def colours(state: np.ndarray) -> list[int]:
    """Each seat's colour."""
    return [seat ^ int(state[SWAPPED]) for seat in range(2)]


def counts(state: np.ndarray) -> list[int]:
    """Each seat's pieces."""
    pieces = [*pieces_in(state).values()]
    return [*map(pieces.count, colours(state))]


def view(rules: GridRules, state: np.ndarray) -> dict[str, Any]:
    held = dict.fromkeys(rules.locked, "locked") | {space: COLOUR_NAMES[own] for space, own in pieces_in(state).items()}
    return {
        "spaces": {rules.grid.name(space): held.get(space) for space in range(rules.grid.spaces)},
        "colours": [COLOUR_NAMES[colour] for colour in colours(state)],
        "steps_left": rules.step_limit - int(state[STEPS]) if rules.step_limit else None,
    }


def observation(rules: GridRules, state: np.ndarray, seat: int) -> np.ndarray:
    """Planes: the seat's pieces; the other's; locks; whether it plays white; whether a swap is open; the steps made."""
    planes = np.zeros((6, rules.grid.spaces), np.float32)
    own = colours(state)[seat]
    for space, colour in pieces_in(state).items():
        planes[colour ^ own, space] = 1
    planes[2, [*rules.locked]] = 1
    planes[3:] = [[own], [state[OPENING] == MAY_SWAP], [state[STEPS] / (rules.step_limit or 1)]]
    return planes.reshape(-1, *rules.grid.sides[1::-1])


def text(rules: GridRules, state: np.ndarray) -> str:
    held = dict.fromkeys(rules.locked, marks.LOCKED) | {
        space: marks.PIECES[own] for space, own in pieces_in(state).items()
    }
    lines = marks.lines(rules.grid, [held.get(space, marks.EMPTY) for space in range(rules.grid.spaces)])
    seats = (
        f"{count} {COLOUR_NAMES[own]} ({marks.PIECES[own]})"
        for count, own in zip(counts(state), colours(state), strict=True)
    )
    swapped = "; the players have swapped" if state[SWAPPED] else ""
    return "\n".join([*lines, "On the board: " + ", ".join(seats) + swapped])
