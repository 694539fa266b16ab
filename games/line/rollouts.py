"""Random play to the end of a line game, without listing the legal moves again for each move."""

import numpy as np

from common.compiled import kernel, unsigned
from common.compiled.randomness import below
from games.kernel import MOVER, OVER, play_move_by_move
from games.line.engine import BOARD, FREE, LEFT, RESERVE, apply, placements, row_through
from games.line.layout import ASSIGNED, CHOSEN, EMPTY, MAX_SPACES
from games.line.tables import Tables


@kernel
def play_out(tables: Tables, state: np.ndarray, moves: np.ndarray, generator: np.ndarray) -> int:
    """`moves` holds the spaces that can take a piece. A move that may end the placing is left to the full rules."""
    board, made = state[BOARD:], 0
    if state[MOVER] != OVER and tables.colours != CHOSEN:
        count = placements(tables, board, np.int64(0), moves, np.int64(0))  # type: ignore[arg-type]
        seat, left, line = state[MOVER], state[LEFT], tables.line if tables.line else MAX_SPACES
        while state[FREE] > 1:
            colour = seat if tables.colours == ASSIGNED else 0
            if state[RESERVE + colour] <= 1:
                break
            place = unsigned(below(generator, count))
            space, made = moves[place], made + 1
            board[unsigned(space)] = colour
            if row_through(tables, board, space) >= line:
                board[space], state[MOVER], state[LEFT] = EMPTY, seat, left
                apply(tables, state, colour * MAX_SPACES + space)
                return made
            state[RESERVE + colour] -= 1
            state[FREE] -= 1
            while space < tables.spaces and board[unsigned(space)] != EMPTY:
                space += tables.floor
            count -= space >= tables.spaces
            moves[place] = space if space < tables.spaces else moves[unsigned(count)]
            left -= 1
            if left == 0:
                seat, left = seat + 1 if seat + 1 < tables.players else 0, tables.pieces_a_turn
        state[MOVER], state[LEFT] = seat, left
    return made + play_move_by_move(tables, state, moves, generator)
