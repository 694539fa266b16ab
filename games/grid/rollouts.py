"""Random play to the end of a grid game, without listing the legal moves for each move."""

import numpy as np

from common.compiled import inlined, kernel
from common.compiled.randomness import below
from games.geometry.moves import PASS, SWAP
from games.grid.bits import Pointer, add, at, clear, has, lowest, rest, room, size
from games.grid.engine import (
    MAY_SWAP,
    OPENING,
    SETS,
    colour_to_move,
    destinations,
    finish,
    held,
    list_moves,
    meet,
    move_to,
    play,
    spread,
)
from games.grid.layout import CONNECT, NO_CAPTURE, WORDS
from games.grid.tables import Record, Tables, edge, every_word
from games.kernel import MOVER, OVER
from games.outcomes import DRAW, MAX_PLAYERS, WIN
from games.search import AlertMemory

_TWO_SETS = 2 * WORDS


@kernel
def _nth_move(rules: Record, colour: int, sets: Pointer, place: int) -> int:
    word = 0
    way = 0
    found = sets[0]
    while place >= size(found):
        place -= size(found)
        word, way = (word, way + 1) if way + 1 < rules.ways else (word + 1, 0)
        found = sets[word * rules.ways + way]
    while place:
        found = rest(found)
        place -= 1
    return move_to(rules, colour, way, 64 * word + lowest(found))


@inlined
def _only_places(rules: Record, state: Pointer) -> bool:
    return rules.goal == CONNECT and rules.capture == NO_CAPTURE and not rules.stepping and not state[OPENING]


@kernel
def _connect_by_placing(rules: Record, state: Pointer, free: Pointer, generator: np.ndarray) -> int:
    """Pieces stay, so the chains from each colour's first side only grow, and each piece joins them once.

    The moves that it makes are left at the end of those that were `free`, from the last backwards.
    """
    count = list_moves(rules, state, free)
    made = 0
    groups = room(_TWO_SETS)
    arounds = room(_TWO_SETS)
    for colour in range(2):
        clear(at(groups, colour * WORDS))
        for word in every_word(rules):
            arounds[colour * WORDS + word] = edge(rules, colour, 0)[word]
        spread(rules, held(rules, state, colour), at(groups, colour * WORDS), at(arounds, colour * WORDS))
    seat = state[MOVER]
    colour = colour_to_move(state)
    while count:
        place = below(generator, count)
        space = free[place]
        count -= 1
        made += 1
        free[place] = free[count]
        free[count] = space
        own = held(rules, state, colour)
        group = at(groups, colour * WORDS)
        around = at(arounds, colour * WORDS)
        add(own, space)
        if has(around, space):
            spread(rules, own, group, around)
            if meet(rules, group, edge(rules, colour, 1)):
                finish(state, seat, WIN)
                return made
        seat = 1 - seat
        colour = 1 - colour
    finish(state, seat, DRAW)
    return made


@kernel
def _play_out(rules: Record, state: Pointer, moves: Pointer, generator: np.ndarray) -> int:
    if state[MOVER] == OVER:
        return 0
    sets = room(SETS)
    made = 0
    count = destinations(rules, state, colour_to_move(state), sets)
    while state[MOVER] != OVER:
        if _only_places(rules, state):
            return made + _connect_by_placing(rules, state, moves, generator)
        choices = max(count, 1)
        place = below(generator, choices + (state[OPENING] == MAY_SWAP))
        if place < count:
            move = _nth_move(rules, colour_to_move(state), sets, place)
        else:
            move = SWAP if place == choices else PASS
        count = play(rules, state, move, sets)
        made += 1
    return made


def play_out(tables: Tables, state: np.ndarray, moves: np.ndarray, generator: np.ndarray) -> int:
    return _play_out(tables.rules[0], at(state, 0), at(moves, 0), generator)


def play_alertly(
    tables: Tables, state: np.ndarray, moves: np.ndarray, memory: AlertMemory, generator: np.ndarray
) -> int:
    """Where pieces are only placed to connect, it plays at random: many quick rollouts are worth more there."""
    rules = tables.rules[0]
    cells = at(state, 0)
    seat = state[MOVER]
    if seat == OVER or not _only_places(rules, cells):
        return 0
    last = destinations(rules, cells, colour_to_move(cells), room(SETS)) - 1
    made = _connect_by_placing(rules, cells, at(moves, 0), generator)
    for i in range(made):
        memory.played[i] = moves[last - i] * MAX_PLAYERS + ((seat + i) & 1)
    memory.looks[0] -= made
    return made
