"""A board as text, for a terminal."""

from collections.abc import Sequence

from games.geometry.spaces import Grid

EMPTY, LOCKED, PIECES = ".", "#", "XORB"


def lines(grid: Grid, marks: Sequence[str]) -> list[str]:
    """A mark for each space, a layer at a time. Stacks are seen from the front, and rows of hexes slant."""
    width = len(str(max(grid.sides)))
    gap = " " * (width if grid.hexes else 1)
    columns, depth, _ = grid.sides
    cells = [mark.rjust(width) for mark in marks]
    rows = [gap.join(cells[start : start + columns]) for start in range(0, len(cells), columns)]
    if grid.stacks:
        layers = [rows[place::depth] for place in range(depth)]
    else:
        layers = [rows[start : start + depth] for start in range(0, len(rows), depth)]
    heading = gap.join([str(column or "").rjust(width) for column in range(columns + 1)])
    found = []
    for number, layer in enumerate(layers, 1):
        if len(layers) > 1:
            found.append(f"{'row' if grid.stacks else 'layer'} {number}")
        numbered = [f"{place:>{width}}{gap}{row}" for place, row in enumerate(layer, 1)]
        for indent, line in enumerate([*numbered[::-1], heading] if grid.stacks else [heading, *numbered]):
            found.append(gap * indent * grid.hexes + line)
    return found
