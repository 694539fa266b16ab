"""A position with one thing changed, for the sensitivity analysis of a move."""

from collections.abc import Iterator

import numpy as np

from games.azul import engine, wall
from games.azul.engine import FLOOR, LINES, SCORE, WALL
from games.azul.layout import COLOUR_NAMES, FLOOR_SIZE, SIDE
from games.azul.notation import counted
from games.interface import Variation
from games.kernel import MOVER

SEAT_NAMES = ("first", "second")


def line_place(seat: int, row: int) -> str:
    return f"{SEAT_NAMES[seat]} player's line {row + 1}"


def wall_place(seat: int, row: int, colour: int) -> str:
    return f"{SEAT_NAMES[seat]} player's wall, {COLOUR_NAMES[colour]} in row {row + 1}"


def floor_place(seat: int) -> str:
    return f"{SEAT_NAMES[seat]} player's floor"


def variations(state: np.ndarray, move: int) -> Iterator[Variation]:
    """Change each wall space, line, floor and score, except the row that the move goes to, so that it stays legal."""

    def changed(place: str, words: str, field: int, value: int) -> Variation:
        other = state.copy()
        other[field] = value
        return Variation(place, f"{place}: {words}", other)

    for seat in range(2):
        tiles, lines, floor, score = (int(state[field + seat]) for field in (WALL, LINES, FLOOR, SCORE))
        for row in range(SIDE):
            if (seat, row) == (state[MOVER], engine.parts(move)[2]):
                continue
            count = wall.line_tiles(lines, row)
            begun = wall.line_colour(lines, row)
            for colour, name in enumerate(COLOUR_NAMES):
                spot = wall.spot(row, colour)
                if (not count or colour != begun) and wall.row_bits(tiles ^ spot, row) != wall.FULL:
                    words = "tiled to empty" if tiles & spot else "empty to tiled"
                    yield changed(wall_place(seat, row, colour), words, WALL + seat, tiles ^ spot)
                if wall.space(tiles, lines, row, colour):
                    more = wall.with_line(lines, row, colour, count + 1)
                    yield changed(line_place(seat, row), f"one more {name} tile", LINES + seat, more)
            if count:
                fewer = wall.with_line(lines, row, begun if count > 1 else 0, count - 1)
                yield changed(line_place(seat, row), "one tile fewer", LINES + seat, fewer)
        for other in (floor - 1, floor + 1):
            if 0 <= other <= FLOOR_SIZE:
                yield changed(floor_place(seat), f"{counted(other, 'space')} taken, not {floor}", FLOOR + seat, other)
        yield changed(f"{SEAT_NAMES[seat]} player's score", f"{score} to {score + 1}", SCORE + seat, score + 1)
