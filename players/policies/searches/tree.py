"""The tree that the Monte Carlo searches grow: an array of nodes, of which the first is the root.

A node's children lie side by side in random order. Its points, two for a win and one for a draw, are those of the seat
that moved into it. A path has a step for each node that a simulation left.
"""

from typing import Annotated, Any

import numpy as np

from common.compiled import inlined, kernel, unsigned
from common.compiled.randomness import below
from games.interface import Game
from games.kernel import CHANCE, OUTCOMES, Referee
from games.outcomes import DRAW, MAX_PLAYERS, WIN
from games.search import DRAW_CHANCE, RESULT

MAX_NODES = 2_000_000  # a full tree stops growing, and goes on with rollouts from its leaves
ROOT = 0
PROVED = 1 << (2 * MAX_PLAYERS)  # a result is this, and two bits for each seat's outcome
_FIELDS = (
    "move",
    "visits",
    "points",
    "draws",
    "first_child",
    "children",
    "proof",  # the result with best play, or 0 while that is not known
    "shared_visits",  # only RAVE uses these two
    "shared_points",
)
NODE = np.dtype([(name, np.int32) for name in _FIELDS], align=True)
STEP = np.dtype([("node", np.int64), ("seat", np.int64)], align=True)
Tree = Annotated[np.ndarray, NODE, 1]
Path = Annotated[np.ndarray, STEP, 1]


def empty_tree(game: Game, simulations: int) -> np.ndarray:
    return np.empty(min(1 + simulations * game.max_legal, MAX_NODES), NODE)


def empty_path(game: Game, simulations: int) -> np.ndarray:
    return np.empty(min(game.max_moves, simulations) + 2, STEP)


@inlined
def at(tree: np.ndarray, place: int) -> Any:
    return tree[unsigned(place)]


@inlined
def children_of(node: Any) -> range:
    return range(node.first_child, node.first_child + node.children)


@inlined
def outcome(result: int, seat: int) -> int:
    return (result >> (2 * seat)) & 3


@inlined
def result_of(state: np.ndarray) -> int:
    result = PROVED
    for seat in range(MAX_PLAYERS):
        result |= (state[OUTCOMES + seat] & 3) << (2 * seat)
    return result


@inlined
def plant(tree: np.ndarray) -> None:
    tree[ROOT].visits = 1
    tree[ROOT].proof = 0


@kernel
def expand(tree: np.ndarray, parent: int, used: int, moves: np.ndarray, generator: np.ndarray) -> int:
    """Give a node its children, shuffled as they are added. Returns how many nodes are now used."""
    at(tree, parent).first_child = used
    at(tree, parent).children = len(moves)
    for i in range(len(moves)):
        child = at(tree, used + i)
        child.visits = child.points = child.draws = child.children = child.proof = 0
        child.shared_visits = child.shared_points = 0
        other = at(tree, used + below(generator, i + 1))
        child.move = other.move
        other.move = moves[i]
    return used + len(moves)


@inlined
def drawn_child(referee: Referee, state: np.ndarray, tree: np.ndarray, parent: int, generator: np.ndarray) -> int:
    """The child that chance brings."""
    event = referee.chance(state, generator)
    child = at(tree, parent).first_child
    while at(tree, child).move != event:
        child += 1
    return child


@inlined
def _proof(tree: np.ndarray, node: Any, seat: int) -> int:
    """A node is proved once its mover has a proved win, or all of its children are proved."""
    best = 0
    all_proved = True
    for child in children_of(node):
        proof = at(tree, child).proof
        if not proof:
            all_proved = False
        elif not best or outcome(proof, seat) > outcome(best, seat):
            best = proof
    return best if all_proved or outcome(best, seat) == WIN else 0


@inlined
def credit(tree: np.ndarray, path: np.ndarray, leaf: int, result: int) -> None:
    """Count a result along the path that led to a leaf. If that is proved, pass the proof up as far as it holds."""
    node = at(tree, leaf)
    proved = node.proof != 0
    for depth in range(len(path) - 1, -1, -1):
        parent = at(tree, at(path, depth).node)
        seat = at(path, depth).seat
        node.visits += 1
        if seat == CHANCE:
            proved = False
        else:
            node.points += outcome(result, seat)
            node.draws += outcome(result, seat) == DRAW
        if proved:
            parent.proof = _proof(tree, parent, seat)
            proved = parent.proof != 0
        node = parent
    tree[ROOT].visits += 1


@kernel
def best_child(tree: np.ndarray, seat: int) -> int:
    """The root's child with the best proved result, then the most visits, then the most points."""
    best = 0
    top = -1
    for place in children_of(tree[ROOT]):
        child = at(tree, place)
        certain = outcome(child.proof, seat) if child.proof else DRAW
        rank = (certain << 48) | (child.visits << 24) | child.points
        if rank > top:
            best = place
            top = rank
    return best


@kernel
def place_of(move: int, moves: np.ndarray) -> int:
    place = 0
    while moves[place] != move:
        place += 1
    return place


@kernel
def write_value(child: Any, seat: int, estimate: float, moves: np.ndarray, values: np.ndarray) -> None:
    """Fill its move's row of the values, from the child's proof or else with this estimate of its result."""
    place = place_of(child.move, moves)
    if child.proof:
        values[place, RESULT] = outcome(child.proof, seat) - DRAW
        values[place, DRAW_CHANCE] = outcome(child.proof, seat) == DRAW
    else:
        values[place, RESULT] = estimate
        values[place, DRAW_CHANCE] = child.draws / (child.visits + 2)
