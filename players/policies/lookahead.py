"""A search that is guided by an evaluation of moves: PUCT without rollouts, on a graph of positions.

Opening a position has its moves evaluated once. Those are their first estimates, and give their priors. Values are
chances of winning and of losing, for each seat, and every seat is taken to want what the searcher wants. A position
that two lines lead to is one node. A node is settled once no more search can change it, and the search then passes it
by, so that a large enough one solves the game whatever the evaluation says.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from common.compiled import inlined, kernel, unsigned
from games import outcomes
from games.interface import Game
from games.kernel import CHANCE, MOVER, OUTCOMES, OVER, apply, copy_into, event_chance, legal_moves

EXPLORATION, SHARPNESS = 1.25, 3.0  # of PUCT, and of the softmax that gives the priors
MAX_EDGES = 3_000_000
MAX_EVENTS = 8  # the search stops short of chance that can bring more than these
HASTE = 1e-6  # a proved result loses this much of its size with each move that it takes

OPEN, SETTLED, PROVED = range(3)
UNOPENED, HORIZON = -1, -2  # in place of an edge's child
WIN, LOSE = range(2)
NODE = np.dtype(
    [(name, "i8") for name in ("key", "first", "count", "mover", "status", "distance", "best")]
    + [("chances", "f8", (outcomes.MAX_PLAYERS, 2))]
)
EDGE = np.dtype([("move", "i8"), ("child", "i8"), *((name, "f4") for name in ("visits", "prior", "win", "lose"))])


class Aims(NamedTuple):
    """How much a seat likes to win and dislikes to lose, the larger being 1; and how the seats share the wins."""

    for_win: float
    for_loss: float
    players: int
    winners: int


class Graph(NamedTuple):
    positions: int  # how many may be opened
    work: int  # and how much may be done, in the units of `Rules.move_work`
    aims: Aims
    nodes: np.ndarray  # the first is the root
    edges: np.ndarray  # a node's lie side by side, in the order of its legal moves
    slots: np.ndarray  # a hash table of nodes, counted from 1
    path: np.ndarray
    state: np.ndarray
    legal: np.ndarray
    used: np.ndarray  # nodes, edges, opened positions, work


NODES, EDGES, OPENED, WORK = range(4)


def graph_for(game: Game, positions: int, work: int, for_win: float, for_loss: float) -> Graph:
    # One who does not care for a win or a loss still prefers the one, so that a proof is never thrown away.
    for_win, for_loss = (max(each / max(for_win, for_loss), 1e-3) for each in (for_win, for_loss))
    nodes = positions + 3**game.rules.players  # all endings with the same outcomes are one node
    return Graph(
        *(positions, work, Aims(for_win, for_loss, game.rules.players, game.rules.winners)),
        nodes=np.empty(nodes, NODE),
        edges=np.empty(min(positions * game.max_legal, MAX_EDGES), EDGE),
        slots=np.empty(2 << nodes.bit_length(), np.int32),
        path=np.empty(positions + 1, np.int32),
        state=game.first_state.copy(),
        legal=np.empty(game.max_legal, np.int64),
        used=np.zeros(4, np.int64),
    )


def evaluate(evaluation: Any, tables: Any, state: np.ndarray, moves: np.ndarray, context: int, edges: Any) -> int:
    """Give each move's edge the mover's chances to `win` and `lose`, and as its `prior` a score from -1 to 1.

    Returns the work that this took.
    """
    raise NotImplementedError


@inlined
def for_another(players: int, winners: int, win: float, lose: float) -> tuple[float, float]:
    """Another seat's chances, from the mover's. The others are taken to be alike."""
    theirs = (win * (winners - 1) + lose * winners) / (players - 1)
    return theirs, win + lose - theirs


@inlined
def chances(aims: Aims, nodes: np.ndarray, edge: Any, mover: int, seat: int) -> tuple[float, float]:
    """A seat's chances after a move. Its first estimate counts as one visit, until the child is settled."""
    win, lose = edge.win + 0.0, edge.lose + 0.0  # in double precision
    if seat != mover:
        win, lose = for_another(aims.players, aims.winners, win, lose)
    if edge.child < 0:
        return win, lose
    child = nodes[unsigned(edge.child)]
    share = 0.0 if child.status else 1 / (1 + edge.visits)
    found = child.chances[unsigned(seat)]
    return found[WIN] + share * (win - found[WIN]), found[LOSE] + share * (lose - found[LOSE])


