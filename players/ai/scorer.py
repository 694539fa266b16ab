"""An AI's score for each move, compiled: a learner's forward pass, then the calibrator, then its personality."""

import math
from abc import abstractmethod
from typing import Annotated, Any, NamedTuple

import numpy as np

from common.compiled import ByValue, Interface, Reals, Reals2D, Wholes, entry, implement, inlined, kernel, unsigned
from games.features import Indices, Row
from games.interface import Game
from players.ai import formulae
from players.ai.labels import DRAW, LABEL_COUNT, LOSE, WIN
from players.ai.rows import CONTEXT_FEATURES, RowBuffers, buffers_for, context_features

# A judgement is the probability of each label, then these.
T_SCORE, S_SCORE, FAITH_FACTOR, SCORE = range(LABEL_COUNT, LABEL_COUNT + 4)
JUDGEMENT = SCORE + 1
KNEE = -1.0  # the output below which `players.ai.calibration` bends
SECONDS_A_DAY = 86_400
CERTAIN, RECALL = 2**32 - 1, 0.9  # a chance of 1 in `Scorer.reviewed`; and how much those chances count
Slots = Annotated[np.ndarray, np.uint32, 2]  # a hash table with a row for each slot


class ForwardPass(Interface):
    """A learner's compiled form. Its data has a field `sums`, which is room to work in."""

    @abstractmethod
    def begin_turn(self, context: ByValue[Row], turn: ByValue[Row]) -> None:
        """Add up what a position's moves share. The turn's indices count from the first of the game's features."""

    @abstractmethod
    def outputs(self, move: ByValue[Row], adds: bool, out: Reals) -> bool:
        """Write each label's output, with the turn's features if the move `adds`. True if they are probabilities."""


class Judge(Interface):
    """One AI at one game, for one thread."""

    @abstractmethod
    def judge(self, state: Wholes, moves: Wholes, context: int, now: int, judgements: Reals2D) -> int:
        """Write a judgement for each move. Returns the work that it took, in the units of `Rules.move_work`."""


class Scorer(NamedTuple):
    """What an AI plays with. It is only read, so threads share it."""

    model: Any  # a NamedTuple for which its learner implements `ForwardPass`
    calibration: Reals2D  # [label]: a sigmoid's slope and offset; empty before there is one
    bends: Reals  # [label]: as in `players.ai.calibration`
    draws: Reals  # [feature]: the weights of `players.ai.draws`, if it has any
    last_seen: Slots  # a position's fingerprint and time
    reviewed: Slots  # a position's fingerprint, and the chances to win and to lose that a review found
    oldest: int  # the time of the oldest studied match; times are Unix seconds
    offense: float
    tactical: float
    faith: float

    def trusting(self) -> "Scorer":
        """A copy that trusts all of its lessons alike, as it does within a search."""
        return self._replace(last_seen=np.zeros((1, 2), np.uint32), faith=1.0)

    def forward_pass(self) -> ForwardPass:
        """For one thread to work with."""
        return ForwardPass.of(self.model._replace(sums=self.model.sums.copy()))

    def judge_at(self, game: Game) -> Judge:
        return Judge.of(Scoring(self, self.forward_pass(), buffers_for(game)))


class Scoring(NamedTuple):
    scorer: Scorer
    forward_pass: ForwardPass
    buffers: RowBuffers


@inlined
def _normalise(p: np.ndarray) -> None:
    total = 0.0
    for label in range(LABEL_COUNT):
        total += p[label]
    for label in range(LABEL_COUNT):
        p[label] = p[label] / total if total else 1 / LABEL_COUNT


@kernel
def most_probable(p: np.ndarray) -> int:
    best = 0
    for label in range(1, LABEL_COUNT):
        if p[label] > p[best]:
            best = label
    return best


@inlined
def softmax(p: np.ndarray) -> None:
    top = p[most_probable(p)]
    for label in range(LABEL_COUNT):
        p[label] = math.exp(p[label] - top)
    _normalise(p)


@inlined
def _to_probabilities(scorer: Scorer, p: np.ndarray, are_probabilities: bool) -> None:
    """Turn outputs into what `CalibratedClassifierCV.predict_proba` gives, in place."""
    calibration = scorer.calibration
    if len(calibration):
        for label in range(LABEL_COUNT):
            bent = p[label] + (scorer.bends[label] - 1) * min(p[label] - KNEE, 0.0)
            p[label] = 1 / (1 + math.exp(calibration[label, 0] * bent + calibration[label, 1]))
        _normalise(p)
    elif not are_probabilities:
        softmax(p)


@inlined
def _draw_margin(scorer: Scorer, row: Row, first_feature: int) -> float:
    margin = 0.0
    if len(scorer.draws):
        for i in range(len(row.indices)):
            margin += scorer.draws[unsigned(first_feature + row.indices[i])] * row.values[i]
    return margin


