"""A game whose machine code comes from kernels: each part is the one that is implemented for its tables."""

from functools import cached_property

from games.interface import Game
from games.kernel import Referee, Rollouts
from games.search import Shortcuts


class CompiledGame(Game):
    @cached_property
    def referee(self) -> Referee:
        return Referee.of(self.tables)

    @cached_property
    def rollouts(self) -> Rollouts:
        return Rollouts.of(self.tables)

    @cached_property
    def shortcuts(self) -> Shortcuts:
        return Shortcuts.of(self.tables)
