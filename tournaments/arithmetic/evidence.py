"""A sequential test of whether one player is stronger than another, from scores between 0 and 1.

Its interval is a confidence sequence: it holds the true score at every moment at once, so it is sound wherever the
test stops. A true score is ruled out once a bettor who wagered against it, at fair odds, would have multiplied their
money by 1 / RISK. By Ville's inequality that happens to the real one with a chance of at most RISK on each side.

The stakes are those of Wald's sequential probability ratio test for a difference of one margin. Bets, unlike that
test's normal model, need no knowledge of how the scores are spread.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from common.errors import Refusal

STRONGER, WEAKER, EQUAL = "stronger", "weaker", "equal"
RISK = 0.01
CONFIDENCE = 1 - 2 * RISK
DEFAULT_MARGIN, MIN_MARGIN, MAX_MARGIN = 20, 1, 400  # in Elo

_IMAGINED, _IMAGINED_VARIANCE = 2, 0.125  # scores before the first: of two matches that are decided by a coin
_MOST_AT_STAKE = 0.75  # of the bettor's money
_PATIENCE = 14  # once the stakes add up to this many times 1 / margin they shrink, so that every test ends


def expected_score(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def elo_of(score: float) -> float:
    return 400 * math.log10(score / (1 - score))


def checked_margin(margin: float) -> float:
    if not MIN_MARGIN <= margin <= MAX_MARGIN:
        raise Refusal(f"The margin must be from {MIN_MARGIN} to {MAX_MARGIN} Elo, not {margin:g}.")
    return margin


@dataclass
class _Bettor:
    """Bets that the true score is higher. Against odds for a true score m, its log wealth is `gains - m * stakes`."""

    stakes: float = 0.0
    gains: float = 0.0
    bound: float = 0.0  # every lower score has been ruled out

    def bet(self, score: float, centre: float, variance: float, margin: float) -> None:
        """The centre and the variance must be estimated from earlier scores alone."""
        stake = margin / variance / max(self.stakes * margin / _PATIENCE, 1)
        stake = min(stake, _MOST_AT_STAKE / centre)
        self.stakes += stake
        self.gains += math.log1p(stake * (score - centre)) + stake * centre
        self.bound = max(self.bound, (self.gains + math.log(RISK)) / self.stakes)


@dataclass
class Evidence:
    """`dataclasses.asdict` gives it as JSON, which `read` takes."""

    margin: float  # the smallest difference that matters, in Elo
    count: int = 0
    total: float = 0.0
    squares: float = 0.0  # of each score's distance from the mean before it
    higher: _Bettor = field(default_factory=_Bettor)
    lower: _Bettor = field(default_factory=_Bettor)

    @classmethod
    def read(cls, saved: Mapping[str, Any]) -> "Evidence":
        return cls(**{**saved, "higher": _Bettor(**saved["higher"]), "lower": _Bettor(**saved["lower"])})

    def add(self, score: float) -> None:
        margin = expected_score(self.margin) - 0.5
        seen = self.count + _IMAGINED
        centre, variance = (self.total + _IMAGINED / 2) / seen, (self.squares + _IMAGINED * _IMAGINED_VARIANCE) / seen
        self.higher.bet(score, centre, variance, margin)
        self.lower.bet(1 - score, 1 - centre, variance, margin)
        self.count, self.total, self.squares = self.count + 1, self.total + score, self.squares + (score - centre) ** 2

    @property
    def score(self) -> float:
        return self.total / self.count if self.count else 0.5

    @property
    def interval(self) -> tuple[float, float]:
        return min(self.higher.bound, self.score), max(1 - self.lower.bound, self.score)

    @property
    def verdict(self) -> str | None:
        """None until the answer is clear. Equal means that a difference of the margin is ruled out both ways."""
        low, high = self.interval
        if low > 0.5 or high < 0.5:
            return STRONGER if low > 0.5 else WEAKER
        return EQUAL if max(high, 1 - low) < expected_score(self.margin) else None