@inlined
def _share_level(scorer: Scorer, p: np.ndarray, draw_margin: float) -> None:
    """A level position that will not be drawn is as likely to be won as lost."""
    if len(scorer.draws):
        decided = p[DRAW] / (1 + math.exp(draw_margin))
        p[DRAW] -= decided
        p[WIN] += decided / 2
        p[LOSE] += decided / 2


@kernel
def slot_and_fingerprint(last_seen: np.ndarray, key: Any) -> tuple[Any, Any]:
    """Where a position is remembered. The fingerprint tells it from others that share the slot, and is never 0."""
    return key & (len(last_seen) - 1), ((key >> 24) & 0xFFFFFFFF) | 1


@kernel
def _faith_since(scorer: Scorer, time: int, now: int) -> float:
    return formulae.faith_factor(scorer.faith, max(now - time, 0) // SECONDS_A_DAY)


@kernel
def _recall(reviewed: np.ndarray, p: np.ndarray, key: int) -> None:
    """What it found by reviewing its own matches counts for more than what its weights say."""
    slot, fingerprint = slot_and_fingerprint(reviewed, key)
    if reviewed[slot, 0] == fingerprint:
        win, lose = reviewed[slot, 1] / CERTAIN, reviewed[slot, 2] / CERTAIN
        for label in range(LABEL_COUNT):
            p[label] *= 1 - RECALL
        p[WIN], p[LOSE] = p[WIN] + RECALL * win, p[LOSE] + RECALL * lose
        p[DRAW] += RECALL * max(1 - win - lose, 0.0)


@inlined
def _score(scorer: Scorer, p: np.ndarray, key: int, now: int, never_seen: float) -> None:
    if len(scorer.reviewed):
        _recall(scorer.reviewed, p, key)
    slot, fingerprint = slot_and_fingerprint(scorer.last_seen, key)
    p[FAITH_FACTOR] = never_seen
    if scorer.last_seen[slot, 0] == fingerprint:
        p[FAITH_FACTOR] = _faith_since(scorer, scorer.last_seen[slot, 1] + 0, now)
    p[T_SCORE], p[S_SCORE] = formulae.t_score(p, scorer.offense), formulae.s_score(p)
    p[SCORE] = formulae.score(p[FAITH_FACTOR], scorer.tactical, p[T_SCORE], p[S_SCORE])


@inlined
def _written(row: Row, start: int, end: int) -> Row:
    return Row(row.indices[start:end], row.values[start:end])


def judge(scoring: Scoring, state: np.ndarray, moves: np.ndarray, context: int, now: int, judgements: Any) -> int:
    scorer, forward_pass, buffers = scoring.scorer, scoring.forward_pass, scoring.buffers
    context_row = _written(buffers.context, 0, context_features(context, buffers.context))
    turn_row = _written(buffers.turn, 0, buffers.features.turn_features(state, buffers.turn))
    forward_pass.begin_turn(context_row, turn_row)
    context_margin = _draw_margin(scorer, context_row, 0)
    turn_margin = context_margin + _draw_margin(scorer, turn_row, CONTEXT_FEATURES)
    never_seen = _faith_since(scorer, scorer.oldest, now)
    work = buffers.survey_work
    for i in range(len(moves)):
        count, adds, key = buffers.features.move_features(state, moves[i], buffers.move)
        move_row = _written(buffers.move, 0, count)
        p = judgements[i]
        are_probabilities = forward_pass.outputs(move_row, adds, p)
        _to_probabilities(scorer, p, are_probabilities)
        move_margin = _draw_margin(scorer, move_row, CONTEXT_FEATURES)
        _share_level(scorer, p, move_margin + (turn_margin if adds else context_margin))
        _score(scorer, p, key, now, never_seen)
        work += 150 + 6 * count + (buffers.change_work if adds else buffers.survey_work)
    return work


PART = implement(Judge, Scoring, judge)


@entry
def judge_rows(
    scorer: Scorer,
    forward_pass: ForwardPass,
    rows: Row,
    ends: Indices,
    keys: Wholes,
    now: int,
    outputs: Reals2D,
    judgements: Reals2D,
) -> None:
    """Write the outputs and a judgement for each of these compressed sparse rows, which `rows.fill_rows` wrote."""
    never_seen = _faith_since(scorer, scorer.oldest, now)
    nothing = _written(rows, 0, 0)
    for i in range(len(keys)):
        row = _written(rows, ends[i], ends[i + 1])
        p = judgements[i]
        forward_pass.begin_turn(row, nothing)
        are_probabilities = forward_pass.outputs(nothing, False, p)
        for label in range(LABEL_COUNT):
            outputs[i, label] = p[label]
        _to_probabilities(scorer, p, are_probabilities)
        _share_level(scorer, p, _draw_margin(scorer, row, 0))
        _score(scorer, p, keys[i], now, never_seen)
