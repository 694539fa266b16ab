"""A line game's position, laid out for its template."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from games.geometry.spaces import Grid
from games.line.engine import BOARD, RESERVE
from games.line.layout import COLOUR_NAMES, LOCKED, MAX_SPACES, PASS, STEP
from games.line.notation import move_text
from games.line.rules import LineRules

HEAT_LEVELS = 5
LABEL_PIXELS = 22
PHONE_COLUMNS = 9  # more than these side by side are too small for a finger


@dataclass
class Cell:
    space: int
    name: str
    piece: str = ""  # a colour's name
    locked: bool = False
    last: bool = False
    in_line: bool = False
    pick: str = ""  # what a click on it selects
    selected: bool = False
    reachable: bool = False  # by the piece that has been picked up
    accepts: bool = False  # a click on it makes the selected move
    ghost: str = ""  # the colour that the selected move would bring
    score: float | None = None  # of the move to here; on a piece, of its best move
    heat: int = 0  # from 1, the worst score on the board, to HEAT_LEVELS


@dataclass
class Pile:
    """The reserve of one colour."""

    colour: str
    count: int
    pick: str = ""
    selected: bool = False


@dataclass
class Board:
    layers: list[list[tuple[int, list[Cell]]]]  # each layer's rows, from the top of the page, with their numbers
    columns: range
    stacks: bool
    reserve: list[Pile]

    @property
    def width(self) -> int:
        """The width of one layer, in pixels, where the screen has room."""
        room = 520 if len(self.layers) == 1 else 250
        return LABEL_PIXELS + len(self.columns) * min(max(room // max(len(self.columns), len(self.layers[0])), 40), 128)

    @property
    def dense(self) -> bool:
        return len(self.columns) * min(len(self.layers), 2) > PHONE_COLUMNS


def sketch(grid: Grid, start: Mapping[int, str]) -> Board:
    """A board that need not be playable, with a colour or "locked" on some spaces. A click picks a space's number."""
    cells = [Cell(space, grid.name(space), pick=str(space)) for space in range(grid.spaces)]
    for space, content in start.items():
        cells[space].locked = content == "locked"
        cells[space].piece = "" if content == "locked" else content
    return Board(_layers(grid, cells), range(1, grid.sides[0] + 1), grid.stacks, [])


def blank(grid: Grid) -> Board:
    """An empty board, drawn without running the engine. A click picks the move that places a piece there."""
    cells = [Cell(space, grid.name(space), pick=grid.drop_name(space)) for space in range(grid.spaces)]
    return Board(_layers(grid, cells), range(1, grid.sides[0] + 1), grid.stacks, [])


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
        _add_step_clicks(rules, cells, moves, pick)
    elif moves:
        _offer_placements(rules, cells, reserve, moves, pick)
    _heat(cells, [score for score in moves.values() if score is not None])
    return Board(_layers(grid, cells), range(1, grid.sides[0] + 1), grid.stacks, reserve)


def _offer(rules: LineRules, cell: Cell, move: int, score: float | None, colour: str, pick: str) -> None:
    cell.pick, cell.score = move_text(rules, move), score
    if cell.pick == pick:
        cell.selected, cell.accepts, cell.ghost = True, True, colour


def _offer_placements(
    rules: LineRules, cells: list[Cell], reserve: list[Pile], moves: Mapping[int, float | None], pick: str
) -> None:
    colours = sorted({move // MAX_SPACES for move in moves})
    where, _, wanted = pick.partition("=")
    colour = next((colour for colour in colours if COLOUR_NAMES[colour] == wanted), colours[0])
    if rules.colours == "chosen":
        for other in colours:
            reserve[other].pick, reserve[other].selected = f"{where}={COLOUR_NAMES[other]}", other == colour
    for move, score in moves.items():
        if move // MAX_SPACES == colour:
            cell = cells[move % MAX_SPACES]
            _offer(rules, cell, move, score, COLOUR_NAMES[colour], pick)
            for above in cells[cell.space :: rules.grid.floor] if rules.grid.stacks else ():
                above.pick = "" if above.locked else cell.pick  # a click anywhere over a stack drops the piece
                above.accepts = cell.accepts


def _add_step_clicks(rules: LineRules, cells: list[Cell], moves: Mapping[int, float | None], pick: str) -> None:
    """Make the steps clickable: the first click takes a piece, and the second says where it goes."""
    for move, score in moves.items():
        source = cells[move // MAX_SPACES - STEP]
        source.pick = f"{source.name}>"
        if score is not None:
            source.score = score if source.score is None else max(score, source.score)
        if pick.startswith(source.pick):
            source.selected = cells[move % MAX_SPACES].reachable = True
            _offer(rules, cells[move % MAX_SPACES], move, score, source.piece, pick)


def _heat(cells: list[Cell], scores: list[float]) -> None:
    low, high = min(scores, default=0), max(scores, default=0)
    for cell in cells:
        if cell.score is not None and high - low > 1e-9:
            cell.heat = 1 + round((cell.score - low) / (high - low) * (HEAT_LEVELS - 1))


def _layers(grid: Grid, cells: list[Cell]) -> list[list[tuple[int, list[Cell]]]]:
    width, depth, height = grid.sides
    rows = [cells[start : start + width] for start in range(0, len(cells), width)]
    if grid.stacks:  # seen from the front, a row of stacks at a time
        return [[(z + 1, rows[z * depth + y]) for z in reversed(range(height))] for y in range(depth)]
    return [[(y + 1, rows[z * depth + y]) for y in range(depth)] for z in range(height)]
