"""Azul's position for programs and terminals: as plain data, as numbers and as text."""

from typing import Any

import numpy as np

from games.azul import wall
from games.azul.engine import (
    BAG,
    DEALT,
    DROPPED,
    FLOOR,
    LAST_WALL,
    LID,
    LINES,
    MARKER,
    NOBODY,
    ROUND,
    SCORE,
    SOURCES,
    STARTER,
    WALL,
    held,
)
from games.azul.layout import CENTRE, FACTORIES, FLOOR_SIZE, LETTERS, MAX_ROUNDS, SIDE, TILES_OF_A_COLOUR
from games.azul.notation import colours_in
from games.azul.variations import SEAT_NAMES
from games.kernel import CHANCE, MOVER

_TOP_SCORE = 25 * 10 + 95  # no tile scores over 10, and the bonuses come to 95


def view(state: np.ndarray) -> dict[str, Any]:
    """Tiles are letters. The bag and the lid are counts, which anyone at the table could keep."""
    numbers = state.tolist()
    return {
        "round": numbers[ROUND],
        "factories": [_letters(heap) for heap in numbers[SOURCES : SOURCES + FACTORIES]],
        "centre": _letters(numbers[SOURCES + CENTRE]),
        "marker": None if numbers[MARKER] == NOBODY else numbers[MARKER],
        "lines": [[_line(lines, row) for row in range(SIDE)] for lines in numbers[LINES : LINES + 2]],
        "walls": [[_wall_row(tiles, row) for row in range(SIDE)] for tiles in numbers[WALL : WALL + 2]],
        "floors": numbers[FLOOR : FLOOR + 2],
        "scores": numbers[SCORE : SCORE + 2],
        "bag": dict(zip(LETTERS, _counts(numbers[BAG]), strict=True)),
        "lid": dict(zip(LETTERS, _counts(_discarded(numbers)), strict=True)),
    }


def observation(state: np.ndarray, seat: int) -> np.ndarray:
    """Each colour in the sources, the bag and the lid; the round; then the seat's board, and the other's."""
    numbers = state.tolist()
    heaps = [*numbers[SOURCES : SOURCES + CENTRE + 1], numbers[BAG], _discarded(numbers)]
    limits = [4] * FACTORIES + [TILES_OF_A_COLOUR] * 3
    found = [count / limit for heap, limit in zip(heaps, limits, strict=True) for count in _counts(heap)]
    found.append(numbers[ROUND] / MAX_ROUNDS)
    for side in (seat, 1 - seat):
        lines = numbers[LINES + side]
        spots = [(row, colour) for row in range(SIDE) for colour in range(SIDE)]
        found += [_line(lines, row).count(LETTERS[colour]) / (row + 1) for row, colour in spots]
        found += [(numbers[WALL + side] >> bit) & 1 for bit in range(SIDE * SIDE)]
        found += numbers[FLOOR + side] / FLOOR_SIZE, numbers[SCORE + side] / _TOP_SCORE, numbers[MARKER] == side
    return np.array(found, np.float32)


def text(state: np.ndarray) -> str:
    table = view(state)
    factories = "  ".join(f"{number}:{tiles or '-'}" for number, tiles in enumerate(table["factories"], 1))
    centre = table["centre"] + ("*" if table["marker"] is None else "")
    sides = [
        [
            f"{name}, score {table['scores'][seat]}",
            *(
                f"{row + 1} {tiles.rjust(row + 1, '.'):>{SIDE}} | {table['walls'][seat][row]}"
                for row, tiles in enumerate(table["lines"][seat])
            ),
            f"floor {table['floors'][seat]}{' *' if table['marker'] == seat else ''}",
        ]
        for seat, name in enumerate(SEAT_NAMES)
    ]
    boards = [f"{left:22}{right}" for left, right in zip(*sides, strict=True)]
    return "\n".join([f"Round {table['round']}  {factories}  C:{centre or '-'}", *boards])


def identity(state: np.ndarray) -> bytes:
    """It leaves out the last scoring, and what no longer matters of this round's deal and its floors."""
    same = state[:LAST_WALL].copy()
    same[LID] = _discarded(same)
    same[DROPPED : DROPPED + 2] = 0
    if same[MOVER] != CHANCE:
        same[DEALT] = 0
    if same[MARKER] != NOBODY:
        same[STARTER] = 0
    return same.tobytes()


def _discarded(numbers: Any) -> int:
    """The lid, with the floors' tiles, which go there before it is next used."""
    return numbers[LID] + numbers[DROPPED] + numbers[DROPPED + 1]


def _counts(heap: int) -> list[int]:
    return [held(heap, colour) for colour in range(SIDE)]


def _letters(heap: int) -> str:
    return "".join(LETTERS[colour] for colour in colours_in(heap))


def _line(lines: int, row: int) -> str:
    return LETTERS[wall.line_colour(lines, row)] * wall.line_tiles(lines, row)


def _wall_row(tiles: int, row: int) -> str:
    colours = [(column - row) % SIDE for column in range(SIDE)]
    return "".join(LETTERS[colour] if tiles & wall.spot(row, colour) else "." for colour in colours)
