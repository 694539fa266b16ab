"""The policy of an AI: it scores each legal move once, or searches with those scores, and makes one of the best."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from games.features import Row
from games.interface import Game
from players.ai import examples, formulae, rows, training
from players.ai.labels import LABELS
from players.ai.scorer import FAITH_FACTOR, JUDGEMENT, S_SCORE, SCORE, T_SCORE, Scorer, most_probable
from players.policies.ai_choosers import PlainAi, SearchingAi
from players.policies.catalogue import SEARCH_WORK
from players.policies.interface import Judgement, MeasuredReason, Policy, Shift, Viewpoint, choice
from players.policies.loop import Chooser
from players.policies.searches import lookahead

PRACTICE_POSITIONS, PRACTICE_WANDERING = 24, 30  # in coaching: a move's lookahead, and random moves in a thousand
LINE_SHOWN = 10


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

    def chooser(self, game: Game, advising: bool = False) -> Chooser:
        judgements = np.empty((game.max_legal, JUDGEMENT))
        if not self.searches:
            return Chooser.of(PlainAi(self.scorer.judge_at(game), judgements, self.wandering))
        own = self.scorer
        stakes = formulae.stakes(own.tactical, own.offense)
        graph = lookahead.graph_for(game, own.trusting().judge_at(game), self.lookahead, self.work, *stakes)
        today = formulae.faith_factor(own.faith, 0)
        hurries = not (advising or self.wandering)
        return Chooser.of(SearchingAi(graph, judgements, self.wandering, own.offense, today, hurries))

    def decision(self, seen: Viewpoint, number: int) -> Judgement:
        return choice(seen.judgements(), number)

    def judgements(self, seen: Viewpoint) -> list[Judgement]:
        moves = seen.position.legal.tolist()
        _, ai, cut_short = seen.consult(0, advising=True)
        found = [*map(_judgement, moves, ai.judgements[: len(moves)].tolist())]
        if not self.searches:
            return found
        lines = (tuple(lookahead.line_after(ai.graph, edge, LINE_SHOWN)) for edge in ai.graph.edges[: len(moves)])
        return [each._replace(line=line, cut_short=cut_short) for each, line in zip(found, lines, strict=True)]

    def shifts(self, seen: Viewpoint, move: int) -> list[Shift]:
        state = seen.position.state
        game = seen.position.game
        changes = seen.changes(move)
        states = [state, *(each[2] for each in changes)]
        changed = [seen.context, *(each[3] for each in changes)]
        moves = rows.Moves(np.stack(states), np.full(len(states), move), np.array(changed))
        base, *scores = self.judge(game, moves, seen.now)[:, SCORE].tolist()
        return [Shift(place, words, score - base) for (place, words, *_), score in zip(changes, scores, strict=True)]

    def reasons(self, seen: Viewpoint, move: int) -> list[MeasuredReason]:
        state, game = seen.position.state, seen.position.game
        whole = examples.features(game, rows.Moves(state[None], np.array([move]), np.array([seen.context])))
        (indices, values) = whole.entries
        own = whole.entries.indices - rows.CONTEXT_FEATURES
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
    # Not -0.0.
    score = row[SCORE] + 0.0
    chances = dict(zip(LABELS, row, strict=False))
    return Judgement(move, score, row[T_SCORE], row[S_SCORE], row[FAITH_FACTOR], chances, most_probable(row))
