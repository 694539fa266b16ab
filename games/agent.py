"""The class that people extend to write an agent."""

import functools
from abc import ABC, abstractmethod
from random import Random
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from games.position import Position


class Agent(ABC):
    """Subclass this and write `choose`. A new instance plays each match, and is made with no arguments."""

    @functools.cached_property
    def random(self) -> Random:
        """In a match it is seeded from that match, so that a tournament can be repeated."""
        return Random()

    @abstractmethod
    def choose(self, position: "Position", seconds: float) -> str:
        """Return one of `position.moves`, within so many seconds of processor time."""


class EpisodeAgent(Agent):
    """Stands for a file that is run afresh for each match, and has a bank of extra time, as at Kaggle."""

    path: str  # of that file
    bank: float  # the seconds that are left in it
