"""Play a series of matches, a slice of time at once.

Its caller lines up some matches, plays them for a slice, and stores what is still waiting with what it makes of those
that were finished. Neither the slices nor the order of play makes any difference to a match.
"""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from games.interface import Game
from players.policies.forfeits import MOVE_TIME
from players.policies.interface import Policy
from players.policies.moves import unpack
from players.policies.runner import MatchSetup, Result, play_for
from tournaments.series.waiting import Waiting, line_up

POLL_SECONDS = 0.05  # between asking players that had no move ready


class PlayedMatch(NamedTuple):
    number: int
    setup: MatchSetup  # as it was dealt
    result: Result

    def seat_of(self, policy: int) -> int:
        return self.setup.seating.index(policy)

    def seconds_of(self, policy: int) -> np.ndarray:
        """How long each move of a policy that has one seat took."""
        made = unpack(self.result.moves)
        return made["seconds"][made["seat"] == self.seat_of(policy)]


class SliceOfPlay(NamedTuple):
    finished: list[PlayedMatch]
    waiting: Waiting
    parked: bool  # whether all that wait do so for a player's answer, so that playing on at once would be in vain


@dataclass(frozen=True)
class Series:
    game: Game
    policies: Sequence[Policy]
    deal: Callable[[int], MatchSetup]  # a match's set-up, which must follow from its number alone
    now: int = 0  # the time from which Faith counts days, in Unix seconds
    move_time: float = MOVE_TIME
    at_once: int = 512  # the most matches that compiled policies play side by side; each may be cut, and then stored

    def play(self, waiting: Waiting, seconds: float) -> SliceOfPlay:
        """Play until the time is up, and for at least one move. A parked match goes to the back of the line."""
        deadline = time.monotonic() + seconds
        finished: list[PlayedMatch] = []
        cut: Waiting = []
        parked: Waiting = []
        for first in range(0, len(waiting), self.at_once):
            if first and time.monotonic() >= deadline:
                cut += waiting[first:]
                break
            some = waiting[first : first + self.at_once]
            dealt = [self.deal(number) for number, _ in some]
            setups = [setup.resumed(progress) for setup, (_, progress) in zip(dealt, some, strict=True)]
            played = play_for(deadline - time.monotonic(), self.game, self.policies, setups, self.now, self.move_time)
            for (number, _), setup, result in zip(some, dealt, played, strict=True):
                if isinstance(result, Result):
                    finished.append(PlayedMatch(number, setup, result))
                    continue
                progress = result.progress() if len(result.moves) > len(setup.moves) else None
                (parked if result.parked else cut).append([number, progress])
        return SliceOfPlay(finished, cut + parked, bool(parked) and not cut)

    def play_all(self, numbers: range) -> list[PlayedMatch]:
        """Play these matches to their ends, for a caller that has nothing to store."""
        played = self.play(line_up(numbers), math.inf)
        finished = played.finished
        while played.parked:
            time.sleep(POLL_SECONDS)
            played = self.play(played.waiting, math.inf)
            finished += played.finished
        return sorted(finished, key=lambda match: match.number)
