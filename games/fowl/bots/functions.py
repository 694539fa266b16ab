"""The functions of optimal play as CSV, to train on elsewhere."""

from collections.abc import Iterator

import numpy as np

from games.fowl.bots.solver import solution
from games.fowl.bots.thinking import optimal_parameters, strategy_of
from games.fowl.rules import FowlRules
from games.fowl.strategies import draws

_STATE = "%d,%d,%d,%d,%d"
_FORMS = {  # the header, and a row
    "v": ("i,j,k,w,c,value", f"{_STATE},%.12f"),
    "q": ("i,j,k,w,c,q_draw,q_hold", f"{_STATE},%.12f,%.12f"),
    "policy": ("i,j,k,w,c,draw", f"{_STATE},%d"),
    "draws": ("i,j,w,c,draws", _STATE),
}


class FunctionTable:
    """A function's rows: `v` has every state, `q` and `policy` those with a choice, `draws` the starts of turns."""

    def __init__(self, rules: FowlRules, function: str, sample: int | None, seed: int) -> None:
        self.rules = rules
        self.function = function
        self.rows = sum(self._block(i).shape[1] for i in range(rules.goal)) * rules.goal
        self.chosen = None
        if sample is not None and sample < self.rows:
            self.chosen = np.sort(np.random.default_rng(seed).choice(self.rows, sample, replace=False))
            self.rows = sample

    def lines(self) -> Iterator[bytes]:
        header, row = (f"{text}\r\n" for text in _FORMS[self.function])
        yield header.encode()
        before = 0
        for i in range(self.rules.goal):
            block = self._block(i)
            for j in range(self.rules.goal):
                block[1] = j
                situations = block
                after = before + block.shape[1]
                if self.chosen is not None:
                    situations = block[:, self.chosen[slice(*self.chosen.searchsorted([before, after]))] - before]
                columns = [column.tolist() for column in self._columns(situations)]
                yield "".join(map(row.__mod__, zip(*columns, strict=True))).encode()
                before = after

    def _block(self, i: int) -> np.ndarray:
        """The states with the score i against 0. Those against any other score are the same but for j."""
        rules = self.rules
        lowest, highest = {"v": (0, rules.goal - i), "draws": (0, 0)}.get(self.function, (1, rules.goal - i - 1))
        k, w, c = np.indices((min(highest, rules.chickens) + 1, rules.wolves, rules.chickens + 1)).reshape(3, -1)
        return np.stack([np.full_like(k, i), np.zeros_like(k), k, w, c]).compress((k >= lowest) & (k <= c), axis=1)

    def _columns(self, situations: np.ndarray) -> list[np.ndarray]:
        if self.function in ("v", "q"):
            chances = solution(self.rules).action_chances(situations)
            return [*situations, *(chances if self.function == "q" else [np.fmax(*chances)])]
        optimal = strategy_of(self.rules, optimal_parameters(self.rules))
        if self.function == "policy":
            return [*situations, optimal(situations)]
        return [*np.delete(situations, 2, axis=0), draws(self.rules, optimal, situations)]
