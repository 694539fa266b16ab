"""The stock grid games. Each record lists only how it differs from the defaults."""

from typing import Any


def four_in_the_middle(columns: int, rows: int) -> dict[str, str]:
    x, y = columns // 2, rows // 2
    return {f"{x + i},{y + j}": "white" if i == j else "black" for i in (0, 1) for j in (0, 1) if x and y}


def home_rows(columns: int, rows: int, deep: int) -> dict[str, str]:
    """On a short board each has as many rows as fit."""
    near = range(min(deep, rows // 2))
    homes = {1 + i: "black" for i in near} | {rows - i: "white" for i in near}
    return {f"{column},{row}": colour for row, colour in homes.items() for column in range(1, columns + 1)}


def chequered(columns: int, rows: int) -> dict[str, str]:
    spaces = [(column, row) for column in range(1, columns + 1) for row in range(1, rows + 1)]
    return {f"{column},{row}": "white" if (column + row) % 2 else "black" for column, row in spaces}


def reversi(columns: int, rows: int) -> dict[str, Any]:
    placed = four_in_the_middle(columns, rows)
    return {"sides": [columns, rows], "placed": placed, "capture": "flip", "must_capture": True, "goal": "most"}


def hex_game(columns: int, rows: int) -> dict[str, Any]:
    return {"board": "hexes", "sides": [columns, rows], "goal": "connect"}


def breakthrough(columns: int, rows: int) -> dict[str, Any]:
    return {
        "sides": [columns, rows],
        "placed": home_rows(columns, rows, 2),
        "action": "step",
        "steps": ["forward", "forward-diagonal"],
        "capture": "cover",
        "capture_steps": ["forward-diagonal"],
        "goal": "reach",
    }


def clobber(columns: int, rows: int) -> dict[str, Any]:
    return {
        "sides": [columns, rows],
        "placed": chequered(columns, rows),
        "action": "step",
        "capture": "cover",
        "capture_steps": ["orthogonal"],
        "goal": "last-move",
    }


STOCK: dict[str, dict[str, Any]] = {
    "Reversi": reversi(8, 8),
    "Hex7": hex_game(7, 7),
    "Hex11": hex_game(11, 11),
    "Breakthrough": breakthrough(8, 8),
    "Clobber": clobber(6, 5),
}
