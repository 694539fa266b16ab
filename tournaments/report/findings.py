"""What a report's matches show, as figures with their 95% intervals."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from common.intervals import wilson
from games.outcomes import DRAW, WIN
from tournaments.report.measuring import Measurement
from tournaments.report.probes import FAIRNESS, LADDER, OPENINGS, Probe
from tournaments.series.scorecard import Scorecard

_Z = 1.959964
SLIGHT_GAIN = 40  # Elo for a doubling
_LOWEST_TELLING_SKILL = 64  # a search that is weaker may have yet to start gaining
_ELO = 400 / math.log(10)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2


def share(count: float, matches: int) -> Estimate:
    return Estimate(count / matches, *wilson(count, matches))


def score(outcomes: Sequence[int]) -> Estimate:
    """The share of wins, with half for a draw."""
    card = Scorecard(list(outcomes))
    return Estimate(card.score, *card.interval())


def _moments(outcomes: Sequence[float]) -> tuple[float, float]:
    """The mean and the variance of one match's score."""
    mean = (outcomes[WIN] + outcomes[DRAW] / 2) / sum(outcomes)
    return mean, (outcomes[WIN] + outcomes[DRAW] / 4) / sum(outcomes) - mean**2


def differ(samples: Sequence[Sequence[int]]) -> bool:
    """Whether scores differ by more than chance would make them once in a hundred times: a chi-squared test.

    Among hundreds of equal moves, the best and the worst would have intervals that lie apart.
    """
    mean, variance = _moments([*map(sum, zip(*samples, strict=True))])
    freedom = len(samples) - 1
    ninth = 2 / 9 / (len(samples) - 1)
    limit = freedom * (1 - ninth + 2.326 * math.sqrt(ninth)) ** 3  # Wilson and Hilferty's approximation
    return sum(sum(each) * (_moments(each)[0] - mean) ** 2 for each in samples) > limit * variance


def gain(rung: Probe) -> Estimate:
    """In Elo. Each seat is a sample of its own, since what the seat decides is not chance.

    Half a win and half a loss are shared among them, so that a clean sweep, or all draws, still has an interval.
    """
    extra = 0.5 / len(rung.outcomes)
    means, variances = zip(
        *(_moments([lost + extra, drawn, won + extra]) for lost, drawn, won in rung.outcomes), strict=True
    )
    mean = fmean(means)
    spread = math.sqrt(fmean(variances) / rung.matches)
    elo = _ELO * math.log(mean / (1 - mean))
    margin = _Z * _ELO * spread / (mean * (1 - mean))
    return Estimate(elo, elo - margin, elo + margin)


def length(probe: Probe) -> Estimate:
    """The mean number of moves in a match."""
    mean = probe.moves / probe.matches
    margin = _Z * math.sqrt(max(probe.squared_lengths / probe.matches - mean**2, 0) / probe.matches)
    return Estimate(mean, mean - margin, mean + margin)


def added(gains: Sequence[Estimate]) -> Estimate:
    total = sum(each.value for each in gains)
    margin = math.hypot(*(each.margin for each in gains))
    return Estimate(total, total - margin, total + margin)


class Findings:
    def __init__(self, measured: Measurement) -> None:
        self.measured = measured
        self.solved = measured.solved
        self.fairness = [each for each in measured.probes if each.part == FAIRNESS]
        self.ladder = [each for each in measured.probes if each.part == LADDER]
        self.openings = next((each for each in measured.probes if each.part == OPENINGS), None)
        self.top = self.fairness[-1]
        self.scores = [*map(score, self.top.outcomes)]
        self.draws = share(self.top.outcomes[0][DRAW], self.top.matches)
        self.gains = [*map(gain, self.ladder)]
        self.depth = added(self.gains)

    @property
    def favoured_seat(self) -> int | None:
        """The seat that surely scores more than an even share, if one does."""
        best = max(range(len(self.scores)), key=lambda seat: self.scores[seat].value)
        return best if self.scores[best].low > fmean(each.value for each in self.scores) else None

    @property
    def levels_off(self) -> bool:
        """Whether thinking had stopped paying by the strongest search. If not, the depth is only a lower bound."""
        if not self.ladder or self.ladder[-1].skill < _LOWEST_TELLING_SKILL:
            return False
        return added(self.gains[-2:]).high < 2 * SLIGHT_GAIN

    def row(self) -> dict[str, Any]:
        """Its figures, with what is needed to set its depth beside another game's."""
        return self.figures() | {
            "searched_to": self.ladder[-1].skill if self.ladder else 0,
            "levels_off": self.levels_off,
        }

    def first_moves(self) -> list[tuple[int, Estimate]]:
        """Each first move with its maker's score, best first."""
        scores = map(score, self.openings.outcomes if self.openings else ())
        return sorted(zip(self.measured.first_moves, scores, strict=False), key=lambda pair: -pair[1].value)

    def figures(self) -> dict[str, Any]:
        """The headline figures, at the highest skill."""
        return {
            "first_seat": round(self.scores[0].value, 4),
            "draws": round(self.draws.value, 4),
            "moves_a_match": round(self.top.moves / self.top.matches, 2),
            "choices": round(self.top.choices / self.top.turns, 2),
            "depth": round(self.depth.value),
            "solved": self.solved,
        }
