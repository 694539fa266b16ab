"""Monte Carlo tree search with rapid action value estimation (RAVE), for any game.

A simulation also counts for every later move of the same seat, as if that had been made first. These shared results
guide the search until a move has enough of its own. In the tree and in rollouts it takes a win and blocks a loss.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from common.compiled import implement, inlined, kernel, unsigned
from games.interface import Game
from games.kernel import CHANCE, MOVER, OVER, alert_moves, apply, copy_into, legal_moves, play_out_alertly
from games.outcomes import DRAW, MAX_PLAYERS
from games.search import AlertMemory, BotParameters, SearchMemory
from players.policies import loop
from players.policies import tree as trees
from players.policies.tree import CHILDREN, FIRST_CHILD, MOVE, NODE, POINTS, PROOF, SHARED, VISITS

EXPLORATION = 2.0  # divided among a node's children: where there are many, the shared results explore enough
EQUIVALENCE = 1_500  # the visits at which a move's own results count for as much as any number of shared ones
EXPAND_AFTER = 2  # visits
PRIOR = 4  # imagined shared visits with no result
CHILD_WORK = 8  # to weigh a child and share a result with it, in the units of `Rules.move_work`
CHECKS = 5  # in advice, the simulations for each move that the search left out

# `BotParameters.options`. From LEGAL_ROOM on they are sizes of the parts of its memory.
SIMULATIONS, WORK, LOOK_WORK, LEGAL_ROOM, PATH_ROOM, PLAYED_ROOM, SCRATCH_ROOM = range(7)
_HALF = 32  # a node's SHARED holds its visits above this bit and their points below; a mark, its stamp and its move
_LOW, _SLOT_BITS = (1 << _HALF) - 1, 12
_MARKS = MAX_PLAYERS << _SLOT_BITS


class Rave(NamedTuple):
    parameters: BotParameters
    memory: SearchMemory


class _Room(NamedTuple):
    state: np.ndarray
    legal: np.ndarray
    path: np.ndarray
    marks: np.ndarray  # a hash table of the moves that each seat has made, stamped with the number of the simulation
    tree: np.ndarray
    alert: AlertMemory


def parameters_for(game: Game, simulations: int, work: int) -> BotParameters:
    """A search stops early once it has done this much work, in the units of `Rules.move_work`."""
    path, tree = trees.room_for(game, simulations + CHECKS * game.max_legal)
    rooms = game.max_legal, path, game.max_moves, game.alert_scratch
    options = np.array([simulations, work, game.rules.alert_work, *rooms], float)
    wholes = 3 * len(game.first_state) + game.max_legal + sum(rooms) + _MARKS + 1 + tree
    return BotParameters(options=options, wholes=wholes)


@inlined
def _split(whole: np.ndarray, size: float) -> tuple[np.ndarray, np.ndarray]:
    return whole[: int(size)], whole[int(size) :]


@inlined
def _room(whole: np.ndarray, options: np.ndarray, state_size: int) -> _Room:
    state, whole = _split(whole, state_size)
    child, whole = _split(whole, state_size)
    trial, whole = _split(whole, state_size)
    legal, whole = _split(whole, options[LEGAL_ROOM])
    replies, whole = _split(whole, options[LEGAL_ROOM])
    path, whole = _split(whole, options[PATH_ROOM])
    played, whole = _split(whole, options[PLAYED_ROOM])
    scratch, whole = _split(whole, options[SCRATCH_ROOM])
    marks, whole = _split(whole, _MARKS)
    return _Room(state, legal, path, marks, whole[1:], AlertMemory(child, trial, replies, scratch, played, whole[:1]))


@inlined
def _estimate(tree: np.ndarray, child: int) -> float:
    """Its mean points. The more shared results there are, the less each counts, since they all have the same bias."""
    shared = tree[unsigned(child + SHARED)]
    weight = 1 + (shared >> _HALF) * (1 / EQUIVALENCE)
    points = tree[unsigned(child + POINTS)] * weight + ((shared & _LOW) + PRIOR * DRAW)
    return points / (tree[unsigned(child + VISITS)] * weight + ((shared >> _HALF) + PRIOR))


@inlined
def _most_promising(tree: np.ndarray, node: int, seat: int) -> int:
    first, count = tree[node + FIRST_CHILD], tree[node + CHILDREN]
    best, top, spread = first, -1.0, EXPLORATION / count * math.sqrt(math.log(tree[node + VISITS]))
    for child in range(first, first + count * NODE, NODE):
        bound = _estimate(tree, child) + spread
        if bound > top or tree[unsigned(child + PROOF)]:  # most children are ruled out without a square root
            visits, proof = tree[unsigned(child + VISITS)], tree[unsigned(child + PROOF)]
            bound = trees.outcome(proof, seat) if proof else bound - spread + spread / math.sqrt(visits + 1)
            if bound > top:
                best, top = child, bound
    return best


@inlined
def _slot(move: int, seat: int) -> int:
    return unsigned(seat << _SLOT_BITS | (move ^ move >> _SLOT_BITS ^ move >> 2 * _SLOT_BITS) & (1 << _SLOT_BITS) - 1)


@inlined
def _share(room: _Room, depth: int, node: int, played: int, result: int) -> int:
    """Count a result for each child on the path whose move its seat went on to make. Returns the children seen."""
    tree, marks, stamp, seen = room.tree, room.marks, room.tree[VISITS] << _HALF, 0
    for i in range(played):
        move, seat = room.alert.played[i] // MAX_PLAYERS, room.alert.played[i] % MAX_PLAYERS
        marks[_slot(move, seat)] = stamp | move & _LOW
    for at in range(depth - 2, -2, -2):
        parent, seat = room.path[at], room.path[at + 1]
        if seat != CHANCE:
            marks[_slot(tree[node + MOVE], seat)] = stamp | tree[node + MOVE] & _LOW
            first, visit = tree[parent + FIRST_CHILD], 1 << _HALF | trees.outcome(result, seat)
            for child in range(first, first + tree[parent + CHILDREN] * NODE, NODE):
                move = tree[unsigned(child + MOVE)]
                tree[unsigned(child + SHARED)] += visit & -(marks[_slot(move, seat)] == stamp | move & _LOW)
        node, seen = parent, seen + tree[parent + CHILDREN]
    return seen


@kernel
def _simulate(tables: Any, turn: loop.Turn, room: _Room, node: int, used: int) -> tuple[int, int]:
    """Run a simulation through a child of the root. Returns how much of the tree is used, and the children seen."""
    state, legal, path, tree, generator = room.state, room.legal, room.path, room.tree, turn.generator
    copy_into(state, turn.state)
    path[0], path[1], depth = 0, state[MOVER], 2
    apply(tables, state, tree[node + MOVE])
    while state[MOVER] != OVER and tree[node + VISITS] >= EXPAND_AFTER and not tree[node + PROOF]:
        seat = state[MOVER]
        if tree[node + CHILDREN] == 0:
            count = (
                legal_moves(tables, state, legal) if seat == CHANCE else alert_moves(tables, state, legal, room.alert)
            )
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
    result, played = tree[node + PROOF], 0
    if not result:
        played = play_out_alertly(tables, state, legal, room.alert, generator)
        result = trees.result_of(state)
    room.alert.looks[0] -= depth // 2
    seen = _share(room, depth, node, played, result)
    trees.credit(tree, path[:depth], node, result)
    return used, seen


@inlined
def _plant(tables: Any, turn: loop.Turn, room: _Room, advising: bool) -> int:
    """Give the root its alert moves. For advice, the moves that are left out get the nodes before those."""
    tree, legal, left_out = room.tree, room.legal, 0
    copy_into(room.state, turn.state)
    count = alert_moves(tables, room.state, legal, room.alert)
    for move in turn.moves[: len(turn.moves) * advising]:
        kept = False
        for i in range(count):
            kept |= legal[i] == move
        if not kept:
            legal[count + left_out], left_out = move, left_out + 1
    tree[VISITS], tree[PROOF] = 1, 0
    used = trees.expand(tree, 0, NODE, legal[count : count + left_out], turn.generator)
    return trees.expand(tree, 0, used, legal[:count], turn.generator)


def _search(bot: Rave, tables: Any, turn: loop.Turn, record: Any) -> int:
    (parameters, memory), options, seat = bot, bot.parameters.options, turn.state[MOVER]
    room = _room(memory.whole[: parameters.wholes], options, len(turn.state))
    tree, looks, seen = room.tree, room.alert.looks, 0
    looks[0] = int(options[WORK] / options[LOOK_WORK])
    for slot in range(_MARKS):
        room.marks[slot] = 0
    used = _plant(tables, turn, room, memory.advising)
    simulations, left_out = int(options[SIMULATIONS]), tree[FIRST_CHILD] // NODE - 1
    for number in range(simulations + CHECKS * left_out if tree[CHILDREN] > 1 or memory.advising else 0):
        searching = number < simulations
        if searching and tree[PROOF]:
            continue
        if looks[0] * options[LOOK_WORK] < seen * CHILD_WORK:
            memory.cut_short[0] = True
            turn.cut_short[0] += 1
            break
        child = _most_promising(tree, 0, seat) if searching else (1 + number % left_out) * NODE
        used, children = _simulate(tables, turn, room, child, used)
        seen += children
    best = trees.best_child(tree, seat)
    top = trees.outcome(tree[best + PROOF], seat) if tree[best + PROOF] else _estimate(tree, best)
    for child in range(NODE, NODE + len(turn.moves) * NODE * memory.advising, NODE):
        # The others were tried less, so one that seems better has more likely been lucky.
        points = top if child == best else max(min(_estimate(tree, child), top - 0.001), 0.0)
        trees.write_value(tree, child, seat, points - DRAW, memory.values[trees.place_of(tree, child, turn.moves)])
    return trees.place_of(tree, best, turn.moves)


implement(loop.choose, Rave, _search)
