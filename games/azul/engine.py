"""The rules of Azul for two, as kernels.

The bag is a heap, with no order: a tile is chosen only when it is dealt, so nothing can know what comes next.
"""

import itertools
from typing import NamedTuple

import numpy as np

from common.compiled import Wholes, inlined, kernel
from common.compiled.randomness import below
from games.azul import wall
from games.azul.layout import (
    CENTRE,
    DEAL,
    FACTORIES,
    FACTORY_SIZE,
    FLOOR_LINE,
    FLOOR_SIZE,
    HEAP_BITS,
    MAX_ROUNDS,
    SIDE,
    TILES_OF_A_COLOUR,
)
from games.kernel import CHANCE, HEADER, MOVER, NO_MOVE, OUTCOMES, OVER
from games.outcomes import DRAW
from games.search import TRY_EACH, AlertMemory

# The state. A turn changes only the first TURN_SIZE numbers, so a search copies no more than those.
SOURCES = HEADER  # a heap for each factory, then the centre's
MARKER = SOURCES + FACTORIES + 1  # the seat that took it this round, or NOBODY
LID = MARKER + 1
LINES = LID + 1  # from here to SCORE, and the three LAST fields, there is one for each seat
FLOOR = LINES + 2  # how many of its spaces are taken, by tiles or the marker
DROPPED = FLOOR + 2  # the heap on the floor
TURN_SIZE = WALL = DROPPED + 2
SCORE = WALL + 2
BAG = SCORE + 2
ROUND = BAG + 1  # from 1
STARTER = ROUND + 1
DEALT = STARTER + 1  # factories, this round
LAST_WALL = DEALT + 1  # these three are as they stood before the last scoring, which the board explains
LAST_FLOOR = LAST_WALL + 2
LAST_SCORE = LAST_FLOOR + 2
STATE_SIZE = LAST_SCORE + 2

NOBODY = -1


class Tables(NamedTuple):
    deals: Wholes  # every heap that a factory can hold


def build_tables() -> Tables:
    sizes = range(1, FACTORY_SIZE + 1)
    hands = (hand for size in sizes for hand in itertools.combinations_with_replacement(range(SIDE), size))
    return Tables(np.array([sum(heap_of(colour, 1) for colour in hand) for hand in hands], np.int64))


def first_state(starter: int = 0) -> np.ndarray:
    state = np.zeros(STATE_SIZE, np.int64)
    state[[MOVER, MARKER, ROUND, STARTER]] = CHANCE, NOBODY, 1, starter
    state[BAG] = sum(heap_of(colour, TILES_OF_A_COLOUR) for colour in range(SIDE))
    return state


@inlined
def heap_of(colour: int, tiles: int) -> int:
    return tiles << (HEAP_BITS * colour)


@inlined
def held(heap: int, colour: int) -> int:
    return (heap >> (HEAP_BITS * colour)) & ((1 << HEAP_BITS) - 1)


@inlined
def size(heap: int) -> int:
    tiles = 0
    for colour in range(SIDE):
        tiles += held(heap, colour)
    return tiles


@inlined
def move_of(source: int, colour: int, line: int) -> int:
    return (source << 6) | (colour << 3) | line


@inlined
def parts(move: int) -> tuple[int, int, int]:
    """A move's source, colour and line."""
    return move >> 6, (move >> 3) & 7, move & 7


@inlined
def on_table(state: np.ndarray) -> int:
    """The heap of all the tiles that are still to be taken."""
    heap = 0
    for source in range(CENTRE + 1):
        heap += state[SOURCES + source]
    return heap


@inlined
def _mixed(bits: int) -> int:
    bits *= 0x2545F4914F6CDD1D
    return (bits ^ (bits >> 29)) * 0x1B03738712FAD5C9


@inlined
def position_key(state: np.ndarray) -> int:
    """A hash of all that a round's turns change. It is the same for any order of the factories."""
    key = 0
    for factory in range(FACTORIES):
        key += _mixed(state[SOURCES + factory]) >> 3  # LLVM takes it that a sum does not overflow
    small = ((state[FLOOR] * 8 + state[FLOOR + 1]) * 4 + state[MARKER] + 1) * 2 + state[MOVER]
    key = _mixed(key ^ (state[SOURCES + CENTRE] << 10) ^ small)
    return _mixed(_mixed(key ^ state[LINES]) ^ state[LINES + 1])


@inlined
def shares(state: np.ndarray, move: int) -> tuple[int, int]:
    """How many tiles a move takes, and how many of them its pattern line holds."""
    source, colour, line = parts(move)
    tiles = held(state[SOURCES + source], colour)
    return tiles, 0 if line == FLOOR_LINE else min(tiles, line + 1 - wall.line_tiles(state[LINES + state[MOVER]], line))


@kernel
def turns(state: np.ndarray, moves: np.ndarray) -> int:
    """Write the legal moves of the player to move, by source, colour and line, and return how many."""
    own_wall = state[WALL + state[MOVER]]
    lines = state[LINES + state[MOVER]]
    count = 0
    targets = 0  # a byte for each colour, with a bit for each line that takes it
    for colour in range(SIDE):
        for row in range(SIDE):
            targets |= int(wall.space(own_wall, lines, row, colour) > 0) << (8 * colour + row)
    for source in range(CENTRE + 1):
        for colour in range(SIDE):
            if held(state[SOURCES + source], colour):
                for row in range(SIDE):
                    moves[count] = move_of(source, colour, row)
                    count += (targets >> (8 * colour + row)) & 1
                moves[count] = move_of(source, colour, FLOOR_LINE)
                count += 1
    return count


