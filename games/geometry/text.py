"""A board as text, for a terminal."""

from collections.abc import Sequence

import numpy as np

from games.geometry.spaces import Grid

EMPTY, LOCKED, PIECES = ".", "#", "XORB"


def lines(grid: Grid, marks: Sequence[str]) -> list[str]:
    """A mark for each space, a layer at a time. Stacks are seen from the front, and rows of hexes slant."""
    width = len(str(max(grid.sides)))
    layers = np.array(marks).reshape(grid.sides[::-1])
    layers = layers.swapaxes(0, 1) if grid.stacks else layers
    gap = " " * (width if grid.hexes else 1)
    found = []
    for number, layer in enumerate(layers.tolist(), 1):
        rows = [[place, *row] for place, row in enumerate(layer, 1)]
        columns = ["", *range(1, grid.sides[0] + 1)]
        if len(layers) > 1:
            found.append(f"{'row' if grid.stacks else 'layer'} {number}")
        for indent, row in enumerate([*rows[::-1], columns] if grid.stacks else [columns, *rows]):
            found.append(gap * indent * grid.hexes + gap.join(f"{cell:>{width}}" for cell in row))
    return found
