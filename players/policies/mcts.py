"""Monte Carlo tree search for any game: UCT with one random rollout a simulation.

Like OpenSpiel's bot, it tries every move once before any twice, and passes proved results up the tree.
Its memory holds a state, room for legal moves, the path from the root, and then the tree.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from common.compiled import implement, inlined, unsigned
from games.interface import Game
from games.kernel import CHANCE, MOVER, OVER, apply, copy_into, legal_moves, play_out
from games.search import BotParameters, SearchMemory
from players.policies import loop
from players.policies import tree as trees
from players.policies.tree import CHILDREN, FIRST_CHILD, MOVE, NODE, POINTS, PROOF, VISITS

EXPLORATION = 2.0  # for results from -1 to 1
SIMULATIONS, LEGAL_ROOM, PATH_ROOM, MOVE_BUDGET = range(4)  # `BotParameters.options`


class Mcts(NamedTuple):
    parameters: BotParameters
    memory: SearchMemory


def parameters_for(game: Game, simulations: int, work: int) -> BotParameters:
    """A search stops early once it has done this much work, in the units of `Rules.move_work`."""
    path, tree = trees.room_for(game, simulations)
    options = np.array([simulations, game.max_legal, path, work // game.rules.move_work], float)
    return BotParameters(options=options, wholes=len(game.first_state) + game.max_legal + path + tree)


@inlined
def _most_promising(tree: np.ndarray, node: int, seat: int) -> int:
    first, count = tree[node + FIRST_CHILD], tree[node + CHILDREN]
    best, top, spread = first, -1.0, EXPLORATION * math.sqrt(math.log(tree[node + VISITS]))
    for child in range(first, first + count * NODE, NODE):
        visits, proof = tree[unsigned(child + VISITS)], tree[unsigned(child + PROOF)]
        if visits == 0:
            return child
        share = 1 / visits
        bound = (
            trees.outcome(proof, seat) if proof else tree[unsigned(child + POINTS)] * share + spread * math.sqrt(share)
        )
        if bound > top:
            best, top = child, bound
    return best


@inlined
def _simulate(
    tables: Any, state: np.ndarray, legal: np.ndarray, path: np.ndarray, tree: np.ndarray, used: int, generator: Any
) -> tuple[int, int]:
    """Go down the tree, roll out, and credit the path. Returns how much of the tree is used, and the moves made."""
    node, depth = 0, 0
    while state[MOVER] != OVER and tree[node + VISITS] and not tree[node + PROOF]:
        seat = state[MOVER]
        if tree[node + CHILDREN] == 0:
            count = legal_moves(tables, state, legal)
            if used + count * NODE > len(tree):
                break
            used = trees.expand(tree, node, used, legal[:count], generator)
        path[depth], path[depth + 1], depth = node, seat, depth + 2
        if seat == CHANCE:
            node = trees.drawn_child(tables, state, tree, node, generator)
        else:
            node = _most_promising(tree, node, seat)
        apply(tables, state, tree[node + MOVE])
    if state[MOVER] == OVER:
        tree[node + PROOF] = trees.result_of(state)
    result, made = tree[node + PROOF], depth // 2
    if not result:
        made += play_out(tables, state, legal, generator)
        result = trees.result_of(state)
    trees.credit(tree, path[:depth], node, result)
    return used, made


def _search(bot: Mcts, tables: Any, turn: loop.Turn, record: Any) -> int:
    (parameters, memory), root, moves, generator = bot, turn.state, turn.moves, turn.generator
    legal_at = len(root)
    path_at = legal_at + int(parameters.options[LEGAL_ROOM])
    tree_at = path_at + int(parameters.options[PATH_ROOM])
    state, legal, path = memory.whole[:legal_at], memory.whole[legal_at:path_at], memory.whole[path_at:tree_at]
    tree, seat = memory.whole[tree_at : parameters.wholes], root[MOVER]
    tree[VISITS], tree[PROOF] = 1, 0
    used, budget = trees.expand(tree, 0, NODE, moves, generator), int(parameters.options[MOVE_BUDGET])
    for _ in range(int(parameters.options[SIMULATIONS])):
        if tree[PROOF] or (len(moves) == 1 and not memory.advising):
            break
        if budget < 0:
            memory.cut_short[0] = True
            turn.cut_short[0] += 1
            break
        copy_into(state, root)
        used, made = _simulate(tables, state, legal, path, tree, used, generator)
        budget -= made
    for child in range(NODE, NODE + len(moves) * NODE * memory.advising, NODE):
        # Two imagined visits with no result keep a single lucky rollout from looking like a sure thing.
        estimate = (tree[child + POINTS] - tree[child + VISITS]) / (tree[child + VISITS] + 2)
        trees.write_value(tree, child, seat, estimate, memory.values[trees.place_of(tree, child, moves)])
    return trees.place_of(tree, trees.best_child(tree, seat), moves)


implement(loop.choose, Mcts, _search)
