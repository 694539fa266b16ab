"""Compare's sequential test, on simulated pairs of matches, against a test of fixed length that is as sure"""

import random
from collections.abc import Iterator
from itertools import product
from statistics import NormalDist, fmean
from typing import NamedTuple

from redscience.bench.figures import Figure
from tournaments.arithmetic.evidence import DEFAULT_MARGIN, EQUAL, RISK, STRONGER, Evidence, expected_score

RUNS = 1_000


class Play(NamedTuple):
    """How matches turn out, besides by the difference in strength."""

    draws: float  # the share of matches
    decided: float  # the share of pairs in which the opening alone decides both matches

    def pairs(self, elo: float) -> dict[float, float]:
        """The chance of each score of a pair, for a player who is this much stronger."""
        lead = (expected_score(elo) - 0.5) / (1 - self.decided)
        match = {1: (1 - self.draws) / 2 + lead, 0.5: self.draws, 0: (1 - self.draws) / 2 - lead}
        chances = {0: 0.0, 0.25: 0.0, 0.5: self.decided, 0.75: 0.0, 1: 0.0}
        for first, second in product(match, repeat=2):
            chances[(first + second) / 2] += match[first] * match[second] * (1 - self.decided)
        return chances


PLAYS = {"no draws": Play(0, 0), "half drawn": Play(0.5, 0), "mostly decided by the opening": Play(0.1, 0.7)}


def simulated(play: Play, elo: float, runs: int, margin: float = DEFAULT_MARGIN) -> list[Evidence]:
    """Tests that have each run to their verdict."""
    chances = play.pairs(elo)
    generator = random.Random(f"{play} {elo}")
    tests = [Evidence(margin) for _ in range(runs)]
    for test in tests:
        scores: list[float] = []
        while not test.verdict:
            scores = scores or generator.choices([*chances], [*chances.values()], k=256)
            test.add(scores.pop())
    return tests


def fixed_pairs(play: Play, margin: float = DEFAULT_MARGIN) -> float:
    """What a fixed test needs to run the same risks: of a difference where there is none, and of missing the margin."""
    variance = sum(chance * (score - 0.5) ** 2 for score, chance in play.pairs(0).items())
    return (2 * NormalDist().inv_cdf(1 - RISK)) ** 2 * variance / (expected_score(margin) - 0.5) ** 2


def covered(tests: list[Evidence], elo: float) -> float:
    return fmean(test.interval[0] <= expected_score(elo) <= test.interval[1] for test in tests)


def measure() -> Iterator[Figure]:
    for name, play in PLAYS.items():
        tests = {elo: simulated(play, elo, RUNS) for elo in (0, DEFAULT_MARGIN, 2 * DEFAULT_MARGIN)}
        different = fmean(test.verdict != EQUAL for test in tests[0])
        yield Figure(f"{name}: equal players called different", 100 * different, "%", target=5, at_most=True)
        found = fmean(test.verdict == STRONGER for test in tests[2 * DEFAULT_MARGIN])
        yield Figure(f"{name}: twice the margin found", 100 * found, "%", target=95)
        coverage = min(covered(own, elo) for elo, own in tests.items())
        yield Figure(f"{name}: the interval holds the true score", 100 * coverage, "% at worst", target=95)
        matches = {elo: 2 * fmean(test.count for test in own) for elo, own in tests.items()}
        detail = ", ".join(f"{count:,.0f} at {elo} Elo" for elo, count in matches.items())
        mean = fmean(matches.values())
        fixed = 2 * fixed_pairs(play)
        yield Figure(f"{name}: length", mean, "matches", "a fixed test", fixed, 0.5, at_most=True, detail=detail)
