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
    count = _NO_LIMIT if milliseconds else iterations
    whole_game = until == "game"
    options = _options(milliseconds=milliseconds, count=count, rollouts=ROLLOUTS.index(rollout), whole_game=whole_game)
    return BotParameters(thinking.UCT, options, wholes=uct.words_for(count))


def minimax(depth: int, width: int, utility: str, milliseconds: int) -> BotParameters:
    """Minimax's parameters. With the plain score it is blind to the end of the game, as the report's agent was."""
    options = _options(
        milliseconds=milliseconds,
        count=_NO_LIMIT if milliseconds else MAX_NODES,
        depth=search.TO_THE_END if milliseconds else depth,
        width=width,
        endings=utility != "score",
    )
    return BotParameters(thinking.MINIMAX, options, weights.named(utility), search.ROOM_WORDS)


def master(nodes: int, width: int, utility: str, milliseconds: int, depth: int = search.TO_THE_END) -> BotParameters:
    count = _NO_LIMIT if milliseconds else nodes
    options = _options(milliseconds=milliseconds, count=count, depth=depth, width=width, endings=True)
    # The table is cleared for each move, so it is no larger than the search can fill.
    positions = 1 << min((count // 16).bit_length(), _MAX_TABLE_BITS)
    table_words = positions * search.REMEMBERED.itemsize // 8
    return BotParameters(thinking.MASTER, options, weights.named(utility), search.ROOM_WORDS + table_words)


def _options(**given: int) -> np.ndarray:
    options = np.zeros(1, thinking.OPTIONS)
    for name, value in given.items():
        options[name] = value
    return options.view(np.float64)
