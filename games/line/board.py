"""A line game's position, laid out for its template."""

from collections.abc import Mapping

import numpy as np

from games.geometry.board import Board, Cell, Pile, heat, offer_steps
from games.line.engine import BOARD, RESERVE
from games.line.layout import COLOUR_NAMES, LOCKED, MAX_SPACES, PASS, STEP
from games.line.notation import move_text
from games.line.picture import look_of
from games.line.rules import LineRules


def in_lines(rules: LineRules, windows: np.ndarray, state: np.ndarray) -> list[int]:
    """The spaces that are part of a complete line."""
    if not rules.line:
        return []
    held = state[BOARD:][windows]
    return windows[(held[:, 0] >= 0) & (held == held[:, :1]).all(axis=1)].ravel().tolist()


def draw(
    rules: LineRules,
    windows: np.ndarray,
    state: np.ndarray,
    last_move: int | None,
    offered: Mapping[int, float | None],
    pick: str,
) -> Board:
    grid = rules.grid
    occupants = state[BOARD:][: grid.spaces]
    cells = [
        Cell(space, grid.name(space), COLOUR_NAMES[occupant] if occupant >= 0 else "", occupant == LOCKED)
        for space, occupant in enumerate(occupants.tolist())
    ]
    if last_move is not None and last_move != PASS:
        cells[last_move % MAX_SPACES].last = True
    for space in in_lines(rules, windows, state):
        cells[space].in_line = True
    reserve = [Pile(COLOUR_NAMES[colour], int(state[RESERVE + colour])) for colour in range(len(rules.reserve))]
    moves = {move: score for move, score in offered.items() if move != PASS}
    if moves and min(moves) >= STEP * MAX_SPACES:
        offer_steps(grid, cells, moves, pick)
    elif moves:
        _offer_placements(rules, cells, reserve, moves, pick)
    heat(cells, [*moves.values()])
    # A reserve that cannot run out before the board is full tells a player nothing.
    free = grid.spaces - len(rules.placed) - len(rules.locked)
    matters = rules.colours == "chosen" or rules.movement != "none" or min(rules.reserve) < free // len(rules.reserve)
    return Board(grid, cells, reserve if matters else (), look=look_of(rules))


def _offer_placements(
    rules: LineRules, cells: list[Cell], reserve: list[Pile], moves: Mapping[int, float | None], pick: str
) -> None:
    colours = sorted({move // MAX_SPACES for move in moves})
    where, _, wanted = pick.partition("=")
    colour = next((colour for colour in colours if COLOUR_NAMES[colour] == wanted), colours[0])
    if rules.colours == "chosen":
        for other in colours:
            reserve[other].pick = f"{where}={COLOUR_NAMES[other]}"
            reserve[other].selected = other == colour
    for move, score in moves.items():
        if move // MAX_SPACES == colour:
            cell = cells[move % MAX_SPACES]
            cell.offer(move_text(rules, move), score, COLOUR_NAMES[colour], pick)
            for above in cells[cell.space :: rules.grid.floor] if rules.grid.stacks else ():
                above.pick = "" if above.locked else cell.pick  # a click anywhere over a stack drops the piece
                above.accepts = cell.accepts