@inlined
def status(nodes: np.ndarray, edge: Any) -> int:
    return nodes[unsigned(edge.child)].status if edge.child >= 0 else SETTLED if edge.child == HORIZON else OPEN


@inlined
def worth(aims: Aims, nodes: np.ndarray, edge: Any, mover: int) -> float:
    """A move's worth to its mover. Only a proved result can be worth quite 1 or -1."""
    win, lose = chances(aims, nodes, edge, mover, mover)
    value = aims.for_win * win - aims.for_loss * lose
    return value * (1 - HASTE * nodes[edge.child].distance if status(nodes, edge) == PROVED else 0.99)


@kernel
def _update_choice(aims: Aims, nodes: np.ndarray, node: Any, edges: np.ndarray) -> None:
    """Its value is halfway from its open moves' mean, by visits, to their best; or a settled move's, if better."""
    seat, weakest, total, visits = node.mover, PROVED, 0.0, 0.0
    best_open, best_settled, top_open, top_settled = -1, -1, -np.inf, -np.inf
    for i in range(len(edges)):
        value, known = worth(aims, nodes, edges[i], seat), status(nodes, edges[i])
        weakest = min(weakest, known)
        if known and value > top_settled:
            best_settled, top_settled = i, value
        elif not known:
            total, visits = total + edges[i].visits * value, visits + edges[i].visits
            if value > top_open:
                best_open, top_open = i, value
    if best_settled >= 0 and status(nodes, edges[best_settled]) == PROVED:
        child = nodes[edges[best_settled].child]
        node.distance = child.distance + 1
        weakest = PROVED if child.chances[seat, WIN] == 1 else weakest
    extra = 1 + visits
    takes_settled = weakest != OPEN or top_settled >= (total + extra * top_open) / (visits + extra)
    node.status, node.best = weakest, best_settled if weakest != OPEN or top_settled >= top_open else best_open
    for each in range(aims.players):
        win, lose = chances(aims, nodes, edges[best_settled if takes_settled else best_open], seat, each)
        if visits and not takes_settled:
            win, lose = win * extra, lose * extra
            for edge in edges:
                if edge.visits and not status(nodes, edge):
                    more = chances(aims, nodes, edge, seat, each)
                    win, lose = win + edge.visits * more[WIN], lose + edge.visits * more[LOSE]
            win, lose = win / (visits + extra), lose / (visits + extra)
        node.chances[each, WIN], node.chances[each, LOSE] = win, lose


@kernel
def _update_chance(aims: Aims, nodes: np.ndarray, node: Any, edges: np.ndarray) -> None:
    """Its value is the mean of its events by their probabilities. Until all have been opened, it keeps its first."""
    weakest, total = PROVED, 0.0
    for edge in edges:
        if edge.child == UNOPENED:
            return
        weakest, total = min(weakest, status(nodes, edge)), total + edge.prior
    for seat in range(aims.players):
        win = lose = 0.0
        for edge in edges:
            found = nodes[edge.child].chances[seat] if edge.child >= 0 else node.chances[seat]
            win, lose = win + edge.prior * found[WIN], lose + edge.prior * found[LOSE]
        node.chances[seat, WIN], node.chances[seat, LOSE] = win / total, lose / total
    node.status = weakest


@inlined
def _select(aims: Aims, nodes: np.ndarray, node: Any, edges: np.ndarray) -> int:
    """The place of the open edge to follow; -1 if other lines have settled them all."""
    chosen, top, visits = -1, -np.inf, 1.0
    for edge in edges:
        visits += edge.visits
    reach = EXPLORATION * math.sqrt(visits)
    for i in range(len(edges)):
        if not status(nodes, edges[i]):
            if node.mover == CHANCE:
                bound = edges[i].prior / (edges[i].visits + 1e-9)
            else:
                bound = worth(aims, nodes, edges[i], node.mover) + reach * edges[i].prior / (1 + edges[i].visits)
            if bound > top:
                chosen, top = i, bound
    return chosen


@inlined
def _key(state: np.ndarray, players: int) -> int:
    key = np.uint64(0)
    for number in state[: OUTCOMES + players] if state[MOVER] == OVER else state:
        key = (key ^ key >> np.uint64(29) ^ np.uint64(number)) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    return np.int64(key >> np.uint64(1))  # type: ignore[return-value]


