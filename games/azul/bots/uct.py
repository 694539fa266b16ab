"""The report's Monte Carlo tree search: UCT within the round, rewarded with points.

The tree is a flat array of nodes, and gains one node an iteration. A node's children are a linked list, and its reward
is that of the player who moved into it.
"""

import math
from typing import NamedTuple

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

MOVE, VISITS, REWARD, LEAD, CHILD, SIBLING, UNTRIED, SHIFT, NODE = range(9)
_LEGAL_AT = STATE_SIZE
_PATH_AT = _LEGAL_AT + MAX_LEGAL
_CLOCK_AT = _PATH_AT + MAX_TURNS
GROWN = _CLOCK_AT + 2  # how many nodes the search added
TREE_AT = GROWN + 1


class Budget(NamedTuple):
    iterations: int
    deadline: int  # in the nanoseconds of `common.compiled.stopwatch`; 0 for none
    rollouts: int
    whole_game: bool


def room_for(iterations: int) -> int:
    return TREE_AT + NODE * min(iterations + 1, MAX_NODES)


@inlined
def _new_node(tree: np.ndarray, node: int, move: int, sibling: int) -> None:
    for field in range(NODE):
        tree[node + field] = 0
    tree[node + MOVE], tree[node + SIBLING], tree[node + UNTRIED] = move, sibling, -1


@inlined
def _most_promising(tree: np.ndarray, node: int) -> int:
    child, best, top = tree[node + CHILD], 0, -math.inf
    spread = EXPLORATION * math.sqrt(math.log(tree[node + VISITS]))
    while child:
        bound = tree[child + REWARD] / tree[child + VISITS] + spread / math.sqrt(tree[child + VISITS])
        if bound > top:
            best, top = child, bound
        child = tree[child + SIBLING]
    return best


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
def grow(budget: Budget, root: np.ndarray, room: np.ndarray, generator: np.ndarray) -> None:
    """Build the tree in `room`, from `TREE_AT` on. The root is its first node."""
    state, legal, path, tree = room[:_LEGAL_AT], room[_LEGAL_AT:_PATH_AT], room[_PATH_AT:_CLOCK_AT], room[TREE_AT:]
    used = NODE
    _new_node(tree, 0, 0, 0)
    for iteration in range(budget.iterations):
        if iteration % 16 == 15 and 0 < budget.deadline < nanoseconds(room[_CLOCK_AT:]):
            break
        copy_into(state, root)
        node, depth = 0, 0
        while state[MOVER] >= 0 and (node == 0 or tree[node + VISITS]):
            if tree[node + UNTRIED] == 0:
                node = _most_promising(tree, node)
            elif used + NODE > len(tree):
                break
            else:
                count = turns(state, legal)
                if tree[node + UNTRIED] < 0:
                    tree[node + UNTRIED], tree[node + SHIFT] = count, below(generator, count)
                tree[node + UNTRIED] -= 1
                move = legal[(tree[node + UNTRIED] * _STRIDE + tree[node + SHIFT]) % count]
                _new_node(tree, used, move, tree[node + CHILD])
                tree[node + CHILD] = used
                node, used = used, used + NODE
            path[depth], depth = node, depth + 1
            make(state, tree[node + MOVE])
        _roll_out(budget, state, root[MOVER], legal, generator)
        tree[VISITS] += 1
        for ply in range(depth):
            node, seat = path[ply], (root[MOVER] + ply) % 2
            lead = state[SCORE + seat] - state[SCORE + 1 - seat]
            tree[node + VISITS] += 1
            tree[node + LEAD] += lead
            tree[node + REWARD] += (
                GAME_END_FACTOR * lead if state[MOVER] == OVER else state[SCORE + seat] - root[SCORE + seat]
            )
    room[GROWN] = used // NODE - 1
