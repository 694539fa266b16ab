"""The equations of Fowl Play, for the solver and the evaluator.

A value is the mover's expected result, from −1 to 1. A table holds one for each start of a turn, by i, j, w and c.

Scores never fall, so pairs of scores are settled from the highest down. Within a pair every turn ends in a wolf, so the
only cycle runs through the shuffle. Each state's value is therefore `gain + (1 - scoring) * shuffled`, where `scoring`
is the chance that someone scores before the shuffle, `gain` is what those lines are worth, and `shuffled` is the value
of reaching the shuffle instead. For fixed play that leaves two linear equations; best play takes a few rounds of them.
"""

from typing import NamedTuple

import numpy as np

from common.compiled import entry, inlined, kernel, unsigned
from games.fowl.engine import Tables, chicken_chance

TOLERANCE = 1e-14
LINEAR_ROUNDS = 20  # after these, plain iteration, which is slow but cannot go round in circles


class Sides(NamedTuple):
    """Side 0 has the score i and side 1 the score j."""

    values: tuple[np.ndarray, np.ndarray]  # by side: the table for that side's turns
    draws: np.ndarray  # [side, k, j, w, c at the turn's start]: the chance of drawing; empty for best play
    gain: np.ndarray  # [side, w, c]; the layer after the last wolf stays 0
    scoring: np.ndarray  # likewise


def sides_for(first: np.ndarray, second: np.ndarray, draws: np.ndarray) -> Sides:
    layers = 2, first.shape[2] + 1, first.shape[3]
    return Sides((first, second), draws, np.zeros(layers), np.zeros(layers))


@kernel
def _sweep(tables: Tables, sides: Sides, i: int, j: int, fresh: tuple[float, float]) -> None:
    """Work back from the last wolf, given each side's value with a fresh deck."""
    for w in range(tables.wolves - 1, -1, -1):
        for side in range(2):
            mine, theirs = (j, i) if side else (i, j)
            shuffled = -fresh[1 - side] if (tables.wolves - w) % 2 else fresh[side]
            replies = sides.values[1 - side][theirs, mine:, w]
            gain_after_wolf, scoring_after_wolf = sides.gain[1 - side, w + 1], sides.scoring[1 - side, w + 1]
            for start in range(tables.chickens + 1):
                gain = scoring = 1.0  # of the hold that wins
                for k in range(min(tables.goal - 1 - mine, tables.chickens - start), -1, -1):
                    c = start + k
                    p = chicken_chance(tables, w, c)
                    gain = p * gain - (1 - p) * gain_after_wolf[unsigned(c)]
                    scoring = p * scoring + (1 - p) * scoring_after_wolf[unsigned(c)]
                    if k:
                        hold = -replies[unsigned(k), unsigned(c)]
                        if len(sides.draws):
                            draw = sides.draws[side, unsigned(k), j, w, unsigned(start)]
                            gain, scoring = draw * gain + (1 - draw) * hold, draw * scoring + (1 - draw)
                        elif gain + (1 - scoring) * shuffled <= hold:
                            gain, scoring = hold, 1.0
                sides.gain[side, w, start], sides.scoring[side, w, start] = gain, scoring
                sides.values[side][mine, theirs, w, start] = gain + (1 - scoring) * shuffled


@inlined
def _with_fresh_deck(tables: Tables, sides: Sides, side: int) -> float:
    """Solve the cycle through the shuffle. A match in which nobody ever scores is a draw."""
    gain, scoring = sides.gain[side, 0, 0], sides.scoring[side, 0, 0]
    if tables.wolves % 2:  # the other side starts the next deck
        gain -= (1 - scoring) * sides.gain[1 - side, 0, 0]
        scoring += (1 - scoring) * sides.scoring[1 - side, 0, 0]
    return gain / scoring if scoring else 0.0


@entry
def settle_row(tables: Tables, sides: Sides, i: int, lowest: int) -> None:
    """Fill in both sides' values for the score i against each j from `lowest` up. Higher scores must be settled."""
    fresh = 0.0, 0.0
    for j in range(tables.goal - 1, lowest - 1, -1):
        rounds, change = 0, 1.0
        while change > TOLERANCE:
            _sweep(tables, sides, i, j, fresh)
            better = sides.values[0][i, j, 0, 0], sides.values[1][j, i, 0, 0]
            if rounds < LINEAR_ROUNDS:
                better = _with_fresh_deck(tables, sides, 0), _with_fresh_deck(tables, sides, 1)
            change = max(abs(better[0] - fresh[0]), abs(better[1] - fresh[1]))
            fresh, rounds = better, rounds + 1


@inlined
def action_values(tables: Tables, values: np.ndarray, i: int, j: int, k: int, w: int, c: int) -> tuple[float, float]:
    """The values of drawing and of holding, with best play after either. `values` is the solved table, flat."""
    decks = tables.wolves * (tables.chickens + 1)
    reply = (j * tables.goal + i) * decks  # where the opponent's turns begin, if this one scores nothing
    best = draw = hold = 1.0
    for more in range(min(tables.goal - 1 - i - k, tables.chickens - c), -1, -1):
        deck = w * (tables.chickens + 1) + c + more
        after_wolf = values[unsigned(reply + deck + tables.chickens + 1 if w + 1 < tables.wolves else reply)]
        p = chicken_chance(tables, w, c + more)
        draw, hold = p * best - (1 - p) * after_wolf, -values[unsigned(reply + (k + more) * decks + deck)]
        best = max(draw, hold)
    return draw, hold


@entry
def action_values_of_each(tables: Tables, values: np.ndarray, situations: np.ndarray, out: np.ndarray) -> None:
    i, j, k, w, c = situations[0], situations[1], situations[2], situations[3], situations[4]
    for n in range(len(i)):
        out[0, n], out[1, n] = action_values(tables, values, i[n], j[n], k[n], w[n], c[n])
