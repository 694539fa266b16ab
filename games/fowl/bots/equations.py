"""The equations of Fowl Play, for the solver and the evaluator.

A value is the mover's expected result, from −1 to 1. A table holds one for each start of a turn, by i, j, w and c.

Scores never fall, so pairs of scores are settled from the highest down. Within a pair every turn ends in a wolf, so the
only cycle runs through the shuffle. Each state's value is therefore `gain + (1 - scoring) * shuffled`, where `scoring`
is the chance that someone scores before the shuffle, `gain` is what those lines are worth, and `shuffled` is the value
of reaching the shuffle instead. For fixed play that leaves two linear equations; best play takes a few rounds of them.
"""

from typing import Annotated, NamedTuple

import numpy as np

from common.compiled import Reals, Reals2D, Wholes2D, entry, inlined, kernel, unsigned
from games.fowl.engine import Tables, chicken_chance

TOLERANCE = 1e-14
LINEAR_ROUNDS = 20  # after these, plain iteration, which is slow but cannot go round in circles


class Sides(NamedTuple):
    """Side 0 has the score i and side 1 the score j."""

    first: Annotated[np.ndarray, np.float64, 4]  # the table for side 0's turns
    second: Annotated[np.ndarray, np.float64, 4]
    # [side, k, j, w, c at the turn's start]: the chance of drawing; empty for best play
    draws: Annotated[np.ndarray, np.float64, 5]
    gain: Annotated[np.ndarray, np.float64, 3]  # [side, w, c]; the layer after the last wolf stays 0
    scoring: Annotated[np.ndarray, np.float64, 3]  # likewise
    chances: Reals2D  # [w, c]: of a chicken


def sides_for(tables: Tables, first: np.ndarray, second: np.ndarray, draws: np.ndarray) -> Sides:
    layers = 2, first.shape[2] + 1, first.shape[3]
    chances = np.array(chicken_chance(tables, *np.indices(first.shape[2:])))
    return Sides(first, second, draws, np.zeros(layers), np.zeros(layers), chances)


@kernel
def _sweep(tables: Tables, sides: Sides, i: int, j: int, fresh: tuple[float, float]) -> None:
    """Work back from the last wolf, given each side's value with a fresh deck."""
    for w in range(tables.wolves - 1, -1, -1):
        for side in range(2):
            mine, theirs = (j, i) if side else (i, j)
            shuffled = -fresh[1 - side] if (tables.wolves - w) % 2 else fresh[side]
            own, other = (sides.second, sides.first) if side else (sides.first, sides.second)
            replies = other[theirs]
            gain_after_wolf, scoring_after_wolf = sides.gain[1 - side, w + 1], sides.scoring[1 - side, w + 1]
            gains = sides.gain[side, w]
            scorings = sides.scoring[side, w]
            decks = tables.chickens + 1
            for start in range(decks):
                gains[start] = scorings[start] = 1.0  # of the hold that wins
            for k in range(min(tables.goal - 1 - mine, tables.chickens), -1, -1):
                chances = sides.chances[w][k:]
                holds = replies[mine + k, w][k:]
                wolf_gains = gain_after_wolf[k:]
                wolf_scorings = scoring_after_wolf[k:]
                choosing = k > 0 and len(sides.draws) == 0
                for start in range(decks - k):  # innermost and without branches, so that several are done at a time
                    p = chances[start]
                    hold = -holds[start]
                    gain = p * gains[start] - (1 - p) * wolf_gains[start]
                    scoring = p * scorings[start] + (1 - p) * wolf_scorings[start]
                    held = choosing & (gain + (1 - scoring) * shuffled <= hold)
                    gains[start] = hold if held else gain
                    scorings[start] = 1.0 if held else scoring
                for start in range(decks - k if k and not choosing else 0):
                    draw = sides.draws[side, k, j, w, start]
                    gains[start] = draw * gains[start] - (1 - draw) * holds[start]
                    scorings[start] = draw * scorings[start] + (1 - draw)
            for start in range(decks):
                own[mine, theirs, w, start] = gains[start] + (1 - scorings[start]) * shuffled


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
        rounds = 0
        change = 1.0
        while change > TOLERANCE:
            _sweep(tables, sides, i, j, fresh)
            better = sides.first[i, j, 0, 0], sides.second[j, i, 0, 0]
            if rounds < LINEAR_ROUNDS:
                better = _with_fresh_deck(tables, sides, 0), _with_fresh_deck(tables, sides, 1)
            change = max(abs(better[0] - fresh[0]), abs(better[1] - fresh[1]))
            fresh = better
            rounds += 1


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
        draw = p * best - (1 - p) * after_wolf
        hold = -values[unsigned(reply + (k + more) * decks + deck)]
        best = max(draw, hold)
    return draw, hold


@entry
def action_values_of_each(tables: Tables, values: Reals, situations: Wholes2D, out: Reals2D) -> None:
    i = situations[0]
    j = situations[1]
    k = situations[2]
    w = situations[3]
    c = situations[4]
    for n in range(len(i)):
        out[0, n], out[1, n] = action_values(tables, values, i[n], j[n], k[n], w[n], c[n])
