"""Monte Carlo tree search with rapid action value estimation (RAVE), for any game.

A simulation also counts for every later move of the same seat, as if that had been made first. These shared results
guide the search until a move has enough of its own. In the tree and in rollouts it takes a win and blocks a loss.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from common.compiled import Reals2D, Wholes, implement, inlined, kernel, unsigned
from games.interface import Game
from games.kernel import CHANCE, MOVER, OVER, copy_into
from games.outcomes import DRAW, MAX_PLAYERS
from players.policies.loop import Chooser, Turn
from players.policies.searches import alertness
from players.policies.searches import tree as trees
from players.policies.searches.tree import ROOT, at

EXPLORATION = 2.0  # divided among a node's children: where there are many, the shared results explore enough
EQUIVALENCE = 1_500  # the visits at which a move's own results count for as much as any number of shared ones
EXPAND_AFTER = 2  # visits
PRIOR = 4  # imagined shared visits with no result
CHILD_WORK = 8  # to weigh a child and share a result with it, in the units of `Rules.move_work`
CHECKS = 5  # in advice, the simulations for each move that the search left out
_SLOT_BITS = 12  # of a seat's part of `Rave.marks`


class Rave(NamedTuple):
    alert: alertness.Alertness
    simulations: int
    work: int
    look_work: int  # the game's `Rules.alert_work`
    advising: bool
    values: Reals2D  # as in `SearchMemory`
    state: Wholes
    legal: Wholes
    marks: Wholes  # a hash table of the moves that each seat has made, each with the number of its simulation
    path: trees.Path
    tree: trees.Tree


def search_for(game: Game, simulations: int, work: int, advising: bool) -> Rave:
    """A search stops early once it has done this much work, in the units of `Rules.move_work`."""
    most_simulations = simulations + CHECKS * game.max_legal
    return Rave(
        alert=alertness.alertness_for(game),
        simulations=simulations,
        work=work,
        look_work=game.rules.alert_work,
        advising=advising,
        values=np.zeros((game.max_legal, 2)),
        state=game.first_state.copy(),
        legal=np.empty(game.max_legal, np.int64),
        marks=np.empty(MAX_PLAYERS << _SLOT_BITS, np.int64),
        path=trees.empty_path(game, most_simulations),
        tree=trees.empty_tree(game, most_simulations),
    )


@inlined
def _estimate(child: Any) -> float:
    """Its mean points. The more shared results there are, the less each counts, since they all have the same bias."""
    weight = 1 + child.shared_visits * (1 / EQUIVALENCE)
    points = child.points * weight + (child.shared_points + PRIOR * DRAW)
    visits = child.visits * weight + (child.shared_visits + PRIOR)
    return points / visits


@inlined
def _most_promising(tree: np.ndarray, node: Any, seat: int) -> int:
    best = node.first_child
    top = -1.0
    spread = EXPLORATION / node.children * math.sqrt(math.log(node.visits))
    for place in trees.children_of(node):
        child = at(tree, place)
        bound = _estimate(child) + spread
        if child.proof:
            bound = trees.outcome(child.proof, seat)
        elif bound > top:  # most children are ruled out without a square root
            bound = bound - spread + spread / math.sqrt(child.visits + 1)
        if bound > top:
            best = place
            top = bound
    return best


@inlined
def _slot(move: int, seat: int) -> int:
    folded = move ^ (move >> _SLOT_BITS) ^ (move >> (2 * _SLOT_BITS))
    return unsigned((seat << _SLOT_BITS) | (folded & ((1 << _SLOT_BITS) - 1)))


@inlined
def _mark(simulation: int, move: int) -> int:
    return (simulation << 32) | (move & 0xFFFFFFFF)


@inlined
def _share(search: Rave, depth: int, leaf: int, played: int, result: int) -> int:
    """Count a result for each child on the path whose move its seat went on to make. Returns the children seen."""
    tree, marks = search.tree, search.marks
    simulation = tree[ROOT].visits
    for packed in search.alert.memory.played[:played]:
        move = packed // MAX_PLAYERS
        marks[_slot(move, packed % MAX_PLAYERS)] = _mark(simulation, move)
    node = at(tree, leaf)
    seen = 0
    for step in range(depth - 1, -1, -1):
        parent = at(tree, at(search.path, step).node)
        seat = at(search.path, step).seat
        if seat != CHANCE:
            marks[_slot(node.move, seat)] = _mark(simulation, node.move)
            points = trees.outcome(result, seat)
            for place in trees.children_of(parent):
                child = at(tree, place)
                was_made = marks[_slot(child.move, seat)] == _mark(simulation, child.move)
                child.shared_visits += was_made  # a branch here would be mispredicted half of the time
                child.shared_points += was_made * points
        seen += parent.children
        node = parent
    return seen


@kernel
def _simulate(search: Rave, root: np.ndarray, place: int, used: int, generator: np.ndarray) -> tuple[int, int]:
    """Run a simulation through a child of the root. Returns how many nodes are used, and the children seen."""
    referee, state, tree, path = search.alert.referee, search.state, search.tree, search.path
    copy_into(state, root)
    path[0].node = ROOT
    path[0].seat = state[MOVER]
    depth = 1
    referee.apply(state, at(tree, place).move)
    while state[MOVER] != OVER and depth < len(path):
        node = at(tree, place)
        seat = state[MOVER]
        if node.visits < EXPAND_AFTER or node.proof:
            break
        if node.children == 0:
            if seat == CHANCE:
                count = referee.legal_moves(state, search.legal)
            else:
                count = alertness.alert_moves(search.alert, state, search.legal)
            if used + count > len(tree):
                break
            used = trees.expand(tree, place, used, search.legal[:count], generator)
        at(path, depth).node = place
        at(path, depth).seat = seat
        depth += 1
        if seat == CHANCE:
            place = trees.drawn_child(referee, state, tree, place, generator)
        else:
            place = _most_promising(tree, node, seat)
        referee.apply(state, at(tree, place).move)
    if state[MOVER] == OVER:
        at(tree, place).proof = trees.result_of(state)
    result = at(tree, place).proof
    played = 0
    if not result:
        played = alertness.play_out(search.alert, state, search.legal, generator)
        result = trees.result_of(state)
    search.alert.memory.looks[0] -= depth
    seen = _share(search, depth, place, played, result)
    trees.credit(tree, path[:depth], place, result)
    return used, seen


@inlined
def _plant(search: Rave, turn: Turn) -> tuple[int, int]:
    """Give the root its alert moves. For advice, the moves that are left out get the nodes before those.

    Returns how many nodes are used, and how many moves were left out.
    """
    tree, legal = search.tree, search.legal
    copy_into(search.state, turn.state)
    count = alertness.alert_moves(search.alert, search.state, legal)
    left_out = 0
    if search.advising:
        for move in turn.moves:
            kept = False
            for i in range(count):
                kept |= legal[i] == move
            if not kept:
                legal[count + left_out] = move
                left_out += 1
    trees.plant(tree)
    used = trees.expand(tree, ROOT, 1, legal[count : count + left_out], turn.generator)
    return trees.expand(tree, ROOT, used, legal[:count], turn.generator), left_out


@inlined
def _advise(search: Rave, turn: Turn, best: int) -> None:
    tree = search.tree
    seat = turn.state[MOVER]
    top = trees.outcome(at(tree, best).proof, seat) if at(tree, best).proof else _estimate(at(tree, best))
    for place in range(1, 1 + len(turn.moves)):
        # The others were tried less, so one that seems better has more likely been lucky.
        points = top if place == best else max(min(_estimate(at(tree, place)), top - 0.001), 0.0)
        trees.write_value(at(tree, place), seat, points - DRAW, turn.moves, search.values)


def choose(search: Rave, turn: Turn, record: Any) -> tuple[int, bool]:
    tree = search.tree
    seat = turn.state[MOVER]
    looks = search.alert.memory.looks
    looks[0] = search.work // search.look_work
    for slot in range(len(search.marks)):
        search.marks[slot] = 0
    used, left_out = _plant(search, turn)
    forced = tree[ROOT].children == 1 and not search.advising
    seen = 0
    cut_short = False
    for number in range(0 if forced else search.simulations + CHECKS * left_out):
        searching = number < search.simulations  # after that, it checks the moves that were left out
        if searching and tree[ROOT].proof:
            continue
        if looks[0] * search.look_work < seen * CHILD_WORK:
            cut_short = True
            break
        child = _most_promising(tree, tree[ROOT], seat) if searching else 1 + number % left_out
        used, children = _simulate(search, turn.state, child, used, turn.generator)
        seen += children
    best = trees.best_child(tree, seat)
    if search.advising:
        _advise(search, turn, best)
    return trees.place_of(at(tree, best).move, turn.moves), cut_short


PART = implement(Chooser, Rave, choose)
