"""The policy of an AI: it scores each legal move once, or searches with those scores, and makes one of the best."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from common.compiled import implement, kernel
from common.compiled.randomness import below
from games.interface import Game
from games.kernel import MOVER, Row
from players.ai import examples, formulae, labels, rows, training
from players.ai.labels import LABEL_COUNT, LABELS
from players.ai.scorer import FAITH_FACTOR, JUDGEMENT, S_SCORE, SCORE, T_SCORE, Scorer, judge, most_probable
from players.policies import lookahead, loop
from players.policies.catalogue import SEARCH_WORK
from players.policies.interface import TIE, Judgement, MeasuredReason, Policy, Shift, Viewpoint, choice

PRACTICE_POSITIONS, PRACTICE_WANDERING = 24, 30  # in coaching: a move's lookahead, and random moves in a thousand
LINE_SHOWN = 10


class Scoring(NamedTuple):
    """An AI's scores, as the evaluation of a search."""

    scorer: Scorer
    buffers: rows.RowBuffers
    judgements: np.ndarray


class Ai(NamedTuple):
    scoring: Scoring
    graph: lookahead.Graph
    faith_factor: float  # of a search's scores
    wandering: int
    hurries: bool  # whether it makes a forced move without a search
    cut_short: np.ndarray


def _evaluate(ai: Scoring, tables: Any, state: np.ndarray, moves: np.ndarray, context: int, edges: Any) -> int:
    work = judge(ai.scorer, tables, state, moves, context, np.int64(0), ai.buffers, ai.judgements)  # type: ignore[arg-type]
    scale = max(formulae.stakes(ai.scorer.tactical, ai.scorer.offense))
    for i in range(len(moves)):
        p, edge = ai.judgements[i], edges[i]
        edge.win, edge.lose = p[labels.WIN] + p[labels.UNSTRATEGIC_WIN], p[labels.LOSE] + p[labels.STRATEGIC_LOSE]
        edge.prior = p[SCORE] / scale
    return work


@kernel
def _judge_by_search(ai: Ai, tables: Any, turn: loop.Turn) -> None:
    graph, scorer, seat = ai.graph, ai.scoring.scorer, turn.state[MOVER]
    positions = 1 if ai.hurries and len(turn.moves) == 1 else graph.positions
    ai.cut_short[0] = lookahead.search(ai.scoring, tables, graph, turn.state, turn.context, positions)
    turn.cut_short[0] += ai.cut_short[0]
    scale = ai.faith_factor * max(formulae.stakes(scorer.tactical, scorer.offense))
    for i in range(len(turn.moves)):
        p, edge = ai.scoring.judgements[i], graph.edges[i]
        win, lose = lookahead.chances(graph.aims, graph.nodes, edge, seat, seat)
        p[:LABEL_COUNT] = 0
        p[labels.WIN], p[labels.LOSE], p[labels.DRAW] = win, lose, max(1 - win - lose, 0.0)
        p[T_SCORE], p[S_SCORE] = formulae.t_score(p, scorer.offense), formulae.s_score(p)
        p[FAITH_FACTOR], p[SCORE] = ai.faith_factor, scale * lookahead.worth(graph.aims, graph.nodes, edge, seat)


@kernel
def _good_enough(ai: Ai, tables: Any, turn: loop.Turn) -> float:
    """Judge the turn's moves, and return the least score that ties with the best."""
    (scorer, buffers, judgements), top = ai.scoring, 0
    if ai.graph.positions:
        _judge_by_search(ai, tables, turn)
    else:
        judge(scorer, tables, turn.state, turn.moves, turn.context, turn.now, buffers, judgements)
    for i in range(1, len(turn.moves)):
        if judgements[i, SCORE] > judgements[top, SCORE]:
            top = i
    return judgements[top, SCORE] - TIE * judgements[top, FAITH_FACTOR]


def _choose(ai: Ai, tables: Any, turn: loop.Turn, record: Any) -> int:
    if ai.wandering and len(turn.moves) > 1 and below(turn.generator, 1_000) < ai.wandering:
        return below(turn.generator, len(turn.moves))
    good_enough, judgements, chosen, ties = _good_enough(ai, tables, turn), ai.scoring.judgements, 0, 0
    for i in range(len(turn.moves)):
        if judgements[i, SCORE] >= good_enough:
            ties += 1
            if below(turn.generator, ties) == 0:
                chosen = i
    record.label, record.s_score = most_probable(judgements[chosen]), judgements[chosen, S_SCORE]
    return chosen


def _candidates(ai: Ai, tables: Any, turn: loop.Turn, scores: np.ndarray) -> float:
    good_enough = _good_enough(ai, tables, turn)
    for i in range(len(turn.moves)):
        scores[i] = ai.scoring.judgements[i, SCORE]
    return good_enough


