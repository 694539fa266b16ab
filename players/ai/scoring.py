"""The compiled forward pass: an AI's score for each move, from the same weights that scikit-learn fitted."""

import math
from typing import Any

import numpy as np

from common.compiled import entry, inlined, kernel, unsigned
from common.randomness import below
from games.kernel import Row, copy_into, move_features, turn_features
from players.ai import formulae
from players.ai.labels import LABEL_COUNT
from players.ai.policy import SECONDS_A_DAY, Policy
from players.ai.rows import CONTEXT_FEATURES, Scratch, context_features

# A judgement is the probability of each label, then these.
T_SCORE, S_SCORE, FAITH_FACTOR, SCORE = range(LABEL_COUNT, LABEL_COUNT + 4)
JUDGEMENT = SCORE + 1
TIE = 1e-12  # the same features summed in another order differ by less than this, relative to the Faith factor


@inlined
def _add(weights: np.ndarray, row: Row, count: int, margins: np.ndarray) -> None:
    m0 = m1 = m2 = m3 = m4 = m5 = m6 = m7 = 0.0  # in registers; summing in `margins` is twice as slow
    for i in range(count):
        w, value = weights[unsigned(row.indices[i])], row.values[i]
        m0, m1, m2, m3 = m0 + w[0] * value, m1 + w[1] * value, m2 + w[2] * value, m3 + w[3] * value
        m4, m5, m6, m7 = m4 + w[4] * value, m5 + w[5] * value, m6 + w[6] * value, m7 + w[7] * value
    for label, margin in enumerate((m0, m1, m2, m3, m4, m5, m6, m7)):
        margins[label] += margin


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
def _to_probabilities(policy: Policy, p: np.ndarray) -> None:
    """Turn margins into what `CalibratedClassifierCV.predict_proba` gives, in place."""
    if policy.softmax or not len(policy.calibration):
        top = p[most_probable(p)]
        for label in range(LABEL_COUNT):
            p[label] = math.exp(p[label] - top)
        _normalise(p)
    if len(policy.calibration):
        for label in range(LABEL_COUNT):
            p[label] = 1 / (1 + math.exp(policy.calibration[label, 0] * p[label] + policy.calibration[label, 1]))
        _normalise(p)


@kernel
def slot_and_fingerprint(last_seen: np.ndarray, key: Any) -> tuple[Any, Any]:
    """Where a position is remembered. The fingerprint tells it from others that share the slot, and is never 0."""
    return key & (len(last_seen) - 1), key >> 24 & 0xFFFFFFFF | 1


@kernel
def _faith_since(policy: Policy, time: int, now: int) -> float:
    return formulae.faith_factor(policy.faith, max(now - time, 0) // SECONDS_A_DAY)


@kernel
def judge(
    tables: Any,
    state: np.ndarray,
    moves: np.ndarray,
    policy: Policy,
    context: int,
    now: int,
    scratch: Scratch,
    judgements: np.ndarray,
) -> None:
    """Write a judgement for each move. `judgements` needs two spare rows."""
    alone, with_turn = judgements[len(moves)], judgements[len(moves) + 1]
    game_weights = policy.weights[CONTEXT_FEATURES:]
    copy_into(alone, policy.bias)
    _add(policy.weights, scratch.context, context_features(context, scratch.context), alone)
    copy_into(with_turn, alone)
    _add(game_weights, scratch.turn, turn_features(tables, state, scratch.work, scratch.turn), with_turn)
    never_seen = _faith_since(policy, policy.oldest, now)
    for i in range(len(moves)):
        p = judgements[i]
        count, adds, key = move_features(tables, state, scratch.work, moves[i], scratch.move)
        for label in range(LABEL_COUNT):
            p[label] = with_turn[label] if adds else alone[label]
        _add(game_weights, scratch.move, count, p)
        _to_probabilities(policy, p)
        slot, fingerprint = slot_and_fingerprint(policy.last_seen, key)
        p[FAITH_FACTOR] = never_seen
        if policy.last_seen[slot, 0] == fingerprint:
            p[FAITH_FACTOR] = _faith_since(policy, np.int64(policy.last_seen[slot, 1]), now)  # type: ignore[arg-type]
        p[T_SCORE], p[S_SCORE] = formulae.t_score(p, policy.offense), formulae.s_score(p)
        p[SCORE] = formulae.score(p[FAITH_FACTOR], policy.tactical, p[T_SCORE], p[S_SCORE])


@kernel
def best(judgements: np.ndarray, generator: np.ndarray) -> int:
    """One of the moves with the highest score, evenly."""
    top = 0
    for i in range(1, len(judgements)):
        if judgements[i, SCORE] > judgements[top, SCORE]:
            top = i
    good_enough, ties = judgements[top, SCORE] - TIE * judgements[top, FAITH_FACTOR], 0
    for i in range(len(judgements)):
        if judgements[i, SCORE] >= good_enough:
            ties += 1
            if below(generator, ties) == 0:
                top = i
    return top


@entry
def judge_each(
    tables: Any,
    states: np.ndarray,
    contexts: np.ndarray,
    moves: np.ndarray,
    policy: Policy,
    now: int,
    scratch: Scratch,
    judgements: np.ndarray,
) -> None:
    """Judge the same moves from each state and context."""
    for i in range(len(states)):
        judge(tables, states[i], moves, policy, contexts[i], now, scratch, judgements[i])


@entry
def predict(policy: Policy, margins: np.ndarray, labels: np.ndarray, s_scores: np.ndarray) -> None:
    """Each row's most probable label and its sScore. The margins become probabilities."""
    for i in range(len(margins)):
        _to_probabilities(policy, margins[i])
        labels[i], s_scores[i] = most_probable(margins[i]), formulae.s_score(margins[i])
