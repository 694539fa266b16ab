"""Random play to the end of a line game. With bitboards or without, a seed gives the same moves."""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from common.compiled import inlined, unsigned
from common.compiled.randomness import below
from games.kernel import MOVER, OUTCOMES, OVER, move_by_move
from games.line import engine
from games.line.engine import BOARD, FREE, LEFT, RESERVE
from games.line.layout import ASSIGNED, CHOSEN, COLOUR_NAMES, EMPTY, FIXED, LONGEST_WINS, MAX_SPACES, STEP
from games.line.rollouts import bitboards
from games.line.rollouts.bitboards import Pieces, in_line, of_colour, toggled
from games.line.tables import ABOVE, STACK, Tables

_move_by_move = move_by_move(engine.legal_moves, engine.apply)


def play_out(tables: Tables, state: np.ndarray, moves: np.ndarray, generator: np.ndarray) -> int:
    pieces = bitboards.pieces_on(tables, state[BOARD:]) if tables.step_masks else Pieces(0, 0, 0)
    made = 0
    if state[MOVER] != OVER and tables.colours != CHOSEN:
        pieces, made = _place_freely(tables, state, moves, generator, pieces)
    if tables.step_masks:
        return made + _finish_on_bitboards(tables, state, moves, generator, pieces)
    return made + _move_by_move(tables, state, moves, generator)


@inlined
def fill(tables: Tables, state: np.ndarray, colour: int, free: np.ndarray, place: int, count: int) -> int:
    """Put a piece on one of the `count` spaces in `free`, which can take one. Returns how many can now."""
    space, last = free[unsigned(place)], free[unsigned(count - 1)]
    state[unsigned(BOARD + space)] = colour
    state[unsigned(RESERVE + colour)] -= 1
    state[FREE] -= 1
    if tables.floor == tables.spaces:  # the next draw then need not wait for this one
        free[unsigned(place)] = last
        return count - 1
    above = tables.masks[unsigned(space), ABOVE]
    free[unsigned(place)] = above ^ ((above ^ last) & (above >> 63))  # `last` if there is none above, with no branch
    return count + (above >> 63)


@inlined
def _place_freely(
    tables: Tables, state: np.ndarray, free: np.ndarray, generator: np.ndarray, pieces: Pieces
) -> tuple[Pieces, int]:
    """Place pieces for as long as only a line could end the placing. Also returns how many."""
    board = state[BOARD:]
    seat = state[MOVER]
    left = state[LEFT]
    made = 0
    count = engine.placements(tables, board, 0, free, 0)
    while state[FREE] > 1:
        colour = seat if tables.colours == ASSIGNED else 0
        if state[unsigned(RESERVE + colour)] <= 1:
            break
        place = below(generator, count)
        space = free[unsigned(place)]
        made += 1
        count = fill(tables, state, colour, free, place, count)
        if tables.step_masks:
            pieces = toggled(pieces, 1 << space, colour)
            ended = in_line(tables, of_colour(pieces, colour), space)
        else:
            ended = tables.line > 0 and engine.row_through(tables, board, space) >= tables.line
        if ended:
            engine.end_with_line(tables, state, seat)
            return pieces, made
        seat, left = engine.next_turn(tables, seat, left - 1)
    state[MOVER] = seat
    state[LEFT] = left
    return pieces, made


@inlined
def _colours_left(tables: Tables, state: np.ndarray) -> tuple[int, int]:
    """A bit for each colour that is in reserve, and how many those are."""
    colours = count = 0
    for colour in range(len(COLOUR_NAMES)):  # one that is not in play has no reserve
        is_left = int(state[RESERVE + colour] > 0)
        colours |= is_left << colour
        count += is_left
    return colours, count


@inlined
def _drawn_choice(colours: int, colour_count: int, open_count: int, generator: np.ndarray) -> tuple[int, int]:
    """One of these colours, and a place among the open stacks."""
    drawn, count = np.uint32(below(generator, colour_count * open_count)), np.uint32(open_count)
    return bitboards.nth_bit_of_byte(colours, drawn // count), int(np.int64(drawn % count))


@inlined
def _finish_on_bitboards(
    tables: Tables, state: np.ndarray, moves: np.ndarray, generator: np.ndarray, pieces: Pieces
) -> int:
    """The full rules. Each move is drawn as it would be from the engine's list of legal moves."""
    board = state[BOARD:]
    moving = tables.movement != FIXED
    made = stacks = open_count = colours = colour_count = 0  # these are counted when a placement first needs them
    key = engine.board_key(tables, board) if moving else 0
    while state[MOVER] != OVER:
        seat = state[MOVER]
        made += 1
        if engine.in_reserve(tables, state, seat):
            if open_count == 0:
                stacks, open_count = bitboards.open_stacks(tables, board, pieces.taken)
                colours, colour_count = _colours_left(tables, state)
            if tables.colours == ASSIGNED:
                colour = seat
                place = below(generator, open_count)
            else:
                colour, place = _drawn_choice(colours, colour_count, open_count, generator)
            stack = bitboards.nth_bit(stacks, place)
            space = stack
            full = 1
            if tables.floor != tables.spaces:
                room = tables.masks[unsigned(stack), STACK] & ~pieces.taken
                space = trailing_zeros(room)
                full = int(room == (1 << space))
            stacks = stacks ^ (full << stack)
            open_count = open_count - full
            pieces = toggled(pieces, 1 << space, colour)
            board[unsigned(space)] = colour
            state[unsigned(RESERVE + colour)] -= 1
            state[FREE] -= 1
            stalled = False
            if state[FREE] == 0 or state[unsigned(RESERVE + colour)] == 0:
                stalled = not engine.anyone_can_move(tables, state)
                colours, colour_count = _colours_left(tables, state)
        else:
            movable = of_colour(pieces, seat) if tables.colours == ASSIGNED else pieces.taken
            count = bitboards.steps(tables, pieces.taken, movable, moves) if moving else 0
            move = moves[unsigned(below(generator, max(count, 1)))]
            if count == 0:
                colour = 0
                space = -1
                state[LEFT] = 1
                stalled = not engine.anyone_can_move(tables, state)
            else:  # a step can always be taken back, so somebody can still move after it
                source = move // MAX_SPACES - STEP
                space = move % MAX_SPACES
                colour = board[unsigned(source)]
                stalled = engine.stalls(tables, state, move, key)
                board[unsigned(source)] = EMPTY
                board[unsigned(space)] = colour
                open_count = 0
                pieces = toggled(pieces, (1 << source) | (1 << space), colour)
                key ^= tables.keys[unsigned(source), unsigned(colour), 0]
        if moving and space >= 0:
            key ^= tables.keys[unsigned(space), unsigned(colour), 0]
        if space >= 0 and in_line(tables, of_colour(pieces, colour), space):
            engine.end_with_line(tables, state, seat)
        elif stalled:
            for each in range(tables.players if tables.stalemate >= LONGEST_WINS else 0):
                state[OUTCOMES + each] = bitboards.longest_row(tables, of_colour(pieces, each))
            engine.end_in_stalemate(tables, state)
        else:
            state[MOVER], state[LEFT] = engine.next_turn(tables, seat, state[LEFT] - 1)
    return made
