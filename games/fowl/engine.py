"""The compiled rules of Fowl Play."""

from typing import NamedTuple

import numpy as np

from common.compiled import inlined
from common.compiled.randomness import below
from games import outcomes
from games.fowl.layout import CHICKEN, DRAW, HOLD, WOLF
from games.fowl.rules import FowlRules
from games.kernel import CHANCE, HEADER, MOVER, OUTCOMES, OVER

# After the header: whose turn it is, the turn total, the wolves and chickens drawn since the shuffle, all cards turned
# in the match, and each seat's score.
TURN, TOTAL, WOLVES, CHICKENS, CARDS, SCORES = range(HEADER, HEADER + 6)


class Tables(NamedTuple):
    goal: int
    chickens: int
    wolves: int
    card_limit: int


def tables_of(rules: FowlRules) -> Tables:
    return Tables(rules.goal, rules.chickens, rules.wolves, rules.card_limit)


def first_state(rules: FowlRules) -> np.ndarray:
    state = np.zeros(SCORES + 2, np.int64)
    state[SCORES + 1] = rules.komi
    return state


def first_seat_states(situations: np.ndarray) -> np.ndarray:
    """A state for each column of i, j, k, w and c, with the first seat to move."""
    states = np.zeros((situations.shape[1], SCORES + 2), np.int64)
    states[:, [SCORES, SCORES + 1, TOTAL, WOLVES, CHICKENS]] = situations.T
    return states


@inlined
def situation(state: np.ndarray) -> tuple[int, int, int, int, int]:
    """i, j, k, w and c, for the player whose turn it is."""
    seat = state[TURN]
    return state[SCORES + seat], state[SCORES + 1 - seat], state[TOTAL], state[WOLVES], state[CHICKENS]


@inlined
def chicken_chance(tables: Tables, w: int, c: int) -> float:
    return (tables.chickens - c) / (tables.chickens - c + tables.wolves - w)


@inlined
def legal_moves(tables: Tables, state: np.ndarray, moves: np.ndarray) -> int:
    if state[MOVER] == CHANCE:
        moves[0] = WOLF
        moves[1] = CHICKEN
        return 2 if state[CHICKENS] < tables.chickens else 1
    if state[SCORES + state[TURN]] + state[TOTAL] >= tables.goal:
        moves[0] = HOLD
        return 1
    moves[0] = DRAW
    moves[1] = HOLD
    return 2 if state[TOTAL] else 1


@inlined
def apply(tables: Tables, state: np.ndarray, move: int) -> None:
    seat = state[TURN]
    if move == DRAW:
        state[MOVER] = CHANCE
        state[CARDS] += 1
        return
    if move == CHICKEN:
        state[TOTAL] += 1
        state[CHICKENS] += 1
    else:
        if move == HOLD:
            state[SCORES + seat] += state[TOTAL]
        elif state[WOLVES] + 1 < tables.wolves:
            state[WOLVES] += 1
        else:
            state[WOLVES] = state[CHICKENS] = 0
        state[TURN] = 1 - seat
        state[TOTAL] = 0
    state[MOVER] = state[TURN]
    if state[SCORES + seat] >= tables.goal:
        state[MOVER] = OVER
        state[OUTCOMES + seat] = outcomes.WIN
        state[OUTCOMES + 1 - seat] = outcomes.LOSE
    elif state[TOTAL] == 0 and state[CARDS] >= tables.card_limit:
        state[MOVER] = OVER
        state[OUTCOMES] = outcomes.DRAW
        state[OUTCOMES + 1] = outcomes.DRAW


@inlined
def chance(tables: Tables, state: np.ndarray, generator: np.ndarray) -> int:
    wolves = tables.wolves - state[WOLVES]
    return WOLF if below(generator, wolves + tables.chickens - state[CHICKENS]) < wolves else CHICKEN


def event_chance(tables: Tables, state: np.ndarray, event: int) -> float:
    chicken = chicken_chance(tables, state[WOLVES], state[CHICKENS])
    return chicken if event == CHICKEN else 1 - chicken
