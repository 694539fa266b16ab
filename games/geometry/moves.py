"""How a move on a board is numbered. Matches are stored in this form, and it is compiled into kernels.

A move is `source * MAX_SPACES + destination`. A source below STEP means a new piece; from STEP on it is the space that
a placed piece leaves.
"""

from games.geometry.spaces import Grid

MAX_SPACES = 512
STEP = 4
PASS = (STEP + MAX_SPACES) * MAX_SPACES
SWAP = PASS + 1


def ends(move: int) -> tuple[int | None, int | None]:
    """The space that a move leaves and the one that it fills, where it has them."""
    if move >= PASS:
        return None, None
    source, destination = divmod(move, MAX_SPACES)
    return source - STEP if source >= STEP else None, destination


def step(source: int, destination: int) -> int:
    return (STEP + source) * MAX_SPACES + destination


def text(grid: Grid, move: int) -> str:
    source, destination = ends(move)
    if destination is None:
        return "pass" if move == PASS else "swap"
    return grid.drop_name(destination) if source is None else f"{grid.name(source)}>{grid.name(destination)}"
