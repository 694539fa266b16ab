"""A search that is guided by an AI's judgements: PUCT without rollouts, on a graph of positions.

Opening a position has its moves judged once. Those are their first estimates, and give their priors. Values are
chances of winning and of losing, for each seat, and every seat is taken to want what the searcher wants. A position
that two lines lead to is one node. A node is settled once no more search can change it, and the search then passes it
by, so that a large enough one solves the game whatever the judgements say.
"""

import math
from typing import Annotated, Any, NamedTuple

import numpy as np

from common.compiled import Reals2D, Wholes, inlined, kernel, unsigned
from games import outcomes
from games.interface import Game
from games.kernel import CHANCE, MOVER, OUTCOMES, OVER, Referee, copy_into
from players.ai import labels
from players.ai.scorer import JUDGEMENT, SCORE, Judge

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
USED = np.dtype([(name, "i8") for name in ("nodes", "edges", "opened", "work")])


class Graph(NamedTuple):
    referee: Referee
    judge: Judge
    positions: int  # how many may be opened
    work: int  # and how much may be done, in the units of `Rules.move_work`
    highest_score: float  # of a judgement
    for_win: float  # how much a seat likes to win and dislikes to lose, the larger being 1
    for_loss: float
    players: int
    winners: int
    nodes: Annotated[np.ndarray, NODE, 1]  # the first is the root
    edges: Annotated[np.ndarray, EDGE, 1]  # a node's lie side by side, in the order of its legal moves
    slots: Annotated[np.ndarray, np.int32, 1]  # a hash table of nodes, counted from 1
    path: Annotated[np.ndarray, np.int32, 1]
    used: Annotated[np.ndarray, USED, 1]  # one record
    state: Wholes
    legal: Wholes
    judgements: Reals2D


def graph_for(game: Game, judge: Judge, positions: int, work: int, for_win: float, for_loss: float) -> Graph:
    """`for_win` and `for_loss` are the AI's `formulae.stakes`."""
    highest = max(for_win, for_loss)
    nodes = positions + 3**game.rules.players  # all endings with the same outcomes are one node
    return Graph(
        referee=game.referee,
        judge=judge,
        positions=positions,
        work=work,
        highest_score=highest,
        # One who does not care for a win or a loss still prefers the one, so that a proof is never thrown away.
        for_win=max(for_win / highest, 1e-3),
        for_loss=max(for_loss / highest, 1e-3),
        players=game.rules.players,
        winners=game.rules.winners,
        nodes=np.empty(nodes, NODE),
        edges=np.empty(min(positions * game.max_legal, MAX_EDGES), EDGE),
        slots=np.empty(2 << nodes.bit_length(), np.int32),
        path=np.empty(positions + 1, np.int32),
        used=np.zeros(1, USED),
        state=game.first_state.copy(),
        legal=np.empty(game.max_legal, np.int64),
        judgements=np.empty((game.max_legal, JUDGEMENT)),
    )


@inlined
def _span(node: Any) -> slice:
    """Where its edges lie."""
    return slice(node.first, node.first + node.count)


@inlined
def _for_another(graph: Graph, win: float, lose: float) -> tuple[float, float]:
    """Another seat's chances, from the mover's. The others are taken to be alike."""
    theirs = (win * (graph.winners - 1) + lose * graph.winners) / (graph.players - 1)
    return theirs, win + lose - theirs


@inlined
def chances(graph: Graph, edge: Any, mover: int, seat: int) -> tuple[float, float]:
    """A seat's chances after a move. Its first estimate counts as one visit, until the child is settled."""
    win, lose = edge.win + 0.0, edge.lose + 0.0  # in double precision
    if seat != mover:
        win, lose = _for_another(graph, win, lose)
    if edge.child < 0:
        return win, lose
    child = graph.nodes[unsigned(edge.child)]
    share = 1 / (1 + edge.visits) if child.status == OPEN else 0.0
    found_win = child.chances[unsigned(seat), WIN]
    found_lose = child.chances[unsigned(seat), LOSE]
    return found_win + share * (win - found_win), found_lose + share * (lose - found_lose)


@inlined
def _status(graph: Graph, edge: Any) -> int:
    if edge.child >= 0:
        return graph.nodes[unsigned(edge.child)].status
    return SETTLED if edge.child == HORIZON else OPEN


@inlined
def worth(graph: Graph, edge: Any, mover: int) -> float:
    """A move's worth to its mover. Only a proved result can be worth quite 1 or -1."""
    win, lose = chances(graph, edge, mover, mover)
    value = graph.for_win * win - graph.for_loss * lose
    if _status(graph, edge) == PROVED:
        return value * (1 - HASTE * graph.nodes[unsigned(edge.child)].distance)
    return value * 0.99


