"""A grid game's position, laid out for its template."""

from collections.abc import Callable, Mapping

import numpy as np

from games.geometry import moves
from games.geometry.board import Board, Button, Cell, Pile, heat, offer_steps
from games.geometry.moves import PASS, SWAP
from games.grid.engine import OPENING, SWAPPED, colour_to_move, pieces_in
from games.grid.layout import BLACK, COLOUR_NAMES, WHITE
from games.grid.picture import look_of
from games.grid.rules import GridRules
from games.kernel import MOVER, OVER

_BUTTONS = {PASS: "Pass", SWAP: "Swap: take over black"}


def draw(
    rules: GridRules,
    state: np.ndarray,
    last_move: int | None,
    offered: Mapping[int, float | None],
    pick: str,
    after: Callable[[int], np.ndarray],
) -> Board:
    """`after` gives the state that a move leads to."""
    grid = rules.grid
    pieces = pieces_in(state)
    cells = [Cell(space, grid.name(space), locked=space not in rules.open_spaces) for space in range(grid.spaces)]
    for space, colour in pieces.items():
        cells[space].piece = COLOUR_NAMES[colour]
    if last_move is not None and last_move < PASS:
        cells[last_move % moves.MAX_SPACES].last = True
    for space in rules.won(pieces)[1] if state[MOVER] == OVER else ():
        cells[space].in_line = True
    on_board = {move: score for move, score in offered.items() if move < PASS}
    if rules.action == "step":
        offer_steps(grid, cells, on_board, pick)
    for move, score in on_board.items():
        if rules.action == "place":
            cells[move].offer(cells[move].name, score, COLOUR_NAMES[colour_to_move(state)], pick)
            cells[move].reachable = rules.must_capture
        if rules.capture != "none" and moves.text(grid, move) == pick:
            for space, colour in pieces_in(after(move)).items():
                cells[space].taken = pieces.get(space, colour) != colour
    heat(cells, [*offered.values()])
    board = Board(grid, cells, piles_are="On the board", note=_who_is_who(rules, state), look=look_of(rules))
    if rules.capture != "none":
        board.piles = [Pile(name, [*pieces.values()].count(colour)) for colour, name in enumerate(COLOUR_NAMES)]
    if SWAP in offered:  # a lone pass is no choice
        texts = {move: moves.text(grid, move) for move in _BUTTONS if move in offered}
        board.buttons = [Button(text, _BUTTONS[move], offered[move], text == pick) for move, text in texts.items()]
    return with_goals(rules, board)


def with_goals(rules: GridRules, board: Board) -> Board:
    """Mark the sides of the board that each colour plays for."""
    board.race = rules.goal == "reach"
    for side, edge in (rules.edges(BLACK) | rules.edges(WHITE)).items():
        for space in edge:
            board.cells[space].edges += side
    return board


def _who_is_who(rules: GridRules, state: np.ndarray) -> str:
    if state[SWAPPED]:
        return "Swapped: first plays white, and second black."
    if not rules.swap:
        return ""
    return f"First plays black{', unless second swaps' if state[OPENING] else ', and second white'}."
