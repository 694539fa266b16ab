"""How a compact player decides, in whole numbers only. `compact.c_source` says the same in C.

It turns a situation into a few inputs, feeds them to a network or a tree, and draws if the output is above a bar.

- For the function `policy`, the inputs are those of the situation itself, and the bar is 0.
- For `draws`, they are those of the point in this turn at which MaxScore would hold, so they do not change during a
  turn. The output says how many more cards to take than that, and the bar is how many more have been taken.

A network has a row for each input, a row of biases and a row of output weights, each with an entry for every hidden
unit; and last the output's bias.

A tree is its nodes in preorder. A fork takes three bytes: its input times 16 plus the high four bits of the distance to
its second branch, a threshold, and that distance's low byte less 128. A leaf is one negative byte, its output less 64.
"""

from typing import Any

import numpy as np

from common.compiled import inlined, unsigned
from games.fowl.rules import STANDARD

GOAL, CHICKENS, WOLVES = STANDARD.goal, STANDARD.chickens, STANDARD.wolves
NETWORK, TREE = range(2)  # in the order of `compact.design.TECHNIQUES`
POLICY, DRAWS = range(2)  # and of `compact.design.FUNCTIONS`

INPUTS = 7
UNIT = INPUTS + 2  # the bytes of a hidden unit
INPUT_ONE, HIDDEN_STEP, OUTPUT_ONE = 32, 16, 256  # what stands for 1 in an input, and so on; these are not fitted
CARD = 1024  # a network's output for one more card
FORK, LEAF_ZERO = 3, -64


@inlined
def inputs_and_bar(function: int, i: Any, j: Any, k: Any, w: Any, c: Any) -> tuple[tuple[Any, ...], Any]:
    """Each input fits a signed byte. From Python this also takes arrays."""
    wolves = WOLVES - w
    chickens = CHICKENS - c
    beyond = 0 * k
    if function == DRAWS:
        beyond = k - (chickens + k + wolves) // (wolves + 1)
        k, chickens = k - beyond, chickens + beyond
    need = np.maximum(GOAL - i - k, 0)
    cards = chickens + wolves
    inputs = (
        2 * need - 50,
        2 * (GOAL - j) - 50,
        np.minimum(32 * (k + 1) * wolves // cards, 159) - 32,  # the points that one more card puts at risk
        np.minimum(16 * need * wolves // cards, 159) - 32,  # the wolves to expect on the way to the goal
        np.minimum(4 * k, 151) - 24,
        16 * wolves - 56,
        2 * chickens - 42,
    )
    return inputs, beyond


@inlined
def _network(parameters: np.ndarray, inputs: tuple[Any, ...]) -> int:
    """Floats hold these whole numbers exactly, and let the processor take several units at once."""
    units = len(parameters) // UNIT
    output = int(parameters[-1]) * OUTPUT_ONE
    for unit in range(units):
        total = parameters[unsigned(INPUTS * units + unit)] * INPUT_ONE
        for n in range(INPUTS):
            total += parameters[unsigned(n * units + unit)] * inputs[n]
        weight = parameters[unsigned((INPUTS + 1) * units + unit)]
        output += np.int32(np.floor(max(total, 0.0) / HIDDEN_STEP) * weight)  # type: ignore[assignment]
    return output


@inlined
def _tree(parameters: np.ndarray, inputs: tuple[Any, ...]) -> int:
    at = 0
    while parameters[at] >= 0:
        head = int(parameters[at])
        threshold = parameters[at + 1]
        low = int(parameters[at + 2])
        at += FORK if inputs[head >> 4] <= threshold else (head & 15) * 256 + low + 128
    return int(parameters[at]) - LEAF_ZERO


@inlined
def will_draw(technique: int, function: int, parameters: np.ndarray, i: int, j: int, k: int, w: int, c: int) -> bool:
    inputs, bar = inputs_and_bar(function, i, j, k, w, c)
    return _tree(parameters, inputs) > bar if technique == TREE else _network(parameters, inputs) > bar * CARD
