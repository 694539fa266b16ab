"""Taking a win and blocking a loss in a line game.

In a race to a line, a threat is a window that one colour could fill in a turn. The scratch memory then holds each
window's fill, which has a byte for the count of each colour and one for locks; then the number of threats; and then
each as `window * MAX_PLAYERS + colour`. In other games each move is tried.
"""

import numpy as np

from common.compiled import inlined, kernel, unsigned
from common.compiled.randomness import below
from games.kernel import MOVER, NO_MOVE, OVER
from games.line import engine
from games.line.engine import BOARD, FREE, LEFT, RESERVE
from games.line.layout import EMPTY, MAX_SPACES, PASS, STEP
from games.line.rollouts.at_random import fill
from games.line.tables import ABOVE, Tables
from games.outcomes import MAX_PLAYERS
from games.search import AlertMemory

_NONE = -1


def scratch_size(tables: Tables) -> int:
    return 2 * len(tables.windows) + 1


@kernel
def winning_move(tables: Tables, state: np.ndarray, memory: AlertMemory) -> int:
    """One that makes a line. A win by stalemate is overlooked."""
    board = state[BOARD:]
    for i in range(engine.legal_moves(tables, state, memory.replies) if tables.line and tables.line_wins else 0):
        move = memory.replies[i]
        if move != PASS:
            source, space = move // MAX_SPACES, move % MAX_SPACES
            lifted, colour = (space, source) if source < STEP else (source - STEP, board[source - STEP])
            board[lifted] = EMPTY
            board[space] = colour
            length = engine.row_through(tables, board, space)
            board[lifted] = colour
            board[space] = EMPTY
            if length >= tables.line:
                return move
    return NO_MOVE


@inlined
def _count_in(tables: Tables, scratch: np.ndarray, space: int, colour: int) -> None:
    """Add a piece to the fills, and list the threats that it makes."""
    piece = 1 << (8 * colour)
    listed = len(tables.windows)
    nearly = (tables.line - tables.pieces_a_turn) * piece
    for crossing in range(tables.crossing_start[unsigned(space)], tables.crossing_start[unsigned(space + 1)]):
        window = tables.crossings[unsigned(crossing), 0]
        scratch[unsigned(window)] += piece
        if scratch[unsigned(window)] == nearly and colour < MAX_PLAYERS:
            scratch[listed] += 1
            scratch[listed + scratch[listed]] = window * MAX_PLAYERS + colour


@inlined
def _survey(tables: Tables, board: np.ndarray, scratch: np.ndarray) -> None:
    for i in range(len(tables.windows) + 1):
        scratch[unsigned(i)] = 0
    for space in range(tables.spaces):
        if board[unsigned(space)] != EMPTY:
            _count_in(tables, scratch, space, board[space] if board[space] >= 0 else MAX_PLAYERS)


@inlined
def _gaps(tables: Tables, counts: int, colour: int) -> int:
    """How many pieces of a colour a window lacks; a whole line if anything else is in it."""
    return tables.line if counts & ~(0xFF << (8 * colour)) else tables.line - (counts >> (8 * colour))


@inlined
def _first_gap(tables: Tables, board: np.ndarray, window: int) -> int:
    gap = MAX_SPACES
    for space in tables.windows[unsigned(window)]:
        gap = min(gap, space if board[unsigned(space)] == EMPTY else MAX_SPACES)
    return gap


@inlined
def _urgent(tables: Tables, state: np.ndarray, scratch: np.ndarray, seat: int, left: int) -> tuple[int, int, int]:
    """A window that the mover can fill now, or else one that the next seat could, or else _NONE; and whose it is.

    Also a rough filter of the spaces that would win for the next seat but are out of reach: a bit for each, modulo 64.
    """
    board = state[BOARD:]
    listed = len(tables.windows)
    following = engine.next_seat(tables, seat)
    to_block = _NONE
    waiting = 0
    for at in range(listed + scratch[listed], listed, -1):
        window, colour = scratch[at] // MAX_PLAYERS, scratch[at] % MAX_PLAYERS
        gaps = _gaps(tables, scratch[unsigned(window)], colour)
        if gaps > tables.pieces_a_turn:  # it has been blocked
            scratch[at] = scratch[listed + scratch[listed]]
            scratch[listed] -= 1
        elif gaps <= state[RESERVE + colour] and (colour == following or (colour == seat and gaps <= left)):
            gap = _first_gap(tables, board, window)
            if not engine.playable(tables.floor, board, gap):
                waiting |= int(colour == following) << (gap & 63)
            elif colour == seat:
                return window, seat, 0
            else:
                to_block = window
    return to_block, following, waiting


