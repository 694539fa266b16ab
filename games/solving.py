"""Solving a game for two, where a budget of work allows: depth-first proof-number search (Nagai), for any family.

A position has two numbers: how many more positions at least must be settled to prove that the attacker can force a win
from it, and how many to disprove that. No game's states go round in a circle, so the numbers can be remembered by hash.
"""

from typing import Any, NamedTuple

import numpy as np

from common.compiled import entry, kernel
from games.interface import Game
from games.kernel import CHANCE, MOVER, OUTCOMES, OVER, apply, copy_into, legal_moves
from games.outcomes import LOSE, WIN

_PROOF, _DISPROOF, _KEY = range(3)  # a row of the table; a child's row has its move in place of the key
_MOVE = _KEY
_SETTLED = 1 << 60  # the number of what can no longer be proved, or disproved
_NO, _YES, _UNKNOWN = range(3)
_DEEPEST, _SLOTS = 128, 1 << 21


class _Search(NamedTuple):
    """The first five have an entry for each depth."""

    states: np.ndarray
    children: np.ndarray
    counts: np.ndarray
    chosen: np.ndarray
    limits: np.ndarray  # the search goes back up once either number reaches its limit
    legal: np.ndarray
    table: np.ndarray


def can_force_a_win(game: Game, seat: int, work: int) -> bool | None:
    """None if this much work cannot tell, or the game has chance, or a win that is not the other's loss."""
    search = _Search(
        states=np.tile(game.first_state, (_DEEPEST, 1)),
        children=np.empty((_DEEPEST, game.max_legal, 3), np.int64),
        counts=np.zeros(_DEEPEST, np.int64),
        chosen=np.zeros(_DEEPEST, np.int64),
        limits=np.full((_DEEPEST, 2), _SETTLED),
        legal=np.empty(game.max_legal, np.int64),
        table=np.zeros((_SLOTS, 3), np.int64),
    )
    moves = work // (game.rules.move_work + 3 * len(game.first_state) + 120)
    return (False, True, None)[_prove(game.tables, seat, search, moves)]


@kernel
def _key(state: np.ndarray) -> Any:
    key = np.uint64(0)
    for number in state:
        key = (key + np.uint64(number) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
        key ^= key >> np.uint64(29)
    return np.int64(key * np.uint64(0xBF58476D1CE4E5B9) >> np.uint64(1)) | 1


@kernel
def _slot(key: int) -> int:
    return key >> 32 & _SLOTS - 1


@kernel
def _open(tables: Any, attacker: int, search: _Search, depth: int) -> bool:
    """List a position's children with their numbers. False if the game turns out not to be one that this can solve."""
    state, child, children = search.states[depth], search.states[depth + 1], search.children[depth]
    if state[MOVER] == CHANCE:
        return False
    search.counts[depth] = legal_moves(tables, state, search.legal)
    for i in range(search.counts[depth]):
        copy_into(child, state)
        apply(tables, child, search.legal[i])
        proof = disproof = 1
        if child[MOVER] == OVER:
            if child[OUTCOMES] + child[OUTCOMES + 1] != WIN + LOSE:
                return False
            proof, disproof = (0, _SETTLED) if child[OUTCOMES + attacker] == WIN else (_SETTLED, 0)
        else:
            key = _key(child)
            if search.table[_slot(key), _KEY] == key:
                proof, disproof = search.table[_slot(key), _PROOF], search.table[_slot(key), _DISPROOF]
        children[i, _PROOF], children[i, _DISPROOF], children[i, _MOVE] = proof, disproof, search.legal[i]
    return True


@entry
def _prove(tables: Any, attacker: int, search: _Search, moves: int) -> int:
    depth, descending = np.int64(0), True
    while True:
        if descending:
            if moves < 0 or depth + 1 == _DEEPEST or not _open(tables, attacker, search, depth):  # type: ignore[arg-type]
                return _UNKNOWN
            moves -= search.counts[depth]
        state, children, limits = search.states[depth], search.children[depth], search.limits
        own = _PROOF if state[MOVER] == attacker else _DISPROOF  # the mover needs one child, and the other all of them
        best, least, second, total = 0, _SETTLED, _SETTLED, 0
        for i in range(search.counts[depth]):
            number, total = children[i, own], min(total + children[i, 1 - own], _SETTLED - 1)
            best, least, second = (i, number, least) if number < least else (best, least, min(second, number))
        total = total if least else _SETTLED
        descending = least < limits[depth, own] and total < limits[depth, 1 - own]
        if descending:  # it stays a quarter longer than it need, which saves opening the same positions by turns
            limits[depth + 1, own] = min(limits[depth, own], second + second // 4 + 1)
            limits[depth + 1, 1 - own] = limits[depth, 1 - own] - total + children[best, 1 - own]
            copy_into(search.states[depth + 1], state)
            apply(tables, search.states[depth + 1], children[best, _MOVE])
            search.chosen[depth], depth = best, depth + 1
        elif depth == 0:
            return _YES if (least == 0) == (own == _PROOF) else _NO
        else:
            key, depth = _key(state), depth - 1
            remembered, child = search.table[_slot(key)], search.children[depth, search.chosen[depth]]
            remembered[own], remembered[1 - own], remembered[_KEY] = least, total, key
            child[own], child[1 - own] = least, total
