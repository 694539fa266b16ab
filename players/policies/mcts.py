"""Monte Carlo tree search for any game: UCT with one random rollout a simulation.

Like OpenSpiel's bot, it tries every move once before any twice, and passes proved results up the tree.

Its memory holds a state, room for legal moves, the path from the root, and then the nodes. A node's children lie side
by side in random order. Its points, two for a win and one for a draw, are those of the seat that moved into it.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from common.compiled import implement, inlined, unsigned
from common.compiled.randomness import below
from games.interface import Game
from games.kernel import CHANCE, MOVER, OUTCOMES, OVER, apply, chance, copy_into, legal_moves, play_out
from games.outcomes import DRAW, MAX_PLAYERS, WIN
from games.search import DRAW_CHANCE, RESULT, BotParameters, SearchMemory
from players.policies import loop

EXPLORATION = 2.0  # for results from -1 to 1
MAX_NODES = 2_000_000  # a full tree stops growing, and goes on with rollouts from its leaves
SIMULATIONS, LEGAL_ROOM, PATH_ROOM, MOVE_BUDGET = range(4)  # `BotParameters.options`

MOVE, VISITS, POINTS, DRAWS, FIRST_CHILD, CHILDREN, PROOF, NODE = range(8)
PROVED = 1 << 2 * MAX_PLAYERS  # a proof is this, and two bits for each seat's outcome


class Mcts(NamedTuple):
    parameters: BotParameters
    memory: SearchMemory


def parameters_for(game: Game, simulations: int, work: int) -> BotParameters:
    """A search stops early once it has done this much work, in the units of `Rules.move_work`."""
    path = 2 * (min(game.max_moves, simulations) + 2)
    nodes = min(1 + simulations * game.max_legal, MAX_NODES)
    wholes = len(game.first_state) + game.max_legal + path + NODE * nodes
    return BotParameters(
        options=np.array([simulations, game.max_legal, path, work // game.rules.move_work], float), wholes=wholes
    )


@inlined
def _outcome(proof: int, seat: int) -> int:
    return proof >> 2 * seat & 3


@inlined
def _expand(tree: np.ndarray, node: int, used: int, moves: np.ndarray, generator: np.ndarray) -> int:
    tree[node + FIRST_CHILD], tree[node + CHILDREN] = used, len(moves)
    for i in range(len(moves)):
        child, other = used + i * NODE, used + below(generator, i + 1) * NODE
        for field in range(NODE):
            tree[child + field] = 0
        tree[child + MOVE] = tree[other + MOVE]
        tree[other + MOVE] = moves[i]
    return used + len(moves) * NODE


@inlined
def _most_promising(tree: np.ndarray, node: int, seat: int) -> int:
    first, count = tree[node + FIRST_CHILD], tree[node + CHILDREN]
    best, top, spread = first, -1.0, EXPLORATION * math.sqrt(math.log(tree[node + VISITS]))
    for child in range(first, first + count * NODE, NODE):
        visits, proof = tree[unsigned(child + VISITS)], tree[unsigned(child + PROOF)]
        if visits == 0:
            return child
        share = 1 / visits
        bound = _outcome(proof, seat) if proof else tree[unsigned(child + POINTS)] * share + spread * math.sqrt(share)
        if bound > top:
            best, top = child, bound
    return best


@inlined
def _proof(tree: np.ndarray, node: int, seat: int) -> int:
    """A node is proved once its mover has a proved win, or all of its children are proved."""
    best, unproved = 0, False
    for child in range(tree[node + FIRST_CHILD], tree[node + FIRST_CHILD] + tree[node + CHILDREN] * NODE, NODE):
        proof = tree[child + PROOF]
        unproved |= proof == 0
        if proof and (best == 0 or _outcome(proof, seat) > _outcome(best, seat)):
            best = proof
    return 0 if unproved and _outcome(best, seat) != WIN else best


@inlined
def _simulate(
    tables: Any, state: np.ndarray, legal: np.ndarray, path: np.ndarray, tree: np.ndarray, used: int, generator: Any
) -> tuple[int, int]:
    """Go down the tree, roll out, and credit the path, which holds each node left and the seat that left it.

    Returns how much of the tree is now used, and how many moves were made.
    """
    node, depth = 0, 0
    while state[MOVER] != OVER and tree[node + VISITS] and not tree[node + PROOF]:
        seat = state[MOVER]
        if tree[node + CHILDREN] == 0:
            count = legal_moves(tables, state, legal)
            if used + count * NODE > len(tree):
                break
            used = _expand(tree, node, used, legal[:count], generator)
        path[depth], path[depth + 1], depth = node, seat, depth + 2
        if seat == CHANCE:
            event, node = chance(tables, state, generator), tree[node + FIRST_CHILD]
            while tree[node + MOVE] != event:
                node += NODE
        else:
            node = _most_promising(tree, node, seat)
        apply(tables, state, tree[node + MOVE])
    result, proved = tree[node + PROOF], state[MOVER] == OVER or tree[node + PROOF] != 0
    made = depth // 2
    if not result:
        made += play_out(tables, state, legal, generator)
        result = PROVED
        for seat in range(MAX_PLAYERS):
            result |= (state[OUTCOMES + seat] & 3) << 2 * seat
        tree[node + PROOF] = result if proved else 0
    while depth:
        depth -= 2
        parent, seat = path[depth], path[depth + 1]
        tree[node + VISITS] += 1
        proved &= seat != CHANCE
        if seat != CHANCE:
            tree[node + POINTS] += _outcome(result, seat)
            tree[node + DRAWS] += _outcome(result, seat) == DRAW
        if proved:
            tree[parent + PROOF] = _proof(tree, parent, seat)
            proved = tree[parent + PROOF] != 0
        node = parent
    tree[VISITS] += 1
    return used, made


def _search(bot: Mcts, tables: Any, turn: loop.Turn, record: Any) -> int:
    """It takes the best proved result, then the most visits, then the most points."""
    (parameters, memory), root, moves, generator = bot, turn.state, turn.moves, turn.generator
    legal_at = len(root)
    path_at = legal_at + int(parameters.options[LEGAL_ROOM])
    tree_at = path_at + int(parameters.options[PATH_ROOM])
    state, legal, path = memory.whole[:legal_at], memory.whole[legal_at:path_at], memory.whole[path_at:tree_at]
    tree, seat = memory.whole[tree_at : parameters.wholes], root[MOVER]
    tree[VISITS], tree[PROOF] = 1, 0
    used, budget = _expand(tree, 0, NODE, moves, generator), int(parameters.options[MOVE_BUDGET])
    for _ in range(int(parameters.options[SIMULATIONS])):
        if tree[PROOF] or (len(moves) == 1 and not memory.advising):
            break
        if budget < 0:
            memory.cut_short[0] = True
            break
        copy_into(state, root)
        used, made = _simulate(tables, state, legal, path, tree, used, generator)
        budget -= made
    chosen, top = 0, -1
    for child in range(NODE, NODE + len(moves) * NODE, NODE):
        visits, proof, place = tree[child + VISITS], tree[child + PROOF], 0
        while moves[place] != tree[child + MOVE]:
            place += 1
        rank = (_outcome(proof, seat) if proof else DRAW) << 48 | visits << 24 | tree[child + POINTS]
        if rank > top:
            chosen, top = place, rank
        # Two imagined visits with no result keep a single lucky rollout from looking like a sure thing.
        result = (tree[child + POINTS] - visits) / (visits + 2)
        memory.values[place, RESULT] = _outcome(proof, seat) - DRAW if proof else result
        memory.values[place, DRAW_CHANCE] = (
            _outcome(proof, seat) == DRAW if proof else tree[child + DRAWS] / (visits + 2)
        )
    return chosen


implement(loop.choose, Mcts, _search)