@kernel
def _node_of(evaluation: Any, tables: Any, graph: Graph, context: int, edge: Any, mover: int) -> int:
    """The node of `graph.state`, which is opened if it is new. `mover` has just moved into it, by this edge."""
    state, used, aims = graph.state, graph.used, graph.aims
    key, mask = _key(state, aims.players), len(graph.slots) - 1
    slot = key >> 20 & mask
    while graph.slots[slot]:
        if graph.nodes[graph.slots[slot] - 1].key == key:
            return graph.slots[slot] - 1
        slot = slot + 1 & mask
    count = 0 if state[MOVER] == OVER else legal_moves(tables, state, graph.legal)
    if state[MOVER] == CHANCE and count > MAX_EVENTS:
        return HORIZON
    node, edges = graph.nodes[used[NODES]], graph.edges[used[EDGES] : used[EDGES] + count]
    node.first, node.count, node.mover, node.key = used[EDGES], count, state[MOVER], key
    node.status, node.distance, node.best = OPEN if count else PROVED, 0, 0
    used[NODES], used[EDGES], used[OPENED] = used[NODES] + 1, used[EDGES] + count, used[OPENED] + (count > 0)
    graph.slots[slot] = used[NODES]
    for i in range(count):
        edges[i].move, edges[i].child, edges[i].visits = graph.legal[i], UNOPENED, 0
    if state[MOVER] >= 0:
        used[WORK] += evaluate(evaluation, tables, state, graph.legal[:count], context, edges)
        total = 0.0
        for each in edges:
            each.prior = math.exp(SHARPNESS * each.prior)
            total += each.prior
        for each in edges:
            each.prior /= total
        _update_choice(aims, graph.nodes, node, edges)
        return used[NODES] - 1
    for i in range(count):
        edges[i].prior, edges[i].win, edges[i].lose = event_chance(tables, state, graph.legal[i]), edge.win, edge.lose
        node.best = i if edges[i].prior > edges[node.best].prior else node.best
    for seat in range(aims.players):
        outcome = state[OUTCOMES + seat]
        found = np.float64(outcome == outcomes.WIN), np.float64(outcome == outcomes.LOSE)
        node.chances[seat, WIN], node.chances[seat, LOSE] = (
            chances(aims, graph.nodes, edge, mover, seat) if count else found
        )
    return used[NODES] - 1


@kernel
def _simulate(evaluation: Any, tables: Any, graph: Graph, context: int) -> None:
    """Go down from `graph.state`, the root's, to a move that has no node yet. Then update the nodes on the way."""
    state, nodes, path, aims = graph.state, graph.nodes, graph.path, graph.aims
    searcher = mover = state[MOVER]
    at = depth = 0
    while at >= 0:
        node = nodes[at]
        path[depth], depth, at = at, depth + 1, UNOPENED
        graph.used[WORK] += 100 + 10 * node.count + len(state)
        place = _select(aims, nodes, node, graph.edges[node.first : node.first + node.count])
        if place >= 0:
            edge = graph.edges[node.first + place]
            mover, at = mover if state[MOVER] == CHANCE else state[MOVER], edge.child
            edge.visits += 1
            apply(tables, state, edge.move)
            if at == UNOPENED:
                edge.child = _node_of(evaluation, tables, graph, context * (state[MOVER] == searcher), edge, mover)
    for step in range(depth):
        node = nodes[path[depth - 1 - step]]
        if node.mover == CHANCE:
            _update_chance(aims, nodes, node, graph.edges[node.first : node.first + node.count])
        else:
            _update_choice(aims, nodes, node, graph.edges[node.first : node.first + node.count])


@kernel
def search(evaluation: Any, tables: Any, graph: Graph, root: np.ndarray, context: int, positions: int) -> bool:
    """Grow the graph from a position. Returns whether it was cut short. It does not know the others' contexts."""
    graph.slots[:] = 0
    graph.used[:] = 0
    copy_into(graph.state, root)
    _node_of(evaluation, tables, graph, context, graph.edges[0], root[MOVER])
    while graph.used[OPENED] < positions and not graph.nodes[0].status:
        if graph.used[WORK] > graph.work or graph.used[EDGES] + len(graph.legal) > len(graph.edges):
            return True
        copy_into(graph.state, root)
        _simulate(evaluation, tables, graph, context)
    return False


def line_after(graph: Graph, edge: Any, longest: int) -> list[int]:
    """The moves that it expects, from this one on. Where chance decides, that is the likeliest event."""
    moves = [int(edge["move"])]
    while edge["child"] >= 0 and (node := graph.nodes[edge["child"]])["count"] and len(moves) < longest:
        edge = graph.edges[node["first"] + node["best"]]
        moves.append(int(edge["move"]))
    return moves
