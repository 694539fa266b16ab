"""Solving a game for two, where a budget of work allows: depth-first proof-number search (Nagai), for any family.

A position has two numbers: how many more positions at least must be settled to prove that the attacker can force a win
from it, and how many to disprove that. No game's states go round in a circle, so the numbers can be remembered by hash.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from common.compiled import Wholes, Wholes2D, entry, kernel
from games.interface import Game
from games.kernel import CHANCE, MOVER, OUTCOMES, OVER, Referee, copy_into, state_key
from games.outcomes import LOSE, WIN

_PROOF, _DISPROOF = range(2)  # the places of a position's two numbers
_SETTLED = 1 << 60  # the number of what can no longer be proved, or disproved
_NO, _YES, _UNKNOWN = range(3)
_DEEPEST, _SLOTS = 128, 1 << 21
_CHILD = np.dtype([("numbers", np.int64, 2), ("move", np.int64)])
_REMEMBERED = np.dtype([("numbers", np.int64, 2), ("key", np.int64)])


class _Search(NamedTuple):
    """From `states` to `limits`, each array has an entry for each depth."""

    referee: Referee
    attacker: int
    states: Wholes2D
    children: Annotated[np.ndarray, _CHILD, 2]
    counts: Wholes
    chosen: Wholes
    limits: Wholes2D  # the search goes back up once either number reaches its limit
    legal: Wholes
    table: Annotated[np.ndarray, _REMEMBERED, 1]


def can_force_a_win(game: Game, seat: int, work: int) -> bool | None:
    """None if this much work cannot tell, or the game has chance, or a win that is not the other's loss."""
    search = _Search(
        referee=game.referee,
        attacker=seat,
        states=np.tile(game.first_state, (_DEEPEST, 1)),
        children=np.empty((_DEEPEST, game.max_legal), _CHILD),
        counts=np.zeros(_DEEPEST, np.int64),
        chosen=np.zeros(_DEEPEST, np.int64),
        limits=np.full((_DEEPEST, 2), _SETTLED),
        legal=np.empty(game.max_legal, np.int64),
        table=np.zeros(_SLOTS, _REMEMBERED),
    )
    moves = work // (game.rules.move_work + 3 * len(game.first_state) + 120)
    return {_NO: False, _YES: True, _UNKNOWN: None}[prove(search, moves)]


@kernel
def _slot(search: _Search, key: int) -> Any:
    return search.table[(key >> 32) & (_SLOTS - 1)]


@kernel
def _open(search: _Search, depth: int) -> bool:
    """List a position's children with their numbers. False if the game turns out not to be one that this can solve."""
    state = search.states[depth]
    after = search.states[depth + 1]
    if state[MOVER] == CHANCE:
        return False
    search.counts[depth] = search.referee.legal_moves(state, search.legal)
    for i in range(search.counts[depth]):
        child = search.children[depth, i]
        child.move = search.legal[i]
        copy_into(after, state)
        search.referee.apply(after, child.move)
        if after[MOVER] == OVER:
            if after[OUTCOMES] + after[OUTCOMES + 1] != WIN + LOSE:
                return False
            won = after[OUTCOMES + search.attacker] == WIN
            child.numbers[_PROOF] = 0 if won else _SETTLED
            child.numbers[_DISPROOF] = _SETTLED if won else 0
        else:
            key = state_key(after)
            remembered = _slot(search, key)
            for which in range(2):
                child.numbers[which] = remembered.numbers[which] if remembered.key == key else 1
    return True


@kernel
def _survey(children: np.ndarray, own: int) -> tuple[int, int, int, int]:
    """The mover needs one child, and the other all of them.

    Returns the place of the child with the least of the mover's number, that number, the second least, and the sum of
    the other's numbers.
    """
    best = 0
    least = second = _SETTLED
    total = 0
    for i in range(len(children)):
        number = children[i].numbers[own]
        total = min(total + children[i].numbers[1 - own], _SETTLED - 1)
        if number < least:
            best = i
            second = least
            least = number
        else:
            second = min(second, number)
    return best, least, second, total if least else _SETTLED


@entry
def prove(search: _Search, moves: int) -> int:
    limits = search.limits
    depth = 0
    descending = True
    while True:
        if descending:
            if moves < 0 or depth + 1 == _DEEPEST or not _open(search, depth):
                return _UNKNOWN
            moves -= search.counts[depth]
        state = search.states[depth]
        children = search.children[depth][: search.counts[depth]]
        own = _PROOF if state[MOVER] == search.attacker else _DISPROOF
        other = 1 - own
        best, least, second, total = _survey(children, own)
        descending = least < limits[depth, own] and total < limits[depth, other]
        if descending:  # it stays a quarter longer than it need, which saves opening the same positions by turns
            limits[depth + 1, own] = min(limits[depth, own], second + second // 4 + 1)
            limits[depth + 1, other] = limits[depth, other] - total + children[best].numbers[other]
            copy_into(search.states[depth + 1], state)
            search.referee.apply(search.states[depth + 1], children[best].move)
            search.chosen[depth] = best
            depth += 1
        elif depth == 0:
            return _YES if (least == 0) == (own == _PROOF) else _NO
        else:
            key = state_key(state)
            remembered = _slot(search, key)
            remembered.key = key
            depth -= 1
            child = search.children[depth, search.chosen[depth]]
            remembered.numbers[own] = child.numbers[own] = least
            remembered.numbers[other] = child.numbers[other] = total
