"""The rules of every line game, compiled.

After the common header, a state holds the four fields below, then the board, then a hash of each step so far
together with the position that it was made from. A step is the move of a placed piece.
"""

import numpy as np

from common.compiled import inlined, kernel, unsigned
from games.kernel import HEADER, MOVER, OUTCOMES, OVER
from games.line.layout import (
    ADJACENT,
    ALL_LOSE,
    ALL_WIN,
    ASSIGNED,
    COLOUR_NAMES,
    EMPTY,
    FIXED,
    LOCKED,
    LONGEST_WINS,
    MAX_SPACES,
    MAX_STEPS,
    PASS,
    STEP,
)
from games.line.rules import LineRules
from games.line.tables import Tables
from games.outcomes import DRAW, LOSE, WIN

LEFT = HEADER  # pieces left in this turn
FREE = LEFT + 1  # empty spaces
STEPS = FREE + 1
RESERVE = STEPS + 1  # one for each colour
BOARD = RESERVE + len(COLOUR_NAMES)


def first_state(rules: LineRules) -> np.ndarray:
    spaces = rules.grid.spaces
    state = np.zeros(BOARD + spaces + (0 if rules.movement == "none" else MAX_STEPS), np.int64)
    state[LEFT] = rules.pieces_a_turn
    state[FREE] = spaces - len(rules.locked) - len(rules.placed)
    state[RESERVE:][: len(rules.reserve)] = rules.reserve
    board = state[BOARD:][:spaces]
    board[:] = EMPTY
    board[list(rules.locked)] = LOCKED
    for space, colour in rules.placed:
        board[space] = colour
    return state


@kernel
def playable(floor: int, board: np.ndarray, space: int) -> bool:
    """Whether a piece can come to rest on a space."""
    below = space - floor
    while below >= 0 and board[below] == LOCKED:
        below -= floor
    return board[space] == EMPTY and (below < 0 or board[below] != EMPTY)


@kernel
def uncovered(tables: Tables, board: np.ndarray, space: int) -> bool:
    for above in range(space + tables.floor, tables.spaces, tables.floor):  # noqa: SIM110 (kernels have no all())
        if board[above] >= 0:
            return False
    return True


@inlined
def in_reserve(tables: Tables, state: np.ndarray, seat: int) -> int:
    if tables.colours == ASSIGNED:
        return state[RESERVE + seat]
    return state[RESERVE] + state[RESERVE + 1] + state[RESERVE + 2] + state[RESERVE + 3]


@inlined
def placements(tables: Tables, board: np.ndarray, colour: int, moves: np.ndarray, count: int) -> int:
    floor, spaces = tables.floor, tables.spaces
    if floor == spaces:
        for space in range(spaces):  # no branch: on a half-full board it would be mispredicted half of the time
            moves[count] = colour * MAX_SPACES + space
            count += board[space] == EMPTY
        return count
    for space in range(floor):
        while space < spaces and board[space] != EMPTY:
            space += floor
        moves[count] = colour * MAX_SPACES + space
        count += space < spaces
    return count


@kernel
def _steps(tables: Tables, board: np.ndarray, seat: int, moves: np.ndarray) -> int:
    """Write a seat's steps, and return how many. With no room for them, it stops at the first."""
    floor = tables.floor
    count = 0
    straight, leaps = tables.neighbours.shape[1], tables.leaps.shape[1]
    for source in range(tables.spaces):
        colour = board[source]
        if colour < 0 or (tables.colours == ASSIGNED and colour != seat) or not uncovered(tables, board, source):
            continue
        for way in range(straight + leaps):
            space = tables.neighbours[source, way] if way < straight else tables.leaps[source, way - straight]
            while space >= 0 and board[space] == EMPTY:
                if floor == tables.spaces or ((space - source) % floor and playable(floor, board, space)):
                    if len(moves) == 0:
                        return 1
                    moves[count] = (STEP + source) * MAX_SPACES + space
                    count += 1
                if way >= straight or tables.movement == ADJACENT:
                    break
                space = tables.neighbours[space, way]
    return count


@kernel
def legal_moves(tables: Tables, state: np.ndarray, moves: np.ndarray) -> int:
    seat = state[MOVER]
    board = state[BOARD:]
    count = 0
    if in_reserve(tables, state, seat):
        for colour in range(tables.colour_count):
            if state[RESERVE + colour] and (tables.colours != ASSIGNED or colour == seat):
                count = placements(tables, board, colour, moves, count)
    elif tables.movement != FIXED:
        count = _steps(tables, board, seat, moves)
    if count == 0:
        moves[0] = PASS
        return 1
    return count


