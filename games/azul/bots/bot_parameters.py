"""From a bot's options to the `BotParameters` that the kernels take."""

import numpy as np

from games.azul.bots import search, thinking, uct, weights
from games.azul.engine import STATE_SIZE
from games.azul.layout import MAX_NODES, ROLLOUTS
from games.search import BotParameters

_NO_LIMIT = 2**52
_MAX_TABLE_BITS = 17


def naive() -> BotParameters:
    return BotParameters(thinking.NAIVE)


def greedy() -> BotParameters:
    return BotParameters(thinking.GREEDY, wholes=STATE_SIZE)


def mcts(iterations: int, rollout: str, until: str, milliseconds: int) -> BotParameters:
    options, iterations = np.zeros(thinking.OPTIONS), _NO_LIMIT if milliseconds else iterations
    options[[thinking.MILLISECONDS, thinking.COUNT]] = milliseconds, iterations
    options[[thinking.ROLLOUTS, thinking.WHOLE_GAME]] = ROLLOUTS.index(rollout), until == "game"
    return BotParameters(thinking.UCT, options, wholes=uct.room_for(iterations))


def minimax(depth: int, width: int, utility: str, milliseconds: int) -> BotParameters:
    """Minimax's parameters. With the plain score it is blind to the end of the game, as the report's agent was."""
    options = _search_options(search.TO_THE_END if milliseconds else depth, width, MAX_NODES, milliseconds)
    options[thinking.ENDINGS] = utility != "score"
    return BotParameters(thinking.MINIMAX, options, weights.named(utility), thinking.TABLE_AT)


def master(nodes: int, width: int, utility: str, milliseconds: int) -> BotParameters:
    options = _search_options(search.TO_THE_END, width, nodes, milliseconds)
    # The table is cleared for each move, so it is no larger than the search can fill.
    table = 2 << min((int(options[thinking.COUNT]) // 16).bit_length(), _MAX_TABLE_BITS)
    return BotParameters(thinking.MASTER, options, weights.named(utility), thinking.TABLE_AT + table)


def _search_options(depth: int, width: int, nodes: int, milliseconds: int) -> np.ndarray:
    options = np.zeros(thinking.OPTIONS)
    options[[thinking.DEPTH, thinking.WIDTH, thinking.ENDINGS]] = depth, width, True
    options[[thinking.MILLISECONDS, thinking.COUNT]] = milliseconds, _NO_LIMIT if milliseconds else nodes
    return options
