"""Finding a move that wins at once, for searches that take a win and block a loss."""

import numpy as np

from common.compiled import kernel
from games.geometry.spaces import MAX_SIDE
from games.grid.bits import Pointer, at, clear, lowest, rest, room, size
from games.grid.engine import BOARD, SETS, STEPS, colour_to_move, destinations, held, move_to, play, spread
from games.grid.layout import CONNECT, FLIP, LAST_MOVE, LINE, MOST, REACH, WORDS
from games.grid.tables import Record, Tables, edge, every_word, look
from games.kernel import MOVER, NO_MOVE, OUTCOMES, OVER
from games.outcomes import WIN
from games.search import AlertMemory

_STATE = BOARD + 2 * WORDS
_FEW_REPLIES = 8  # one move seldom takes away more


@kernel
def _completing(rules: Record, own: Pointer, word: int) -> int:
    """The spaces in a word that have enough pieces on either side for a line."""
    # Behind[n]: the spaces with n pieces in a row behind them.
    found = 0
    behind = room(MAX_SIDE)
    for axis in range((rules.directions >> 1) & 7):
        behind[0] = ahead = -1
        for count in range(1, rules.line):
            behind[count] = behind[count - 1] & look(rules, own, word, 2 * axis + 1, count)
        for count in range(rules.line):
            found |= ahead & behind[rules.line - 1 - count]
            ahead &= look(rules, own, word, 2 * axis, count + 1)
    return found


@kernel
def _promising(rules: Record, state: Pointer, colour: int, spaces: Pointer) -> bool:
    """Write the spaces that are worth trying for a win. False if there are none."""
    own = held(rules, state, colour)
    theirs = held(rules, state, 1 - colour)
    anywhere = False
    if rules.capture == FLIP and (rules.goal == CONNECT or rules.goal == LINE):
        anywhere = True  # a flipped run can win from afar
    elif rules.goal == CONNECT:
        group, around = room(WORDS), room(WORDS)
        for which in range(2):
            clear(group)
            for word in every_word(rules):
                around[word] = edge(rules, colour, which)[word]
            spread(rules, own, group, around)
            for word in every_word(rules):
                spaces[word] = spaces[word] & around[word] if which else around[word]
    elif rules.goal == MOST:
        free = 0
        for word in every_word(rules):
            free += size(rules.spaces[word] & ~(own[word] | theirs[word]))
        anywhere = state[STEPS] + 1 == rules.step_limit or (free == 1 and not rules.stepping)
    elif rules.goal == LAST_MOVE:
        anywhere = destinations(rules, state, 1 - colour, room(SETS)) <= _FEW_REPLIES
    some = 0
    for word in every_word(rules):
        if anywhere or MOST <= rules.goal <= LAST_MOVE:
            spaces[word] = -int(anywhere)
        elif rules.goal != CONNECT:
            spaces[word] = edge(rules, colour, 0)[word] if rules.goal == REACH else _completing(rules, own, word)
        some |= spaces[word]
    return some != 0


@kernel
def _winning_move(rules: Record, state: Pointer) -> int:
    colour = colour_to_move(state)
    spaces = room(WORDS)
    sets = room(SETS)
    trial = room(_STATE)
    if not _promising(rules, state, colour, spaces):
        return NO_MOVE
    destinations(rules, state, colour, sets)
    for word in every_word(rules):
        for way in range(rules.ways & 15):
            found = sets[word * rules.ways + way] & spaces[word]
            while found:
                move = move_to(rules, colour, way, 64 * word + lowest(found))
                found = rest(found)
                for i in range((BOARD + 2 * rules.words) & 31):
                    trial[i] = state[i]
                play(rules, trial, move, room(SETS))
                if trial[MOVER] == OVER and trial[OUTCOMES + state[MOVER]] == WIN:
                    return move
    return NO_MOVE


def winning_move(tables: Tables, state: np.ndarray, memory: AlertMemory) -> int:
    """It finds every chain, line and arrival. It may overlook a win by leaving the other with no move."""
    return _winning_move(tables.rules[0], at(state, 0))
