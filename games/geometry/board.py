"""A board of pieces on spaces, laid out for its template."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from games.geometry import looks, moves
from games.geometry.looks import Look
from games.geometry.spaces import Grid

TEMPLATE = "games/board.html"
HEAT_LEVELS = 5
LABEL_PIXELS = 22
PHONE_COLUMNS = 9  # more squares than these side by side are too small for a finger; one more hex fits


@dataclass
class Cell:
    space: int
    name: str
    piece: str = ""  # a colour's name
    locked: bool = False
    edges: str = ""  # the sides of the board that it lies on and that are somebody's goal: n, s, w or e
    last: bool = False
    in_line: bool = False
    pick: str = ""  # what a click on it selects
    selected: bool = False
    reachable: bool = False  # by the piece that has been picked up; or by a new piece, where few spaces are
    taken: bool = False  # the selected move would capture its piece
    accepts: bool = False  # a click on it makes the selected move
    ghost: str = ""  # the colour that the selected move would bring
    placing: str = ""  # the colour that the move to here would bring, selected or not
    score: float | None = None  # of the move to here; on a piece, of its best move
    heat: int = 0  # from 1, the worst score on the board, to HEAT_LEVELS

    def offer(self, text: str, score: float | None, colour: str, pick: str) -> None:
        """Have a click select the move with this text, or make it if it is the pick."""
        self.pick = text
        self.score = score
        self.placing = colour
        if text == pick:
            self.selected = True
            self.accepts = True
            self.ghost = colour


@dataclass
class Pile:
    """The pieces of one colour that are counted under the board."""

    colour: str
    count: int
    pick: str = ""
    selected: bool = False


@dataclass
class Button:
    """A move that has no space."""

    pick: str
    words: str
    score: float | None
    selected: bool


@dataclass
class Board:
    grid: Grid
    cells: list[Cell]
    piles: Sequence[Pile] = ()
    piles_are: str = "In reserve"
    buttons: Sequence[Button] = ()
    note: str = ""
    race: bool = False  # whether the top edge is white's goal, rather than one of black's sides
    look: Look = looks.WOOD

    def reword(self, text: str) -> str:
        return self.look.reword(text)

    @property
    def columns(self) -> range:
        return range(1, self.grid.sides[0] + 1)

    @property
    def layers(self) -> list[list[tuple[int, list[Cell]]]]:
        """Each layer's rows, from the top of the page, with their numbers."""
        width, depth, height = self.grid.sides
        rows = [self.cells[start : start + width] for start in range(0, len(self.cells), width)]
        if self.grid.stacks:  # seen from the front, a row of stacks at a time
            return [[(z + 1, rows[z * depth + y]) for z in reversed(range(height))] for y in range(depth)]
        return [[(y + 1, rows[z * depth + y]) for y in range(depth)] for z in range(height)]

    @property
    def half_columns(self) -> int:
        """Hexes lie in a table whose columns are half a space wide, with room for labels and edges."""
        return 2 * self.grid.sides[0] + self.grid.sides[1] + 2

    @property
    def width(self) -> int:
        """The width of one layer, in pixels, where the screen has room."""
        if self.grid.hexes:
            return self.half_columns * min(max(620 // self.half_columns * 2, 40), 96) // 2
        layers = self.layers
        room = 580 if len(layers) == 1 else 250
        return LABEL_PIXELS + len(self.columns) * min(max(room // max(len(self.columns), len(layers[0])), 40), 128)

    @property
    def tall(self) -> bool:
        """Whether the screen's height is what limits its size."""
        layers = self.layers
        return not self.grid.hexes and len(layers) == 1 and len(layers[0]) >= len(self.columns) - 1

    @property
    def dense(self) -> bool:
        if self.grid.hexes:
            return self.half_columns - 3 > 2 * (PHONE_COLUMNS + 1)
        return len(self.columns) * min(len(self.layers), 2) > PHONE_COLUMNS


def sketch(grid: Grid, start: Mapping[int, str]) -> Board:
    """A board that need not be playable, with a colour or "locked" on some spaces. A click picks a space's number."""
    cells = [Cell(space, grid.name(space), pick=str(space)) for space in range(grid.spaces)]
    for space, content in start.items():
        cells[space].locked = content == "locked"
        cells[space].piece = "" if content == "locked" else content
    return Board(grid, cells)


def blank(grid: Grid, look: Look) -> Board:
    """An empty board, drawn without running the engine. A click picks the move that places a piece there."""
    cells = [Cell(space, grid.name(space), pick=grid.drop_name(space), placing="black") for space in range(grid.spaces)]
    return Board(grid, cells, look=look)


def offer_steps(grid: Grid, cells: list[Cell], steps: Mapping[int, float | None], pick: str) -> None:
    """Make the steps clickable: the first click takes a piece, and the second says where it goes."""
    for move, score in steps.items():
        source, destination = cells[move // moves.MAX_SPACES - moves.STEP], cells[move % moves.MAX_SPACES]
        source.pick = f"{source.name}>"
        if score is not None:
            source.score = score if source.score is None else max(score, source.score)
        if pick.startswith(source.pick):
            source.selected = destination.reachable = True
            destination.offer(moves.text(grid, move), score, source.piece, pick)


def heat(cells: list[Cell], scores: Sequence[float | None]) -> None:
    """Colour the cells that have a score, by where it lies among these."""
    known = [score for score in scores if score is not None]
    low = min(known, default=0)
    high = max(known, default=0)
    for cell in cells:
        if cell.score is not None and high - low > 1e-9:
            cell.heat = 1 + round((cell.score - low) / (high - low) * (HEAT_LEVELS - 1))
