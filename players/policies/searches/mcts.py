"""Monte Carlo tree search for any game: UCT with one random rollout a simulation.

Like OpenSpiel's bot, it tries every move once before any twice, and passes proved results up the tree.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from common.compiled import Reals2D, Wholes, implement, inlined
from games.interface import Game
from games.kernel import CHANCE, MOVER, OVER, Referee, Rollouts, copy_into
from players.policies.loop import Chooser, Turn
from players.policies.searches import tree as trees
from players.policies.searches.tree import ROOT, at

EXPLORATION = 2.0  # for results from -1 to 1


class Mcts(NamedTuple):
    referee: Referee
    rollouts: Rollouts
    simulations: int
    most_moves: int  # in all of a search's simulations together
    advising: bool
    values: Reals2D  # as in `SearchMemory`
    state: Wholes
    legal: Wholes
    path: trees.Path
    tree: trees.Tree


def search_for(game: Game, simulations: int, work: int, advising: bool) -> Mcts:
    """A search stops early once it has done this much work, in the units of `Rules.move_work`."""
    return Mcts(
        referee=game.referee,
        rollouts=game.rollouts,
        simulations=simulations,
        most_moves=work // game.rules.move_work,
        advising=advising,
        values=np.zeros((game.max_legal, 2)),
        state=game.first_state.copy(),
        legal=np.empty(game.max_legal, np.int64),
        path=trees.empty_path(game, simulations),
        tree=trees.empty_tree(game, simulations),
    )


@inlined
def _most_promising(tree: np.ndarray, node: Any, seat: int) -> int:
    best = node.first_child
    top = -1.0
    spread = EXPLORATION * math.sqrt(math.log(node.visits))
    for place in trees.children_of(node):
        child = at(tree, place)
        if child.visits == 0:
            return place
        share = 1 / child.visits
        bound = trees.outcome(child.proof, seat) if child.proof else child.points * share + spread * math.sqrt(share)
        if bound > top:
            best = place
            top = bound
    return best


@inlined
def _simulate(search: Mcts, used: int, generator: np.ndarray) -> tuple[int, int]:
    """Go down the tree, roll out, and credit the path. Returns how many nodes are used, and the moves made."""
    referee, state, tree = search.referee, search.state, search.tree
    place = ROOT
    depth = 0
    while state[MOVER] != OVER and at(tree, place).visits and not at(tree, place).proof and depth < len(search.path):
        seat = state[MOVER]
        if at(tree, place).children == 0:
            count = referee.legal_moves(state, search.legal)
            if used + count > len(tree):
                break
            used = trees.expand(tree, place, used, search.legal[:count], generator)
        at(search.path, depth).node = place
        at(search.path, depth).seat = seat
        depth += 1
        if seat == CHANCE:
            place = trees.drawn_child(referee, state, tree, place, generator)
        else:
            place = _most_promising(tree, at(tree, place), seat)
        referee.apply(state, at(tree, place).move)
    if state[MOVER] == OVER:
        at(tree, place).proof = trees.result_of(state)
    result = at(tree, place).proof
    made = depth
    if not result:
        made += search.rollouts.play_out(state, search.legal, generator)
        result = trees.result_of(state)
    trees.credit(tree, search.path[:depth], place, result)
    return used, made


def choose(search: Mcts, turn: Turn, record: Any) -> tuple[int, bool]:
    tree = search.tree
    seat = turn.state[MOVER]
    trees.plant(tree)
    used = trees.expand(tree, ROOT, 1, turn.moves, turn.generator)
    forced = len(turn.moves) == 1 and not search.advising
    moves_left = search.most_moves
    cut_short = False
    for _ in range(search.simulations):
        if tree[ROOT].proof or forced:
            break
        if moves_left < 0:
            cut_short = True
            break
        copy_into(search.state, turn.state)
        used, made = _simulate(search, used, turn.generator)
        moves_left -= made
    if search.advising:
        for place in trees.children_of(tree[ROOT]):
            child = at(tree, place)
            # Two imagined visits with no result keep a single lucky rollout from looking like a sure thing.
            estimate = (child.points - child.visits) / (child.visits + 2)
            trees.write_value(child, seat, estimate, turn.moves, search.values)
    best = at(tree, trees.best_child(tree, seat))
    return trees.place_of(best.move, turn.moves), cut_short


PART = implement(Chooser, Mcts, choose)
