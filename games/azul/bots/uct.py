"""The report's Monte Carlo tree search: UCT within the round, rewarded with points.

The tree is an array of nodes, and gains one an iteration. A node's children are a linked list, and its reward is that
of the player who moved into it.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from common.compiled import inlined, kernel
from common.compiled.randomness import below
from common.compiled.stopwatch import nanoseconds
from games.azul.bots.simple import naive_choice
from games.azul.engine import SCORE, STATE_SIZE, draw_deal, make, turns
from games.azul.layout import MAX_LEGAL, MAX_TURNS
from games.kernel import CHANCE, MOVER, OVER, copy_into

EXPLORATION = 2.0  # in points
GAME_END_FACTOR = 10  # at the end of the game the reward is this multiple of the lead
MAX_NODES = 200_000  # a full tree stops growing, and goes on with rollouts from its leaves
RANDOM, NAIVE_OPPONENT, NAIVE = range(3)  # who plays the rollouts
_STRIDE = 127  # a prime above MAX_LEGAL, so that steps of it visit every move once

_NOT_LISTED = -1  # in place of the number of a node's untried moves

_FIELDS = "move", "visits", "reward", "lead", "child", "sibling", "untried", "shift"
NODE = np.dtype([(name, np.int64) for name in _FIELDS], align=True)
ROOM = np.dtype(
    [
        ("clock", np.int64, 2),
        ("grown", np.int64),  # how many nodes the search added
        ("state", np.int64, STATE_SIZE),
        ("legal", np.int64, MAX_LEGAL),
        ("path", np.int64, MAX_TURNS),
    ],
    align=True,
)
ROOM_WORDS = ROOM.itemsize // 8


class Budget(NamedTuple):
    iterations: int
    deadline: int  # in the nanoseconds of `common.compiled.stopwatch`; 0 for none
    rollouts: int
    whole_game: bool


def words_for(iterations: int) -> int:
    """A search's memory is its ROOM, and then its tree, whose first node is the root."""
    return ROOM_WORDS + len(_FIELDS) * min(iterations + 1, MAX_NODES)


@inlined
def room_in(memory: np.ndarray) -> Any:
    return memory[:ROOM_WORDS].view(ROOM)[0]


@inlined
def _begin(node: Any, move: int, sibling: int) -> None:
    node.move = move
    node.sibling = sibling
    node.untried = _NOT_LISTED
    node.visits = node.reward = node.lead = node.child = node.shift = 0


@inlined
def _most_promising(tree: np.ndarray, node: Any) -> int:
    spread = EXPLORATION * math.sqrt(math.log(node.visits))
    best = 0
    top = -math.inf
    place = node.child
    while place:
        child = tree[place]
        bound = child.reward / child.visits + spread / math.sqrt(child.visits)
        if bound > top:
            best = place
            top = bound
        place = child.sibling
    return best


@inlined
def _untried_move(node: Any, state: np.ndarray, legal: np.ndarray, generator: np.ndarray) -> int:
    count = turns(state, legal)
    if node.untried == _NOT_LISTED:
        node.untried = count
        node.shift = below(generator, count)
    node.untried -= 1
    return legal[(node.untried * _STRIDE + node.shift) % count]


@inlined
def _roll_out(budget: Budget, state: np.ndarray, seat: int, legal: np.ndarray, generator: np.ndarray) -> None:
    while state[MOVER] != OVER and (budget.whole_game or state[MOVER] != CHANCE):
        if state[MOVER] == CHANCE:
            move = draw_deal(state, generator)
        else:
            count = turns(state, legal)
            naive = budget.rollouts == NAIVE or (budget.rollouts == NAIVE_OPPONENT and state[MOVER] != seat)
            move = legal[naive_choice(state, legal[:count]) if naive else below(generator, count)]
        make(state, move)


@kernel
def grow(budget: Budget, root: np.ndarray, memory: np.ndarray, generator: np.ndarray) -> None:
    room = room_in(memory)
    tree = memory[ROOM_WORDS:].view(NODE)
    state, legal = room.state[:], room.legal[:]
    _begin(tree[0], 0, 0)
    used = 1
    for iteration in range(budget.iterations):
        if iteration % 16 == 15 and 0 < budget.deadline < nanoseconds(room.clock):
            break
        copy_into(state, root)
        place = depth = 0
        while state[MOVER] >= 0 and (place == 0 or tree[place].visits):
            node = tree[place]
            if node.untried == 0:
                place = _most_promising(tree, node)
            elif used == len(tree):
                break
            else:
                _begin(tree[used], _untried_move(node, state, legal, generator), node.child)
                place = node.child = used
                used += 1
            room.path[depth] = place
            depth += 1
            make(state, tree[place].move)
        _roll_out(budget, state, root[MOVER], legal, generator)
        tree[0].visits += 1
        for ply in range(depth):
            node = tree[room.path[ply]]
            seat = (root[MOVER] + ply) % 2
            lead = state[SCORE + seat] - state[SCORE + 1 - seat]
            node.visits += 1
            node.lead += lead
            node.reward += GAME_END_FACTOR * lead if state[MOVER] == OVER else state[SCORE + seat] - root[SCORE + seat]
    room.grown = used - 1
