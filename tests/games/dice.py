"""A family of one game, with all that line games lack: chance, and any number of moves in a row. It is three-player
Pig: roll to add to the turn's total, lose it on a 1, or hold to bank it."""

from typing import NamedTuple

import numpy as np

from common.randomness import below
from games import kernel
from games.interface import Game, Rules
from games.kernel import CHANCE, HEADER, MOVER, OUTCOMES, OVER
from games.outcomes import LOSE, WIN

ROLLER, TOTAL, BANKED = HEADER, HEADER + 1, HEADER + 2
TEXTS = ("roll", "1", "2", "3", "4", "5", "6", "hold")
ROLL, HOLD = 0, 7


class Tables(NamedTuple):
    goal: int


def legal_moves(tables, state, moves):
    if state[MOVER] == CHANCE:
        for face in range(6):
            moves[face] = face + 1
        return 6
    moves[0], moves[1] = HOLD, ROLL
    return 1 if state[BANKED + state[ROLLER]] + state[TOTAL] >= tables.goal else 2


def apply(tables, state, move):
    seat = state[ROLLER]
    if move == ROLL:
        state[MOVER] = CHANCE
    elif move == HOLD or move == 1:
        state[BANKED + seat] += state[TOTAL] + 1 if move == HOLD else 0  # a point for holding, so that it ends
        state[MOVER] = state[ROLLER] = (seat + 1) % 3
        state[TOTAL] = 0
    else:
        state[MOVER], state[TOTAL] = seat, state[TOTAL] + move
    if state[BANKED + seat] >= tables.goal:
        for other in range(3):
            state[OUTCOMES + other] = WIN if other == seat else LOSE
        state[MOVER] = OVER


def chance(tables, state, generator):
    return 1 + below(generator, 6)


def turn_features(tables, state, work, row):
    return 0


def move_features(tables, state, work, move, row):
    row.indices[0], row.values[0] = 2 * state[TOTAL] + (move == HOLD), 0.5
    return 1, False, row.indices[0]


kernel.implement(Tables, legal_moves, apply, chance, turn_features, move_features)


class PigRules(Rules):
    players, winners, draw_offers = 3, 1, False
    record = summary = words = compile = None


class Pig(Game):
    rules, tables, first_state = PigRules(), Tables(20), np.zeros(BANKED + 3, np.int64)
    max_legal, max_moves, feature_count, max_row = 6, 5_000, 60, 1
    seat_name = board = None

    def workspace(self):
        return np.zeros(1)

    def move_text(self, move):
        return TEXTS[move]

    def read_move(self, state, legal, text):
        return TEXTS.index(text)
