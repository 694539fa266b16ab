"""How an AI chooses, compiled: it judges each legal move, once or by a search, and makes one of the best.

They are two parts, so that an AI with no lookahead never waits for the search to be compiled.
"""

from typing import Any, NamedTuple

import numpy as np

from common.compiled import Reals2D, implement, inlined, kernel
from common.compiled.randomness import below
from games.kernel import MOVER
from players.ai import formulae, labels
from players.ai.labels import LABEL_COUNT
from players.ai.scorer import FAITH_FACTOR, S_SCORE, SCORE, T_SCORE, Judge, most_probable
from players.policies.interface import TIE
from players.policies.loop import Chooser, Turn
from players.policies.searches import lookahead


class PlainAi(NamedTuple):
    judge: Judge
    judgements: Reals2D
    wandering: int  # how many of its moves in a thousand are random


class SearchingAi(NamedTuple):
    graph: lookahead.Graph
    judgements: Reals2D
    wandering: int
    offense: float
    faith_factor: float  # of a search's scores
    hurries: bool  # whether it makes a forced move without a search


@inlined
def _judge_once(ai: PlainAi, turn: Turn) -> bool:
    ai.judge.judge(turn.state, turn.moves, turn.context, turn.now, ai.judgements)
    return False


@kernel
def _judge_by_search(ai: SearchingAi, turn: Turn) -> bool:
    graph = ai.graph
    seat = turn.state[MOVER]
    positions = 1 if ai.hurries and len(turn.moves) == 1 else graph.positions
    cut_short = lookahead.search(graph, turn.state, turn.context, positions)
    for i in range(len(turn.moves)):
        p = ai.judgements[i]
        edge = graph.edges[i]
        win, lose = lookahead.chances(graph, edge, seat, seat)
        for label in range(LABEL_COUNT):
            p[label] = 0
        p[labels.WIN] = win
        p[labels.LOSE] = lose
        p[labels.DRAW] = max(1 - win - lose, 0.0)
        p[T_SCORE] = formulae.t_score(p, ai.offense)
        p[S_SCORE] = formulae.s_score(p)
        p[FAITH_FACTOR] = ai.faith_factor
        p[SCORE] = ai.faith_factor * graph.highest_score * lookahead.worth(graph, edge, seat)
    return cut_short


@kernel
def _good_enough(judgements: np.ndarray, count: int) -> float:
    """The least score that ties with the best."""
    top = 0
    for i in range(1, count):
        if judgements[i, SCORE] > judgements[top, SCORE]:
            top = i
    return judgements[top, SCORE] - TIE * judgements[top, FAITH_FACTOR]


@kernel
def _one_of_the_best(judgements: np.ndarray, count: int, generator: np.ndarray, record: Any) -> int:
    """Its prediction goes into the move's record."""
    good_enough = _good_enough(judgements, count)
    chosen = ties = 0
    for i in range(count):
        if judgements[i, SCORE] >= good_enough:
            ties += 1
            if below(generator, ties) == 0:
                chosen = i
    record.label = most_probable(judgements[chosen])
    record.s_score = judgements[chosen, S_SCORE]
    return chosen


def _methods(judge_moves: Any) -> tuple[Any, Any]:
    """A chooser's two methods. `judge_moves` fills in the AI's judgements, and says whether it was cut short."""

    def choose(ai: Any, turn: Turn, record: Any) -> tuple[int, bool]:
        count = len(turn.moves)
        if ai.wandering and count > 1 and below(turn.generator, 1_000) < ai.wandering:
            return below(turn.generator, count), False
        cut_short = judge_moves(ai, turn)
        return _one_of_the_best(ai.judgements, count, turn.generator, record), cut_short

    def candidates(ai: Any, turn: Turn, scores: np.ndarray) -> float:
        judge_moves(ai, turn)
        for i in range(len(turn.moves)):
            scores[i] = ai.judgements[i, SCORE]
        return _good_enough(ai.judgements, len(turn.moves))

    return choose, candidates


PLAIN = implement(Chooser, PlainAi, *_methods(_judge_once))
SEARCHING = implement(Chooser, SearchingAi, *_methods(_judge_by_search))
