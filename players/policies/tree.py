"""The tree that the Monte Carlo searches grow, in one array, with its root at 0.

A node's children lie side by side in random order. Its points, two for a win and one for a draw, are those of the seat
that moved into it. A path holds each node that a simulation left, and the seat that left it.
"""

from typing import Any

import numpy as np

from common.compiled import inlined
from common.compiled.randomness import below
from games.interface import Game
from games.kernel import CHANCE, OUTCOMES, chance
from games.outcomes import DRAW, MAX_PLAYERS, WIN
from games.search import DRAW_CHANCE, RESULT

MAX_NODES = 2_000_000  # a full tree stops growing, and goes on with rollouts from its leaves
MOVE, VISITS, POINTS, DRAWS, FIRST_CHILD, CHILDREN, PROOF, SHARED, NODE = range(9)  # only RAVE uses SHARED
PROVED = 1 << 2 * MAX_PLAYERS  # a result is this, and two bits for each seat's outcome


def room_for(game: Game, simulations: int) -> tuple[int, int]:
    """The sizes of a path and of a tree."""
    return 2 * (min(game.max_moves, simulations) + 2), NODE * min(1 + simulations * game.max_legal, MAX_NODES)


@inlined
def outcome(result: int, seat: int) -> int:
    return result >> 2 * seat & 3


@inlined
def result_of(state: np.ndarray) -> int:
    result = PROVED
    for seat in range(MAX_PLAYERS):
        result |= (state[OUTCOMES + seat] & 3) << 2 * seat
    return result


@inlined
def expand(tree: np.ndarray, node: int, used: int, moves: np.ndarray, generator: np.ndarray) -> int:
    """Give a node its children. Returns how much of the tree is now used."""
    tree[node + FIRST_CHILD], tree[node + CHILDREN] = used, len(moves)
    for i in range(len(moves)):
        child, other = used + i * NODE, used + below(generator, i + 1) * NODE
        for field in range(NODE):
            tree[child + field] = 0
        tree[child + MOVE] = tree[other + MOVE]
        tree[other + MOVE] = moves[i]
    return used + len(moves) * NODE


@inlined
def drawn_child(tables: Any, state: np.ndarray, tree: np.ndarray, node: int, generator: np.ndarray) -> int:
    """The child that chance brings."""
    event, child = chance(tables, state, generator), tree[node + FIRST_CHILD]
    while tree[child + MOVE] != event:
        child += NODE
    return child


@inlined
def _proof(tree: np.ndarray, node: int, seat: int) -> int:
    """A node is proved once its mover has a proved win, or all of its children are proved."""
    best, unproved = 0, False
    for child in range(tree[node + FIRST_CHILD], tree[node + FIRST_CHILD] + tree[node + CHILDREN] * NODE, NODE):
        proof = tree[child + PROOF]
        unproved |= proof == 0
        if proof and (best == 0 or outcome(proof, seat) > outcome(best, seat)):
            best = proof
    return 0 if unproved and outcome(best, seat) != WIN else best


@inlined
def credit(tree: np.ndarray, path: np.ndarray, node: int, result: int) -> None:
    """Count a result along the path that led to a node. If that is proved, pass the proof up as far as it holds."""
    proved = tree[node + PROOF] != 0
    for depth in range(len(path) - 2, -2, -2):
        parent, seat = path[depth], path[depth + 1]
        tree[node + VISITS] += 1
        proved &= seat != CHANCE
        if seat != CHANCE:
            tree[node + POINTS] += outcome(result, seat)
            tree[node + DRAWS] += outcome(result, seat) == DRAW
        if proved:
            tree[parent + PROOF] = _proof(tree, parent, seat)
            proved = tree[parent + PROOF] != 0
        node = parent
    tree[VISITS] += 1


@inlined
def best_child(tree: np.ndarray, seat: int) -> int:
    """The root's child with the best proved result, then the most visits, then the most points."""
    best, top = 0, -1
    for child in range(tree[FIRST_CHILD], tree[FIRST_CHILD] + tree[CHILDREN] * NODE, NODE):
        proof = tree[child + PROOF]
        rank = (outcome(proof, seat) if proof else DRAW) << 48 | tree[child + VISITS] << 24 | tree[child + POINTS]
        if rank > top:
            best, top = child, rank
    return best


@inlined
def place_of(tree: np.ndarray, child: int, moves: np.ndarray) -> int:
    place = 0
    while moves[place] != tree[child + MOVE]:
        place += 1
    return place


@inlined
def write_value(tree: np.ndarray, child: int, seat: int, estimate: float, value: np.ndarray) -> None:
    """Fill a row of `SearchMemory.values`, from the child's proof or else with this estimate of its result."""
    proof = tree[child + PROOF]
    value[RESULT] = outcome(proof, seat) - DRAW if proof else estimate
    value[DRAW_CHANCE] = outcome(proof, seat) == DRAW if proof else tree[child + DRAWS] / (tree[child + VISITS] + 2)
