"""An unrecorded series between two policies, from random openings."""

from typing import NamedTuple

import numpy as np

from common.web.tags import duration
from games.interface import Game
from players.policies.interface import Policy
from players.policies.runner import MatchSetup, load_engine
from tournaments.series.playing import Series
from tournaments.series.scorecard import Scorecard, scorecards

OPENING = 4


class TimedScore(NamedTuple):
    card: Scorecard
    own_seconds: float  # a move
    their_seconds: float

    @property
    def score(self) -> float:
        return self.card.score

    def __str__(self) -> str:
        low, high = self.card.interval()
        times = f"{duration(self.own_seconds)} a move against {duration(self.their_seconds)}"
        return f"{low:.0%} to {high:.0%} in {self.card.matches} matches, {times}"


def series(game: Game, own: Policy, other: Policy, matches: int, seed: int) -> TimedScore:
    """Each opening is played from both seats."""

    def deal(number: int) -> MatchSetup:
        pair, seat = divmod(number, 2)
        pair_seed = seed * matches + pair
        return MatchSetup((seat, 1 - seat), [0, 0], pair_seed, pair_seed, OPENING)

    load_engine(game, [own, other])
    played = Series(game, [own, other], deal).play_all(range(matches))
    seconds = [float(np.concatenate([match.seconds_of(policy) for match in played]).mean()) for policy in (0, 1)]
    return TimedScore(scorecards(played)[0], *seconds)