@kernel
def _update_choice(graph: Graph, node: Any) -> None:
    """Its value is halfway from its open moves' mean, by visits, to their best; or a settled move's, if better."""
    edges = graph.edges[_span(node)]
    seat = node.mover
    weakest = PROVED
    total = visits = 0.0  # of the open moves
    best_open = best_settled = -1
    top_open = top_settled = -np.inf
    for i in range(len(edges)):
        value = worth(graph, edges[i], seat)
        status = _status(graph, edges[i])
        weakest = min(weakest, status)
        if status == OPEN:
            total += edges[i].visits * value
            visits += edges[i].visits
            if value > top_open:
                best_open = i
                top_open = value
        elif value > top_settled:
            best_settled = i
            top_settled = value
    if best_settled >= 0 and _status(graph, edges[best_settled]) == PROVED:
        child = graph.nodes[edges[best_settled].child]
        node.distance = child.distance + 1
        if child.chances[seat, WIN] == 1:
            weakest = PROVED
    node.status = weakest
    node.best = best_settled if weakest != OPEN or top_settled >= top_open else best_open
    extra = 1 + visits  # the weight of the best open move, beside the others' visits
    takes_settled = weakest != OPEN or top_settled >= (total + extra * top_open) / (visits + extra)
    for each in range(graph.players):
        win, lose = chances(graph, edges[best_settled if takes_settled else best_open], seat, each)
        if visits and not takes_settled:
            win *= extra
            lose *= extra
            for edge in edges:
                if edge.visits and _status(graph, edge) == OPEN:
                    edge_win, edge_lose = chances(graph, edge, seat, each)
                    win += edge.visits * edge_win
                    lose += edge.visits * edge_lose
            win /= visits + extra
            lose /= visits + extra
        node.chances[each, WIN] = win
        node.chances[each, LOSE] = lose


@kernel
def _update_chance(graph: Graph, node: Any) -> None:
    """Its value is the mean of its events by their probabilities. Until all have been opened, it keeps its first."""
    edges = graph.edges[_span(node)]
    weakest = PROVED
    total = 0.0
    for edge in edges:
        if edge.child == UNOPENED:
            return
        weakest = min(weakest, _status(graph, edge))
        total += edge.prior
    for seat in range(graph.players):
        win = lose = 0.0
        for edge in edges:
            after = graph.nodes[edge.child] if edge.child >= 0 else node
            win += edge.prior * after.chances[seat, WIN]
            lose += edge.prior * after.chances[seat, LOSE]
        node.chances[seat, WIN] = win / total
        node.chances[seat, LOSE] = lose / total
    node.status = weakest


@inlined
def _select(graph: Graph, node: Any) -> int:
    """The place of the open edge to follow; -1 if other lines have settled them all."""
    edges = graph.edges[_span(node)]
    visits = 1.0
    for edge in edges:
        visits += edge.visits
    reach = EXPLORATION * math.sqrt(visits)
    chosen = -1
    top = -np.inf
    for i in range(len(edges)):
        edge = edges[i]
        if _status(graph, edge) == OPEN:
            if node.mover == CHANCE:
                bound = edge.prior / (edge.visits + 1e-9)
            else:
                bound = worth(graph, edge, node.mover) + reach * edge.prior / (1 + edge.visits)
            if bound > top:
                chosen = i
                top = bound
    return chosen


@inlined
def _key(state: np.ndarray, players: int) -> Any:
    telling = state[: OUTCOMES + players] if state[MOVER] == OVER else state
    key = np.uint64(0)
    for number in telling:
        key = (key ^ (key >> np.uint64(29)) ^ np.uint64(number)) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(1)
    return np.int64(key >> np.uint64(1))


@kernel
def _open_choice(graph: Graph, node: Any, context: int) -> None:
    edges = graph.edges[_span(node)]
    graph.used[0].work += graph.judge.judge(graph.state, graph.legal[: node.count], context, 0, graph.judgements)
    total = 0.0
    for i in range(len(edges)):
        p = graph.judgements[i]
        edge = edges[i]
        no_outcome = p[labels.TEACH] + p[labels.ACTUAL]  # a young network has some, which must not pass for a draw
        edge.win = p[labels.WIN] + p[labels.UNSTRATEGIC_WIN] + no_outcome / 2
        edge.lose = p[labels.LOSE] + p[labels.STRATEGIC_LOSE] + no_outcome / 2
        edge.prior = math.exp(SHARPNESS * np.float32(p[SCORE] / graph.highest_score))
        total += edge.prior
    for edge in edges:
        edge.prior /= total
    _update_choice(graph, node)


