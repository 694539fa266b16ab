"""What a built-in bot's search is given: its parameters, and memory to work in."""

from typing import NamedTuple

import numpy as np

RESULT, DRAW_CHANCE = range(2)  # the columns of `SearchMemory.values`


class BotParameters(NamedTuple):
    """All arrays are flat float64, and are only read: threads share them."""

    kind: int = 0  # for a family to tell its bots apart
    options: np.ndarray = np.zeros(0)
    knowledge: np.ndarray = np.zeros(0)
    wholes: int = 0  # how much of `SearchMemory.whole` it needs
    reals: int = 0


class SearchMemory(NamedTuple):
    """Working arrays. They hold rubbish at the start of each move, which must not affect the choice."""

    whole: np.ndarray  # int64
    real: np.ndarray  # float64
    values: np.ndarray  # [move]: the mover's expected result, from -1 to 1, and the chance of a draw
    advising: bool  # whether the values are wanted; if not, a bot need only choose
    cut_short: np.ndarray  # one bool: a search sets it if it ran out of its budget of work


class AlertMemory(NamedTuple):
    """Working arrays for play that takes a win and blocks a loss. All are int64."""

    child: np.ndarray  # room for a state
    trial: np.ndarray  # and for another, which `winning_move` may use
    replies: np.ndarray  # room for legal moves, which `winning_move` may use
    scratch: np.ndarray  # `Game.alert_scratch` numbers, for the family's own kernels
    played: np.ndarray  # a rollout's moves, each as `move * MAX_PLAYERS + seat`
    looks: np.ndarray  # one number: the budget that is left, in units of `Rules.alert_work`


def memory_for(bot: BotParameters, max_legal: int, advising: bool = False) -> SearchMemory:
    whole, real = np.empty(bot.wholes, np.int64), np.empty(bot.reals)
    return SearchMemory(whole, real, np.zeros((max_legal, 2)), advising, np.zeros(1, bool))