@inlined
def take(state: np.ndarray, move: int) -> None:
    """Make a turn and hand over to the other player. The round is not scored, even if this empties the table."""
    seat = state[MOVER]
    source, colour, line = parts(move)
    tiles, kept = shares(state, move)
    rest = state[SOURCES + source] - heap_of(colour, tiles)
    state[SOURCES + source] = 0
    state[SOURCES + CENTRE] += rest
    floor = state[FLOOR + seat]
    if source == CENTRE and state[MARKER] == NOBODY:
        state[MARKER] = seat
        floor = min(floor + 1, FLOOR_SIZE)
    if kept:
        lines = state[LINES + seat]
        state[LINES + seat] = wall.with_line(lines, line, colour, wall.line_tiles(lines, line) + kept)
    dropped = min(tiles - kept, FLOOR_SIZE - floor)
    state[FLOOR + seat] = floor + dropped
    state[DROPPED + seat] += heap_of(colour, dropped)
    state[LID] += heap_of(colour, tiles - kept - dropped)
    state[MOVER] = 1 - seat


@kernel
def end_round(state: np.ndarray) -> None:
    """Tile the walls and score. Then either chance is next, or the game is over and has its bonuses."""
    for seat in range(2):
        lines = state[LINES + seat]
        state[LAST_WALL + seat], state[LAST_FLOOR + seat] = state[WALL + seat], state[FLOOR + seat]
        state[LAST_SCORE + seat] = state[SCORE + seat]
        for row in range(SIDE):
            if wall.line_tiles(lines, row) > row:
                state[LID] += heap_of(wall.line_colour(lines, row), row)
        state[WALL + seat], state[LINES + seat], gain = wall.tiled(state[WALL + seat], lines)
        state[SCORE + seat] = wall.scored(state[SCORE + seat], gain, state[FLOOR + seat])
        state[LID] += state[DROPPED + seat]
        state[FLOOR + seat] = state[DROPPED + seat] = 0
    if state[MARKER] != NOBODY:
        state[STARTER] = state[MARKER]
        state[MARKER] = NOBODY
    first, second = wall.completed(state[WALL]), wall.completed(state[WALL + 1])
    if first[0] or second[0] or state[ROUND] == MAX_ROUNDS or not state[BAG] + state[LID]:
        state[SCORE] += wall.bonus(first[0], first[1], first[2])
        state[SCORE + 1] += wall.bonus(second[0], second[1], second[2])
        lead = wall.lead(state[SCORE] - state[SCORE + 1], first[0], second[0])
        state[MOVER] = OVER
        state[OUTCOMES] = DRAW + lead
        state[OUTCOMES + 1] = DRAW - lead
    else:
        state[MOVER] = CHANCE
        state[DEALT] = 0
        state[ROUND] += 1


@inlined
def next_deal(state: np.ndarray) -> tuple[int, int, int]:
    """The tiles that the next factory is sure to get, the heap that the rest come from, and how many those are."""
    in_bag = size(state[BAG])
    if in_bag >= FACTORY_SIZE:
        return 0, state[BAG], FACTORY_SIZE
    return state[BAG], state[LID], min(FACTORY_SIZE - in_bag, size(state[LID]))


@kernel
def draw_deal(state: np.ndarray, generator: np.ndarray) -> int:
    heap, pool, wanted = next_deal(state)
    for _ in range(wanted):
        place = below(generator, size(pool))
        colour = 0
        while place >= held(pool, colour):
            place -= held(pool, colour)
            colour += 1
        heap += heap_of(colour, 1)
        pool -= heap_of(colour, 1)
    return DEAL | heap


@kernel
def make(state: np.ndarray, move: int) -> None:
    """Make a turn or a deal, with all that follows from it."""
    if move < DEAL:
        take(state, move)
        if not on_table(state):
            end_round(state)
        return
    if size(state[BAG]) < FACTORY_SIZE:
        state[BAG] = state[BAG] + state[LID]
        state[LID] = 0
    state[SOURCES + state[DEALT]] = move - DEAL
    state[BAG] -= move - DEAL
    state[DEALT] += 1
    if state[DEALT] == FACTORIES or not state[BAG] + state[LID]:
        state[MOVER] = state[STARTER]


@inlined
def legal_moves(tables: Tables, state: np.ndarray, moves: np.ndarray) -> int:
    if state[MOVER] != CHANCE:
        return turns(state, moves)
    sure, pool, wanted = next_deal(state)
    count = 0
    for heap in tables.deals:
        possible = size(heap) == size(sure) + wanted
        for colour in range(SIDE):
            possible &= 0 <= held(heap, colour) - held(sure, colour) <= held(pool, colour)
        moves[count] = DEAL | heap
        count += possible
    return count


@inlined
def apply(tables: Tables, state: np.ndarray, move: int) -> None:
    make(state, move)


@inlined
def chance(tables: Tables, state: np.ndarray, generator: np.ndarray) -> int:
    return draw_deal(state, generator)


def winning_move(tables: Tables, state: np.ndarray, memory: AlertMemory) -> int:
    """Only the last turn of a round can end the game, and it takes tiles of one colour."""
    heap = on_table(state)
    colours = 0
    for colour in range(SIDE):
        colours += held(heap, colour) > 0
    return TRY_EACH if colours == 1 else NO_MOVE


def event_chance(tables: Tables, state: np.ndarray, event: int) -> float:
    """That of drawing its tiles in one order, times the number of orders."""
    sure, pool, _ = next_deal(state)
    chance = 1.0
    drawn = 0
    for colour in range(SIDE):
        for same in range(held(event - DEAL - sure, colour)):
            chance *= (held(pool, colour) - same) / (size(pool) - drawn) * (drawn + 1) / (same + 1)
            drawn += 1
    return chance
