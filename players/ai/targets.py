"""Labels for the moves of a searched match: its outcome, mixed backwards with the search's own values.

A searched move's record has its expected result as the sScore. A random move has no prediction, and nothing before it
is judged by what came after it.
"""

import zlib
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from common.compiled import Generator, Reals, Wholes, entry
from common.compiled.randomness import below
from games.interface import Rules
from players.ai.examples import Studied
from players.ai.labels import DRAW, LOSE, NO_LABEL, STRATEGIC_LOSE, UNSTRATEGIC_WIN, WIN

_RESULTS = {WIN: 1.0, UNSTRATEGIC_WIN: 1.0, LOSE: -1.0, STRATEGIC_LOSE: -1.0}


def studied(
    rules: Rules, made: np.ndarray, contexts: Sequence[int], labels: Sequence[int], time: int, seed: int | None
) -> Studied:
    """A match to learn from, given its moves' records. With a seed, it is taken for a searched one."""
    return Studied(made["move"], contexts, labels, time, None if seed is None else _labels(rules, made, labels, seed))


def _labels(rules: Rules, made: np.ndarray, labels: Sequence[int], seed: int) -> np.ndarray:
    """One for each move, drawn between the two that its target lies between; NO_LABEL if it has no target."""
    targets = np.array([_RESULTS.get(label, 0.0) for label in labels[: rules.players]])
    generator = np.array([seed ^ zlib.crc32(made["move"].tobytes())], np.uint64)
    drawn = np.empty(len(made), np.int64)
    seats = made["seat"].astype(np.int64)
    searched = made["label"] != NO_LABEL
    values = made["s_score"].astype(np.float64)
    draw_labels(seats, searched, values, targets, rules.winners, rules.search_share, generator, drawn)
    return drawn


@entry
def draw_labels(
    seats: Wholes,
    searched: Annotated[np.ndarray, np.bool_, 1],
    values: Reals,
    targets: Reals,
    winners: int,
    search_share: float,
    generator: Generator,
    drawn: Wholes,
) -> None:
    """Go back through the moves. `targets` has one for each seat, and begins as the outcomes."""
    players = len(targets)
    known = True  # whether the targets still hold here: a random move after this one would have spoiled them
    for i in range(len(seats) - 1, -1, -1):
        seat = seats[i]
        drawn[i] = NO_LABEL
        if seat < 0:
            continue
        if searched[i]:
            # The results of a decided match have a fixed sum.
            theirs = (2 * winners - players - values[i]) / (players - 1)
            share = search_share if known else 1.0
            for each in range(players):
                value = values[i] if each == seat else theirs
                targets[each] += share * (value - targets[each])
        if searched[i] or known:
            drawn[i] = DRAW
            if below(generator, 1 << 20) < abs(targets[seat]) * (1 << 20):
                drawn[i] = WIN if targets[seat] > 0 else LOSE
        known = searched[i]
