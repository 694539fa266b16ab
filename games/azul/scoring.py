"""A round's scoring, told tile by tile."""

from typing import NamedTuple

import numpy as np

from games.azul import wall
from games.azul.engine import LAST_FLOOR, LAST_SCORE, LAST_WALL, WALL
from games.azul.layout import COLOUR_BONUS, COLOUR_NAMES, COLUMN_BONUS, ROW_BONUS, SIDE
from games.azul.notation import counted
from games.kernel import MOVER, OVER


class Item(NamedTuple):
    words: str
    points: int
    colour: str = ""  # of the tile that scored
    row: int = -1
    column: int = -1


class Breakdown(NamedTuple):
    before: int
    items: list[Item]
    bonuses: list[Item]

    @property
    def after_round(self) -> int:
        return self.before + sum(item.points for item in self.items)

    @property
    def total(self) -> int:
        return self.after_round + sum(item.points for item in self.bonuses)


def last_breakdown(state: np.ndarray, seat: int) -> Breakdown:
    """How the last round that ended was scored for a seat, with the bonuses if the game is over."""
    before = int(state[LAST_SCORE + seat])
    floor = int(state[LAST_FLOOR + seat])
    now = int(state[WALL + seat])
    items = tile_items(int(state[LAST_WALL + seat]), now)
    gain = sum(item.points for item in items)
    if floor:
        items.append(Item(f"Floor: {counted(floor, 'space')}", -wall.penalty(floor)))
    if forgiven := wall.scored(before, gain, floor) - before - gain + wall.penalty(floor):
        items.append(Item("A score never falls below 0", forgiven))
    kinds = zip(wall.completed(now), ("row", "column", "colour"), (ROW_BONUS, COLUMN_BONUS, COLOUR_BONUS), strict=True)
    bonuses = [Item(f"Bonus: {counted(n, f'complete {noun}')}", n * each) for n, noun, each in kinds if n]
    return Breakdown(before, items, bonuses if state[MOVER] == OVER else [])


def tile_items(before: int, after: int) -> list[Item]:
    """What each tile scores that one wall has more than the other, from the top."""
    items = []
    for row in range(SIDE):
        for colour in range(SIDE):
            if after & ~before & wall.spot(row, colour):
                column = wall.column_of(row, colour)
                across, down = wall.runs(before, row, column)
                runs = [f"{length} {way}" for length, way in ((across, "across"), (down, "down")) if length > 1]
                words = f"Row {row + 1}: {' + '.join(runs) or 'alone'}"
                items.append(Item(words, wall.points(before, row, column), COLOUR_NAMES[colour], row, column))
                before |= wall.spot(row, colour)
    return items
