"""A line game's position for programs and terminals: as plain data, as numbers and as text."""

from typing import Any

import numpy as np

from games.geometry import text as marks
from games.kernel import MOVER, OVER
from games.line.engine import BOARD, LEFT, RESERVE
from games.line.layout import COLOUR_NAMES, EMPTY, LOCKED
from games.line.rules import LineRules

_NAMES = {EMPTY: None, LOCKED: "locked"} | dict(enumerate(COLOUR_NAMES))
_MARKS = {EMPTY: marks.EMPTY, LOCKED: marks.LOCKED} | dict(enumerate(marks.PIECES))


def occupants(rules: LineRules, state: np.ndarray) -> np.ndarray:
    return state[BOARD : BOARD + rules.grid.spaces]


def view(rules: LineRules, state: np.ndarray) -> dict[str, Any]:
    return {
        "spaces": {rules.grid.name(space): _NAMES[each] for space, each in enumerate(occupants(rules, state).tolist())},
        "reserves": _reserves(rules, state),
        "pieces_left_in_turn": 0 if state[MOVER] == OVER else int(state[LEFT]),
    }


def observation(rules: LineRules, state: np.ndarray, seat: int) -> np.ndarray:
    """Planes: each colour's pieces, the seat's own first; locks; each colour's reserve; the pieces left in the turn."""
    count = len(rules.reserve)
    board = occupants(rules, state)
    colours = np.roll(np.arange(count), -seat if rules.colours == "assigned" else 0)
    planes = np.empty((2 * count + 2, len(board)), np.float32)
    planes[: count + 1] = board == np.append(colours, LOCKED)[:, None]
    planes[count + 1 : -1] = state[RESERVE + colours, None] / max(rules.reserve)
    planes[-1] = state[LEFT] / rules.pieces_a_turn
    return planes.reshape(-1, *(rules.grid.sides[axis] for axis in reversed(rules.grid.named_axes)))


def text(rules: LineRules, state: np.ndarray) -> str:
    lines = marks.lines(rules.grid, [_MARKS[each] for each in occupants(rules, state).tolist()])
    held = zip(marks.PIECES, _reserves(rules, state).items(), strict=False)
    return "\n".join([*lines, "In reserve: " + ", ".join(f"{count} {name} ({mark})" for mark, (name, count) in held)])


def _reserves(rules: LineRules, state: np.ndarray) -> dict[str, int]:
    return dict(zip(COLOUR_NAMES, state[RESERVE : RESERVE + len(rules.reserve)].tolist(), strict=False))
