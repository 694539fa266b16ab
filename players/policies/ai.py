"""The policy of an AI: it scores each legal move once, and makes one of the best."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from common.compiled import implement, kernel
from common.compiled.randomness import below
from games.interface import Game
from players.ai import context as contexts
from players.ai import examples, formulae, rows, training
from players.ai.labels import LABELS
from players.ai.scorer import FAITH_FACTOR, JUDGEMENT, S_SCORE, SCORE, T_SCORE, Scorer, judge, most_probable
from players.policies import loop
from players.policies.interface import TIE, Judgement, Policy, Shift, Viewpoint, choice


class Scoring(NamedTuple):
    scorer: Scorer
    buffers: rows.RowBuffers
    judgements: np.ndarray


@kernel
def _good_enough(ai: Scoring, tables: Any, turn: loop.Turn) -> float:
    """Judge the turn's moves, and return the least score that ties with the best."""
    judge(ai.scorer, tables, turn.state, turn.moves, turn.context, turn.now, ai.buffers, ai.judgements)
    top = 0
    for i in range(1, len(turn.moves)):
        if ai.judgements[i, SCORE] > ai.judgements[top, SCORE]:
            top = i
    return ai.judgements[top, SCORE] - TIE * ai.judgements[top, FAITH_FACTOR]


def _choose(ai: Scoring, tables: Any, turn: loop.Turn, record: Any) -> int:
    good_enough, chosen, ties = _good_enough(ai, tables, turn), 0, 0
    for i in range(len(turn.moves)):
        if ai.judgements[i, SCORE] >= good_enough:
            ties += 1
            if below(turn.generator, ties) == 0:
                chosen = i
    record.label, record.s_score = most_probable(ai.judgements[chosen]), ai.judgements[chosen, S_SCORE]
    return chosen


def _candidates(ai: Scoring, tables: Any, turn: loop.Turn, scores: np.ndarray) -> float:
    good_enough = _good_enough(ai, tables, turn)
    for i in range(len(turn.moves)):
        scores[i] = ai.judgements[i, SCORE]
    return good_enough


implement(loop.choose, Scoring, _choose)
implement(loop.candidates, Scoring, _candidates)


@dataclass(frozen=True, eq=False)
class AiPolicy(Policy):
    scorer: Scorer

    has_opinion = heeds_context = True

    @property
    def highest_score(self) -> float:  # type: ignore[override]
        """That of a certain win which it studied today."""
        ai = self.scorer
        return formulae.score(formulae.faith_factor(ai.faith, 0), ai.tactical, ai.offense, 1.0)

    def chooser(self, game: Game, advising: bool = False) -> Any:
        return Scoring(self.scorer.unshared(), rows.buffers_for(game), np.empty((game.max_legal, JUDGEMENT)))

    def decision(self, seen: Viewpoint, number: int) -> Judgement:
        return choice(seen.judgements(), number)

    def judgements(self, seen: Viewpoint) -> list[Judgement]:
        moves = seen.position.legal.tolist()
        return [*map(_judgement, moves, seen.consult(0, advising=True)[1].judgements[: len(moves)].tolist())]

    def shifts(self, seen: Viewpoint, move: int) -> list[Shift]:
        state, game = seen.position.state, seen.position.game
        changes = [(*variation, seen.context) for variation in game.variations(state, move)]
        moods = contexts.variations(seen.context, game.rules.players)
        changes += [(place, words, state, context) for place, words, context in moods]
        states, changed = [state, *(each[2] for each in changes)], [seen.context, *(each[3] for each in changes)]
        moves = rows.Moves(np.stack(states), np.full(len(states), move), np.array(changed))
        base, *scores = self.judge(game, moves, seen.now)[:, SCORE].tolist()
        return [Shift(place, words, score - base) for (place, words, *_), score in zip(changes, scores, strict=True)]

    def judge(self, game: Game, moves: rows.Moves, now: int) -> np.ndarray:
        """A judgement of each move, from its own state. No match need be able to reach that."""
        return training.judge(self.scorer, examples.features(game, moves), now)[1]


def _judgement(move: int, row: Any) -> Judgement:
    score, chances = row[SCORE] + 0.0, dict(zip(LABELS, row, strict=False))  # not -0.0
    return Judgement(move, score, row[T_SCORE], row[S_SCORE], row[FAITH_FACTOR], chances, most_probable(row))
