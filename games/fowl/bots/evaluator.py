"""One strategy's exact chances against another."""

from typing import NamedTuple

import numpy as np

from games.fowl.bots import equations
from games.fowl.bots.solver import as_chance
from games.fowl.engine import tables_of
from games.fowl.rules import FowlRules
from games.fowl.strategies import Strategy, follow_turns, turn_starts


class Chances(NamedTuple):
    """The chances of winning, by seat. A match that never ends counts half."""

    first: float
    second: float

    @property
    def mean(self) -> float:
        return (self.first + self.second) / 2


def evaluate(rules: FowlRules, player: Strategy, opponent: Strategy) -> Chances:
    """Work out a player's exact chances, a row of scores at a time, so that neither strategy is held whole."""
    tables = tables_of(rules)
    mine = np.zeros(rules.turn_starts)
    theirs = np.zeros(rules.turn_starts)
    draws = np.zeros((2, rules.longest_turn + 1, *rules.turn_starts[1:]))
    sides = equations.sides_for(tables, mine, theirs, draws)
    for i in reversed(range(rules.goal)):
        # What the last row left beyond a turn's certain hold is never used.
        for by_total, strategy, moving in zip(draws, (player, opponent), (True, False), strict=True):
            for k, (turns, chances) in enumerate(follow_turns(rules, strategy, turn_starts(rules, i, moving)), 1):
                by_total[k].ravel()[turns] = chances
        equations.settle_row(tables, sides, i, 0)
    return Chances(*as_chance(np.array([mine[0, rules.komi, 0, 0], -theirs[0, rules.komi, 0, 0]])).tolist())