@inlined
def _best_gap(tables: Tables, board: np.ndarray, scratch: np.ndarray, window: int, colour: int) -> int:
    """Of a threat's gaps, the one that is part of the most threats."""
    best = 0
    most = 0
    for space in tables.windows[window]:
        if board[space] == EMPTY:
            threats = 0
            for crossing in range(tables.crossing_start[space], tables.crossing_start[space + 1]):
                threats += _gaps(tables, scratch[tables.crossings[crossing, 0]], colour) <= tables.pieces_a_turn
            if threats > most:
                best = space
                most = threats
    return best


@inlined
def _uncovers(tables: Tables, scratch: np.ndarray, space: int, colour: int, waiting: int) -> bool:
    """Whether a piece on this space would let a colour win on the one above."""
    above = tables.masks[unsigned(space), ABOVE]
    if above >= 0 and (waiting >> (above & 63)) & 1:
        for crossing in range(tables.crossing_start[above], tables.crossing_start[above + 1]):
            window = tables.crossings[crossing, 0]
            if _gaps(tables, scratch[window], colour) == 1:
                return True
    return False


def alert_moves(tables: Tables, state: np.ndarray, moves: np.ndarray, memory: AlertMemory) -> int:
    """With two pieces in a turn, a threat may be blocked by either, so it is enough to try the first."""
    seat = state[MOVER]
    board = state[BOARD:]
    scratch = memory.scratch
    kept = 0
    if not tables.races_to_a_line or state[RESERVE + seat] == 0:
        return 0
    _survey(tables, board, scratch)
    window, colour, waiting = _urgent(tables, state, scratch, seat, state[LEFT])
    if window != _NONE:
        for space in tables.windows[window]:
            moves[kept] = seat * MAX_SPACES + space
            kept += board[space] == EMPTY
        return 1 if colour == seat else kept
    count = engine.placements(tables, board, seat, moves, 0)
    for i in range(count if waiting else 0):
        if not _uncovers(tables, scratch, moves[i] % MAX_SPACES, colour, waiting):
            moves[kept] = moves[i]
            kept += 1
    return kept if kept else count


def play_alertly(
    tables: Tables, state: np.ndarray, moves: np.ndarray, memory: AlertMemory, generator: np.ndarray
) -> int:
    """`moves` holds the spaces that can take a piece. A move that may end the placing is left to the full rules."""
    board = state[BOARD:]
    scratch = memory.scratch
    made = 0
    if tables.races_to_a_line and state[MOVER] != OVER:
        _survey(tables, board, scratch)
        count = engine.placements(tables, board, 0, moves, 0)
        while state[FREE] > 1 and state[RESERVE + state[MOVER]] > 1:
            seat = state[MOVER]
            place = 0
            window, colour, waiting = _urgent(tables, state, scratch, seat, state[LEFT])
            if window == _NONE:
                place = below(generator, count)
                for _ in range(count if waiting else 0):
                    if not _uncovers(tables, scratch, moves[place], colour, waiting):
                        break
                    place = place + 1 if place + 1 < count else 0
            else:
                gap = _best_gap(tables, board, scratch, window, colour)
                while moves[unsigned(place)] != gap:
                    place += 1
            space = moves[unsigned(place)]
            memory.played[made] = (seat * MAX_SPACES + space) * MAX_PLAYERS + seat
            made += 1
            count = fill(tables, state, seat, moves, place, count)
            if window != _NONE and colour == seat and engine.row_through(tables, board, space) >= tables.line:
                engine.end_with_line(tables, state, seat)
                break
            _count_in(tables, scratch, space, seat)
            state[MOVER], state[LEFT] = engine.next_turn(tables, seat, state[LEFT] - 1)
        memory.looks[0] -= made
    return made
