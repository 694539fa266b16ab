"""Expected chances, and how a result changes ratings.

This is Weng and Lin's Thurstone-Mosteller update, which for two players is TrueSkill's. It is assembled from
OpenSkill's correction functions because that library's model takes one draw margin for everyone, and how often a game
is drawn depends on who plays it: good players draw Tic-Tac-Toe, and Random seldom does.
"""

import math
from collections.abc import Sequence
from itertools import combinations, repeat

from openskill.models.weng_lin.common import v, vt, w, wt

from games.outcomes import DRAW, MAX_PLAYERS
from tournaments.arithmetic.skill import SIGMA, Chances, Skill

BETA, TAU = SIGMA / 2, SIGMA / 100
MIN_MARGIN, MAX_MARGIN = 0.01, 14.0  # settled equals then draw 0.1% and 98% of their matches
_DRIFT = TAU**2
_PAIRS = {count: list(combinations(range(count), 2)) for count in range(2, MAX_PLAYERS + 1)}
_ROOT_HALF = math.sqrt(0.5)
_TINY = 1e-300  # keeps odds finite


def expected_chances(skills: Sequence[Skill], winners: int = 1) -> list[Chances]:
    """Each player's chances. `winners` says whether a decided match has one winner or one loser."""
    if len(skills) == 2:
        win, draw, lose = _duel(*skills)
        return [Chances(win, draw, lose), Chances(lose, draw, win)]
    odds_against = [[1.0] for _ in skills]  # of being the one who is singled out, against each player in turn
    draws = []
    for a, b in _PAIRS[len(skills)]:
        a_wins, draw, b_wins = _duel(skills[a], skills[b])
        draws.append(draw)
        for_a, for_b = (a_wins, b_wins) if winners == 1 else (b_wins, a_wins)
        odds_against[a].append(for_b / for_a)
        odds_against[b].append(for_a / for_b)
    draw = math.fsum(draws) / len(draws)
    claims = [1 / math.fsum(odds) for odds in odds_against]  # Luce's choice rule
    total = math.fsum(claims)
    chances = []
    for claim in claims:
        one = (1 - draw) * (claim / total)
        rest = (1 - draw) * (1 - claim / total)
        chances.append(Chances(one, draw, rest) if winners == 1 else Chances(rest, draw, one))
    return chances


def rate(skills: Sequence[Skill], outcomes: Sequence[int], expected_draw: float) -> list[Skill]:
    """The skills after a match. Players who share a win or a loss are compared only with those who do not."""
    level = len(set(outcomes)) == 1
    surprise = (level and outcomes[0] == DRAW) - expected_draw
    corrections: list[list[tuple[float, float]]] = [[] for _ in skills]
    for a, b in _PAIRS[len(skills)]:
        if level or outcomes[a] != outcomes[b]:
            better, worse = (a, b) if outcomes[a] >= outcomes[b] else (b, a)
            gap, margin, spread = _compared(skills[better], skills[worse], TAU)
            shift = vt(gap, margin) if level else v(gap, margin)
            # For a win, w is v * (v + gap - margin); asking OpenSkill would work v out again.
            shrink = (
                wt(gap, margin) if level else shift * (shift + gap - margin) if gap - margin > -5 else w(gap, margin)
            )
            shrink = min(max(shrink, 0), 1) / spread**2  # far out in the tails, rounding takes it outside its range
            corrections[better].append((shift / spread, shrink))
            corrections[worse].append((-shift / spread, shrink))
    return [*map(_corrected, skills, corrections, repeat(surprise))]


def shifted(skills: Sequence[Skill], advantages: Sequence[float]) -> list[Skill]:
    return [skill._replace(mu=skill.mu + advantage) for skill, advantage in zip(skills, advantages, strict=True)]


def _duel(a: Skill, b: Skill) -> tuple[float, float, float]:
    """The chances that a wins, that they draw, and that b wins."""
    gap, margin, _ = _compared(a, b, 0)
    a_wins, b_wins = _normal(gap - margin), _normal(-gap - margin)
    return a_wins, max(1 - (a_wins + b_wins), 0), b_wins


def _corrected(skill: Skill, corrections: list[tuple[float, float]], surprise: float) -> Skill:
    mu, sigma, margin, matches = skill
    variance = before = sigma * sigma + _DRIFT
    corrections.sort()  # so that even the rounding ignores the order of the seats
    for shift, shrink in corrections:
        mu += before * shift
        variance *= 1 - before * shrink
    step = 3 / (matches + 3) if matches < 27 else 0.1  # quick at first; never too slow to follow one who improves
    margin *= math.exp(step * surprise)
    margin = MIN_MARGIN if margin < MIN_MARGIN else MAX_MARGIN if margin > MAX_MARGIN else margin
    return Skill(mu, math.sqrt(variance), margin, matches + 1)


def _compared(a: Skill, b: Skill, drift: float) -> tuple[float, float, float]:
    """The gap and the draw margin in units of the spread of the difference in performance, and that spread."""
    spread = math.sqrt(2 * (BETA * BETA + drift * drift) + (a.sigma * a.sigma + b.sigma * b.sigma))
    return (a.mu - b.mu) / spread, math.sqrt(a.margin * b.margin) / spread, spread


def _normal(x: float) -> float:
    return math.erfc(-x * _ROOT_HALF) / 2 + _TINY
