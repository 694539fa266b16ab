"""What a family can offer a search: bots of its own, and quick ways to take a win and block a loss."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from common.compiled import Generator, Interface, Reals, Reals2D, Wholes, inlined
from common.compiled.randomness import below

RESULT, DRAW_CHANCE = range(2)  # the columns of `SearchMemory.values`
TRY_EACH = -2  # from `Shortcuts.winning_move`: the family cannot tell


class BotParameters(NamedTuple):
    """Its arrays are only read, so threads share them."""

    kind: int = 0  # for a family to tell its bots apart
    options: Reals = np.zeros(0)
    knowledge: Reals = np.zeros(0)
    wholes: int = 0  # how much of `SearchMemory.whole` it needs


class SearchMemory(NamedTuple):
    """Working arrays. They hold rubbish at the start of each move, which must not affect the choice."""

    whole: Wholes
    values: Reals2D  # [move]: the mover's expected result, from -1 to 1, and the chance of a draw
    advising: bool  # whether the values are wanted; if not, a bot need only choose


def memory_for(bot: BotParameters, max_legal: int, advising: bool = False) -> SearchMemory:
    return SearchMemory(np.empty(bot.wholes, np.int64), np.zeros((max_legal, 2)), advising)


@inlined
def one_of_the_best(memory: SearchMemory, count: int, generator: np.ndarray) -> int:
    """The place of a move with the highest result, chosen evenly from those that tie."""
    chosen = ties = 0
    best = -np.inf
    for i in range(count):
        result = memory.values[i, RESULT]
        if result >= best:
            ties = 1 if result > best else ties + 1
            best = result
            if below(generator, ties) == 0:
                chosen = i
    return chosen


class Thinker(Interface):
    """A family's own bots. The module that makes their parameters implements it, so the rules never import them."""

    @abstractmethod
    def think(
        self, state: Wholes, moves: Wholes, parameters: BotParameters, memory: SearchMemory, generator: Generator
    ) -> int:
        """Choose among `moves`, and return the place of the choice. If `memory.advising`, fill `memory.values` too."""


class AlertMemory(NamedTuple):
    """Working arrays for play that takes a win and blocks a loss."""

    child: Wholes  # room for a state
    trial: Wholes  # and for another
    replies: Wholes  # room for legal moves, which `winning_move` may use
    scratch: Wholes  # `Game.alert_scratch` numbers, for the family's own kernels
    played: Wholes  # a rollout's moves, each as `move * MAX_PLAYERS + seat`
    looks: Wholes  # one number: the budget that is left, in units of `Rules.alert_work`


class Shortcuts(Interface):
    """All are optional. Where a family has none, `players.policies.searches.alertness` tries each move."""

    def winning_move(self, state: Wholes, memory: AlertMemory) -> int:
        """A move that wins at once, NO_MOVE or TRY_EACH. It may overlook rare wins. The state ends as it began."""
        return TRY_EACH

    def alert_moves(self, state: Wholes, moves: Wholes, memory: AlertMemory) -> int:
        """Write the legal moves that a search need try, and return how many; or 0, if it cannot tell.

        They are a winning move; or those that neither lose at once nor let the next mover win at once; or else all.
        """
        return 0

    def play_alertly(self, state: Wholes, moves: Wholes, memory: AlertMemory, generator: Generator) -> int:
        """Play on at random among those moves, as far as it can. List them in `memory.played`, and return how many."""
        return 0