implement(lookahead.evaluate, Scoring, _evaluate)
implement(loop.choose, Ai, _choose)
implement(loop.candidates, Ai, _candidates)


@dataclass(frozen=True, eq=False)
class AiPolicy(Policy):
    scorer: Scorer
    lookahead: int = 0
    wandering: int = 0
    work: int = SEARCH_WORK

    has_opinion = heeds_context = True

    @property
    def searches(self) -> bool:  # type: ignore[override]
        """With no Faith it plays at random, whatever its lookahead."""
        return bool(self.lookahead and self.scorer.faith)

    @property
    def highest_score(self) -> float:  # type: ignore[override]
        """That of a certain win which it studied today."""
        ai = self.scorer
        return formulae.score(formulae.faith_factor(ai.faith, 0), ai.tactical, ai.offense, 1.0)

    def quicker(self, positions: int) -> "AiPolicy":
        return replace(self, lookahead=min(self.lookahead, positions))

    def for_practice(self) -> Policy:
        return replace(self.quicker(PRACTICE_POSITIONS), wandering=PRACTICE_WANDERING)

    def chooser(self, game: Game, advising: bool = False) -> Any:
        own = self.scorer.trusting() if self.searches else self.scorer
        scoring = Scoring(own.unshared(), rows.buffers_for(game), np.empty((game.max_legal, JUDGEMENT)))
        stakes = formulae.stakes(own.tactical, own.offense)
        graph = lookahead.graph_for(game, self.lookahead * self.searches, self.work, *stakes)
        hurries, today = not (advising or self.wandering), formulae.faith_factor(self.scorer.faith, 0)
        return Ai(scoring, graph, today, self.wandering, hurries, np.zeros(1, bool))

    def decision(self, seen: Viewpoint, number: int) -> Judgement:
        return choice(seen.judgements(), number)

    def judgements(self, seen: Viewpoint) -> list[Judgement]:
        moves, ai = seen.position.legal.tolist(), seen.consult(0, advising=True)[1]
        found = [*map(_judgement, moves, ai.scoring.judgements[: len(moves)].tolist())]
        if not self.searches:
            return found
        lines = (tuple(lookahead.line_after(ai.graph, edge, LINE_SHOWN)) for edge in ai.graph.edges[: len(moves)])
        cut_short = bool(ai.cut_short[0])
        return [each._replace(line=line, cut_short=cut_short) for each, line in zip(found, lines, strict=True)]

    def shifts(self, seen: Viewpoint, move: int) -> list[Shift]:
        state, game, changes = seen.position.state, seen.position.game, seen.changes(move)
        states, changed = [state, *(each[2] for each in changes)], [seen.context, *(each[3] for each in changes)]
        moves = rows.Moves(np.stack(states), np.full(len(states), move), np.array(changed))
        base, *scores = self.judge(game, moves, seen.now)[:, SCORE].tolist()
        return [Shift(place, words, score - base) for (place, words, *_), score in zip(changes, scores, strict=True)]

    def reasons(self, seen: Viewpoint, move: int) -> list[MeasuredReason]:
        state, game = seen.position.state, seen.position.game
        whole = examples.features(game, rows.Moves(state[None], np.array([move]), np.array([seen.context])))
        (indices, values), own = whole.entries, whole.entries.indices - rows.CONTEXT_FEATURES
        named = [*game.reasons(state, move, dict(zip(own[own >= 0].tolist(), values[own >= 0].tolist(), strict=True)))]
        kept = [np.ones(len(own), bool), *(~np.isin(own, reason.features) for reason in named)]
        entries = Row(*(np.concatenate([array[each] for each in kept]) for array in (indices, values)))
        ends = np.cumsum([0, *(int(each.sum()) for each in kept)], dtype=np.int32)
        variants = examples.Features(entries, ends, whole.keys.repeat(len(kept)), whole.width)
        base, *without = training.judge(self.scorer, variants, seen.now)[1][:, SCORE].tolist()
        return [
            MeasuredReason(reason.words, base - score, reason.topic or reason.words, reason.spaces)
            for reason, score in zip(named, without, strict=True)
        ]

    def judge(self, game: Game, moves: rows.Moves, now: int) -> np.ndarray:
        """A judgement of each move, from its own state. No match need be able to reach that."""
        return training.judge(self.scorer, examples.features(game, moves), now)[1]


def _judgement(move: int, row: Any) -> Judgement:
    score, chances = row[SCORE] + 0.0, dict(zip(LABELS, row, strict=False))  # not -0.0
    return Judgement(move, score, row[T_SCORE], row[S_SCORE], row[FAITH_FACTOR], chances, most_probable(row))
