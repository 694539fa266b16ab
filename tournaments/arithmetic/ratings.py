"""Expected chances, and how a result changes ratings.

This is Weng and Lin's Thurstone-Mosteller update, which for two players is TrueSkill's. It is assembled from
OpenSkill's correction functions because that library's model takes one draw margin for everyone, and how often a game
is drawn depends on who plays it: good players draw Tic-Tac-Toe, and Random seldom does.
"""

import math
from collections.abc import Sequence
from itertools import combinations

from openskill.models.weng_lin.common import v, vt, w, wt

from games.outcomes import DRAW
from tournaments.arithmetic.skill import SIGMA, Chances, Skill

BETA, TAU = SIGMA / 2, SIGMA / 100
MIN_MARGIN, MAX_MARGIN = 0.01, 14.0  # settled equals then draw 0.1% and 98% of their matches
_ROOT_HALF = math.sqrt(0.5)
_TINY = 1e-300  # keeps odds finite


def expected_chances(skills: Sequence[Skill], winners: int = 1) -> list[Chances]:
    """Each player's chances. `winners` says whether a decided match has one winner or one loser."""
    odds_against = [[1.0] for _ in skills]  # of being the one who is singled out, against each player in turn
    draws = []
    for a, b in combinations(range(len(skills)), 2):
        gap, margin, _ = _compared(skills[a], skills[b], drift=0)
        a_wins, b_wins = _normal(gap - margin), _normal(-gap - margin)
        draws.append(max(1 - (a_wins + b_wins), 0))
        for_a, for_b = (a_wins, b_wins) if winners == 1 else (b_wins, a_wins)
        odds_against[a].append(for_b / for_a)
        odds_against[b].append(for_a / for_b)
    draw = math.fsum(draws) / len(draws)
    claims = [1 / math.fsum(odds) for odds in odds_against]  # Luce's choice rule
    total, chances = math.fsum(claims), []
    for claim in claims:
        one, rest = (1 - draw) * (claim / total), (1 - draw) * (1 - claim / total)
        chances.append(Chances(one, draw, rest) if winners == 1 else Chances(rest, draw, one))
    return chances


def rate(skills: Sequence[Skill], outcomes: Sequence[int], expected_draw: float) -> list[Skill]:
    """The skills after a match. Players who share a win or a loss are compared only with those who do not."""
    level = min(outcomes) == max(outcomes)
    corrections: list[list[tuple[float, float]]] = [[] for _ in skills]
    for a, b in combinations(range(len(skills)), 2):
        if level or outcomes[a] != outcomes[b]:
            better, worse = (a, b) if outcomes[a] >= outcomes[b] else (b, a)
            gap, margin, spread = _compared(skills[better], skills[worse], drift=TAU)
            shift, shrink = (vt(gap, margin), wt(gap, margin)) if level else (v(gap, margin), w(gap, margin))
            shrink = min(max(shrink, 0), 1) / spread**2  # far out in the tails, rounding takes it outside its range
            corrections[better].append((shift / spread, shrink))
            corrections[worse].append((-shift / spread, shrink))
    surprise = (level and outcomes[0] == DRAW) - expected_draw
    return [_corrected(skill, own, surprise) for skill, own in zip(skills, corrections, strict=True)]


def _corrected(skill: Skill, corrections: list[tuple[float, float]], surprise: float) -> Skill:
    mu = skill.mu
    variance = before = skill.sigma**2 + TAU**2
    for shift, shrink in sorted(corrections):  # sorted, so that even the rounding ignores the order of the seats
        mu += before * shift
        variance *= 1 - before * shrink
    step = max(3 / (skill.matches + 3), 0.1)  # quick at first, and never too slow to follow a player who improves
    margin = min(max(skill.margin * math.exp(step * surprise), MIN_MARGIN), MAX_MARGIN)
    return Skill(mu, math.sqrt(variance), margin, skill.matches + 1)


def _compared(a: Skill, b: Skill, drift: float) -> tuple[float, float, float]:
    """The gap and the draw margin in units of the spread of the difference in performance, and that spread."""
    spread = math.sqrt(2 * (BETA**2 + drift**2) + (a.sigma**2 + b.sigma**2))
    return (a.mu - b.mu) / spread, math.sqrt(a.margin * b.margin) / spread, spread


def _normal(x: float) -> float:
    return math.erfc(-x * _ROOT_HALF) / 2 + _TINY