@inlined
def _open_chance(graph: Graph, node: Any, way_in: Any, mover: int) -> None:
    """It starts with the estimate of the move that led to it."""
    edges = graph.edges[_span(node)]
    for i in range(len(edges)):
        edges[i].prior = graph.referee.event_chance(graph.state, edges[i].move)
        edges[i].win = way_in.win
        edges[i].lose = way_in.lose
        if edges[i].prior > edges[node.best].prior:
            node.best = i
    for seat in range(graph.players):
        node.chances[seat, WIN], node.chances[seat, LOSE] = chances(graph, way_in, mover, seat)


@inlined
def _open_ending(graph: Graph, node: Any) -> None:
    node.status = PROVED
    for seat in range(graph.players):
        node.chances[seat, WIN] = graph.state[OUTCOMES + seat] == outcomes.WIN
        node.chances[seat, LOSE] = graph.state[OUTCOMES + seat] == outcomes.LOSE


@kernel
def _node_of(graph: Graph, context: int, way_in: Any, mover: int) -> int:
    """The node of `graph.state`, which is opened if it is new. `mover` has just moved into it, by this edge."""
    state, used = graph.state, graph.used[0]
    key = _key(state, graph.players)
    mask = len(graph.slots) - 1
    slot = (key >> 20) & mask
    while graph.slots[slot]:
        if graph.nodes[graph.slots[slot] - 1].key == key:
            return graph.slots[slot] - 1
        slot = (slot + 1) & mask
    count = 0 if state[MOVER] == OVER else graph.referee.legal_moves(state, graph.legal)
    if state[MOVER] == CHANCE and count > MAX_EVENTS:
        return HORIZON
    place = used.nodes
    node = graph.nodes[place]
    node.key = key
    node.mover = state[MOVER]
    node.first = used.edges
    node.count = count
    node.status = OPEN
    node.distance = node.best = 0
    graph.slots[slot] = place + 1
    used.nodes += 1
    used.edges += count
    for i in range(count):
        edge = graph.edges[node.first + i]
        edge.move = graph.legal[i]
        edge.child = UNOPENED
        edge.visits = 0
    if state[MOVER] == OVER:
        _open_ending(graph, node)
        return place
    used.opened += 1
    if state[MOVER] == CHANCE:
        _open_chance(graph, node, way_in, mover)
    else:
        _open_choice(graph, node, context)
    return place


@kernel
def _simulate(graph: Graph, context: int) -> None:
    """Go down from `graph.state`, the root's, to a move that has no node yet. Then update the nodes on the way."""
    state = graph.state
    searcher = mover = state[MOVER]
    place = depth = 0
    while place >= 0:
        node = graph.nodes[place]
        graph.path[depth] = place
        depth += 1
        graph.used[0].work += 100 + 10 * node.count + len(state)
        chosen = _select(graph, node)
        if chosen < 0:
            break
        edge = graph.edges[node.first + chosen]
        if state[MOVER] != CHANCE:
            mover = state[MOVER]
        edge.visits += 1
        graph.referee.apply(state, edge.move)
        place = edge.child
        if place == UNOPENED:
            known_context = context if state[MOVER] == searcher else 0
            edge.child = _node_of(graph, known_context, edge, mover)
    for step in range(depth - 1, -1, -1):
        node = graph.nodes[graph.path[step]]
        if node.mover == CHANCE:
            _update_chance(graph, node)
        else:
            _update_choice(graph, node)


@kernel
def search(graph: Graph, root: np.ndarray, context: int, positions: int) -> bool:
    """Grow the graph from a position. Returns whether it was cut short. It does not know the others' contexts."""
    for slot in range(len(graph.slots)):
        graph.slots[slot] = 0
    used = graph.used[0]
    used.nodes = used.edges = used.opened = used.work = 0
    copy_into(graph.state, root)
    _node_of(graph, context, graph.edges[0], root[MOVER])
    while used.opened < positions and graph.nodes[0].status == OPEN:
        if used.work > graph.work or used.edges + len(graph.legal) > len(graph.edges):
            return True
        copy_into(graph.state, root)
        _simulate(graph, context)
    return False


def line_after(graph: Graph, edge: Any, longest: int) -> list[int]:
    """The moves that it expects, from this one on. Where chance decides, that is the likeliest event."""
    moves = [int(edge["move"])]
    while edge["child"] >= 0 and len(moves) < longest:
        node = graph.nodes[edge["child"]]
        if not node["count"]:
            break
        edge = graph.edges[node["first"] + node["best"]]
        moves.append(int(edge["move"]))
    return moves
