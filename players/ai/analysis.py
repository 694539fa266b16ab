"""A bot's view of one position: its score for each move, its choice, and what that score depends on."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

import numpy as np

from games.minds import DRAW_CHANCE, RESULT, Desk, desk_for
from games.position import Position
from players.ai import context as contexts
from players.ai import formulae, rows, scoring
from players.ai.labels import LABEL_COUNT, LABELS, NO_LABEL
from players.ai.policy import INDIFFERENT, Policy
from players.bots.deciding import decide_once


class Judgement(NamedTuple):
    move: int
    score: float
    t_score: float
    s_score: float
    faith_factor: float
    probabilities: dict[str, float]
    label: int  # the most probable one; NO_LABEL unless it is a classifier's judgement
    cut_short: bool = False  # whether it comes from a search that ran out of its budget of work


class Shift(NamedTuple):
    place: str
    words: str
    shift: float


@dataclass(frozen=True)
class Viewpoint:
    """A bot that looks at a position from the mover's seat, at a time in Unix seconds."""

    position: Position
    policy: Policy
    context: int
    now: int

    def judgements(self) -> list[Judgement]:
        """Every legal move, best first."""
        moves = self.position.legal
        if self.policy.thinks:
            desk = self._think(0, advising=True)[1]
            found = map(
                _expectation, moves.tolist(), desk.values[: len(moves)].tolist(), repeat(bool(desk.cut_short[0]))
            )
            return sorted(found, key=lambda judgement: -judgement.score)
        table = self._judge([self.position.state], [self.context], moves)[0]
        opinion = self.policy.kind != INDIFFERENT
        judged = [
            Judgement(
                move=move,
                score=row[scoring.SCORE] + 0.0,  # not -0.0
                t_score=row[scoring.T_SCORE],
                s_score=row[scoring.S_SCORE],
                faith_factor=row[scoring.FAITH_FACTOR],
                probabilities=dict(zip(LABELS, row, strict=False)),
                label=scoring.most_probable(row) if opinion else NO_LABEL,
            )
            for move, row in zip(moves.tolist(), table.tolist(), strict=True)
        ]
        return sorted(judged, key=lambda judgement: -judgement.score)

    def decision(self, number: int) -> Judgement:
        """The move that the bot makes in its own seat, given a random number. A built-in bot's has no figures."""
        if self.policy.thinks:
            return _expectation(int(self.position.legal[self._think(number, advising=False)[0]]), [0, 0])
        return choice(self.judgements(), number)

    def shifts(self, move: int) -> list[Shift]:
        """How the move's score shifts as each property changes: the largest for each place, largest first.

        A built-in bot has none: a changed position may be one that no match can reach, which a search cannot judge.
        """
        if self.policy.thinks:
            return []
        state, game = self.position.state, self.position.game
        changes = [(*variation, self.context) for variation in game.variations(state, move)]
        changes += [
            (place, words, state, context)
            for place, words, context in contexts.variations(self.context, game.rules.players)
        ]
        states, changed = [state, *(each[2] for each in changes)], [self.context, *(each[3] for each in changes)]
        base, *scores = self._judge(states, changed, np.array([move]))[:, 0, scoring.SCORE].tolist()
        shifts = [Shift(place, words, score - base) for (place, words, *_), score in zip(changes, scores, strict=True)]
        largest: dict[str, Shift] = {}
        for shift in sorted(shifts, key=lambda each: -abs(each.shift)):
            largest.setdefault(shift.place, shift)
        return list(largest.values())

    def _think(self, seed: int, advising: bool) -> tuple[int, Desk]:
        position, mind = self.position, self.policy.mind
        desk = desk_for([mind], position.game.max_legal, advising)
        arrays = position.state.copy(), position.legal.copy()
        chosen = decide_once(position.game.tables, *arrays, self.policy.kind, mind, desk, np.array([seed], np.uint64))
        return chosen, desk

    def _judge(self, states: Sequence[np.ndarray], each_context: Sequence[int], moves: np.ndarray) -> np.ndarray:
        table = np.zeros((len(states), len(moves) + 2, scoring.JUDGEMENT))
        game = self.position.game
        if self.policy.kind == INDIFFERENT:
            table[..., :LABEL_COUNT] = 1 / LABEL_COUNT
        else:
            arrays = np.stack(states), np.array(each_context, np.int64), moves.astype(np.int64)
            scoring.judge_each(game.tables, *arrays, self.policy, self.now, rows.scratch_for(game), table)
        return table[:, : len(moves)]


def _expectation(move: int, values: Sequence[float], cut_short: bool = False) -> Judgement:
    result, draw = values[RESULT] + 0.0, values[DRAW_CHANCE]
    chances = {"win": max(1 - draw + result, 0) / 2, "draw": draw, "lose": max(1 - draw - result, 0) / 2}
    return Judgement(move, result, 0.0, 0.0, 1.0, dict.fromkeys(LABELS, 0.0) | chances, NO_LABEL, cut_short)


def choice(judgements: Sequence[Judgement], number: int) -> Judgement:
    """The move that a bot proposes, given its judgements best first and a random number to settle a tie."""
    good_enough = judgements[0].score - scoring.TIE * judgements[0].faith_factor
    ties = sorted(judgement for judgement in judgements if judgement.score >= good_enough)
    return ties[number % len(ties)]


def ceiling(policy: Policy) -> float:
    """The highest score that a bot can give: to a certain win that it studied today."""
    if policy.thinks:
        return 1.0
    return formulae.score(formulae.faith_factor(policy.faith, 0), policy.tactical, policy.offense, 1.0)
