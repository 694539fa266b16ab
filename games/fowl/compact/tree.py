"""A decision tree: scikit-learn grows one that is too large, and we keep the part that wins most for its bytes."""

from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from games.fowl.bots.inference import FORK, LEAF_ZERO
from games.fowl.bots.thinking import optimal_parameters, strategy_of
from games.fowl.compact.examples import Examples
from games.fowl.compact_design import Design
from games.fowl.rules import STANDARD
from games.fowl.strategies import draws

OVERGROWTH = 4
OUTPUTS = np.arange(LEAF_ZERO, -LEAF_ZERO)  # all that a leaf can hold
FAR = 8  # so many cards from MaxScore's count, or more, are alike to the growing tree


def fit(design: Design, number: int, met: Examples, carried: bytes) -> tuple[bytes, bytes]:
    most_leaves = (design.size + FORK) // (FORK + 1)
    grower = DecisionTreeRegressor(max_leaf_nodes=OVERGROWTH * most_leaves + 64, random_state=design.seed % 2**32)
    grower.fit(*_targets(design, met))
    # A leaf draws wherever its output is above the bar, and so gains the advantages of all lower bars.
    gains = np.zeros((grower.tree_.node_count, len(OUTPUTS)))
    np.add.at(gains, (grower.apply(met.inputs), met.bars + 1 - LEAF_ZERO), met.advantages)
    pruning = _Pruning(grower.tree_, gains.cumsum(axis=1), most_leaves)
    return np.array(pruning.encoded(0, int(pruning.best[0].argmax())), np.int8).tobytes(), b""


def _targets(design: Design, met: Examples) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Inputs, what to predict, and weights."""
    if design.function == "policy":
        return met.inputs, np.sign(met.advantages), abs(met.advantages)
    first = met.situations[2] == 1  # one choice for each turn
    starts = met.situations[:, first] - np.array([[0], [0], [1], [0], [1]])
    beyond = draws(STANDARD, strategy_of(STANDARD, optimal_parameters(STANDARD)), starts) + met.bars[first] - 1
    return met.inputs[first], beyond.clip(-FAR, FAR), abs(met.advantages[first])


class _Pruning:
    """For each node and number of forks, the most that so many forks below it can gain, and how to share them out."""

    def __init__(self, tree: Any, gains: np.ndarray, most_leaves: int) -> None:
        # [node, output].
        self.tree = tree
        self.gains = gains
        self.best: dict[int, np.ndarray] = {}
        self.forks_on_left: dict[int, np.ndarray] = {}
        for node in reversed(range(tree.node_count)):  # a node comes before its branches
            left, right = tree.children_left[node], tree.children_right[node]
            best = np.full(most_leaves, -np.inf)
            on_left = np.zeros(most_leaves, int)
            if left >= 0:
                gains[node] = gains[left] + gains[right]
                for forks, gain in enumerate(self.best[left]):
                    totals = gain + self.best[right][: most_leaves - 1 - forks]
                    better = forks + 1 + np.flatnonzero(totals > best[forks + 1 :][: len(totals)])
                    best[better] = totals[better - forks - 1]
                    on_left[better] = forks
            best[0] = gains[node].max()
            self.best[node] = best[np.isfinite(best)].round(9)
            self.forks_on_left[node] = on_left

    def encoded(self, node: int, forks: int) -> list[int]:
        if not forks:
            equals = OUTPUTS[self.gains[node] == self.gains[node].max()]
            return [min(equals.tolist(), key=abs) + LEAF_ZERO]
        on_left = int(self.forks_on_left[node][forks])
        left = self.encoded(self.tree.children_left[node], on_left)
        right = self.encoded(self.tree.children_right[node], forks - 1 - on_left)
        high, low = divmod(FORK + len(left), 256)
        return [self.tree.feature[node] * 16 + high, int(np.floor(self.tree.threshold[node])), low - 128, *left, *right]