@inlined
def row_through(tables: Tables, board: np.ndarray, space: int) -> int:
    """The length of the longest row that a piece is part of."""
    colour = board[unsigned(space)]
    longest = 1
    for direction in range(tables.line_directions):
        length = 1
        for way in range(2 * direction, 2 * direction + 2):
            other = tables.neighbours[unsigned(space), unsigned(way)]
            while other >= 0 and board[unsigned(other)] == colour:
                length += 1
                other = tables.neighbours[unsigned(other), unsigned(way)]
        longest = max(longest, length)
    return longest


@kernel
def longest_rows(tables: Tables, board: np.ndarray, by_colour: np.ndarray) -> None:
    for colour in range(tables.players):
        by_colour[colour] = 0
    for space in range(tables.spaces):
        if board[space] >= 0:
            by_colour[board[space]] = max(by_colour[board[space]], row_through(tables, board, space))


@inlined
def end_with_line(tables: Tables, state: np.ndarray, seat: int) -> None:
    for other in range(tables.players):
        state[OUTCOMES + other] = WIN if (other == seat) == tables.line_wins else LOSE
    state[MOVER] = OVER


@inlined
def end_in_stalemate(tables: Tables, state: np.ndarray) -> None:
    """Where rows count, the outcomes must hold each seat's longest. Each length then gives way to its outcome."""
    outcomes = state[OUTCOMES : OUTCOMES + tables.players]
    shortest = longest = 0
    if tables.stalemate >= LONGEST_WINS:
        shortest = MAX_SPACES
        for length in outcomes:
            shortest = min(shortest, length)
            longest = max(longest, length)
    for seat in range(tables.players):
        if shortest == longest:
            outcomes[seat] = WIN if tables.stalemate == ALL_WIN else LOSE if tables.stalemate == ALL_LOSE else DRAW
        elif tables.stalemate == LONGEST_WINS:
            outcomes[seat] = WIN if outcomes[seat] == longest else LOSE
        else:
            outcomes[seat] = LOSE if outcomes[seat] == shortest else WIN
    state[MOVER] = OVER


@inlined
def board_key(tables: Tables, board: np.ndarray) -> int:
    key = 0
    for space in range(tables.spaces):
        if board[space] >= 0:
            key ^= tables.keys[space, board[space], 0]
    return key


@inlined
def stalls(tables: Tables, state: np.ndarray, move: int, key: int) -> bool:
    """Note a step from the board with this key. True if it repeats one from that position, or is the last allowed."""
    key ^= (move << 4) | (state[MOVER] << 2) | state[LEFT]
    history = state[BOARD + tables.spaces :]
    repeated = False
    for earlier in range(state[STEPS]):
        repeated |= history[unsigned(earlier)] == key
    if repeated:
        return True
    history[state[STEPS]] = key
    state[STEPS] += 1
    return state[STEPS] == MAX_STEPS


@inlined
def anyone_can_move(tables: Tables, state: np.ndarray) -> bool:
    for seat in range(tables.players):
        if in_reserve(tables, state, seat):
            return state[FREE] > 0
    if tables.movement != FIXED:
        for seat in range(tables.players):
            if _steps(tables, state[BOARD:], seat, state[:0]):
                return True
    return False


@inlined
def next_seat(tables: Tables, seat: int) -> int:
    return seat + 1 if seat + 1 < tables.players else 0


@inlined
def next_turn(tables: Tables, seat: int, left: int) -> tuple[int, int]:
    """Who moves next and how many pieces they have, when this many are left in a seat's turn."""
    return (seat, left) if left else (next_seat(tables, seat), tables.pieces_a_turn)


@kernel
def apply(tables: Tables, state: np.ndarray, move: int) -> None:
    seat = state[MOVER]
    board = state[BOARD:]
    stalled = False
    if move == PASS:
        state[LEFT] = 1
    else:
        source, space = move // MAX_SPACES, move % MAX_SPACES
        if source < STEP:
            board[space] = source
            state[RESERVE + source] -= 1
            state[FREE] -= 1
        else:
            stalled = stalls(tables, state, move, board_key(tables, board))
            board[space] = board[source - STEP]
            board[source - STEP] = EMPTY
        if tables.line and row_through(tables, board, space) >= tables.line:
            end_with_line(tables, state, seat)
            return
    state[LEFT] -= 1
    if stalled or not anyone_can_move(tables, state):
        if tables.stalemate >= LONGEST_WINS:
            longest_rows(tables, board, state[OUTCOMES:])
        end_in_stalemate(tables, state)
    else:
        state[MOVER], state[LEFT] = next_turn(tables, seat, state[LEFT])
