"""An unrecorded series between two policies, from random openings."""

from typing import NamedTuple

import numpy as np

from common.intervals import wilson
from common.web.tags import duration
from games.interface import Game
from games.outcomes import WIN
from players.policies.interface import Policy
from players.policies.runner import MatchSetup, load_engine, play

OPENING = 4


class Series(NamedTuple):
    score: float
    matches: int
    own_seconds: float  # a move
    their_seconds: float

    def __str__(self) -> str:
        low, high = wilson(self.score * self.matches, self.matches)
        times = f"{duration(self.own_seconds)} a move against {duration(self.their_seconds)}"
        return f"{low:.0%} to {high:.0%} in {self.matches} matches, {times}"


def series(game: Game, own: Policy, other: Policy, matches: int, seed: int) -> Series:
    """Each opening is played from both seats."""
    load_engine(game, [own, other])
    seats, first = np.arange(matches) % 2, seed * matches
    setups = [MatchSetup((i % 2, 1 - i % 2), [0, 0], first + i // 2, first + i // 2, OPENING) for i in range(matches)]
    played = play(game, [own, other], setups, 0)
    owners = np.repeat(seats, np.diff(played.ends))
    seconds = (float(played.moves["seconds"][played.moves["seat"] == each].mean()) for each in (owners, 1 - owners))
    return Series(float(played.outcomes[np.arange(matches), seats].mean()) / WIN, matches, *seconds)
