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
_TINY = 1e-300


def expected_chances(skills: Sequence[Skill], winners: int = 1) -> list[Chances]:
    """Each player's chances. `winners` says whether a decided match has one winner or one loser."""
    beats = [[1.0] * len(skills) for _ in skills]
    draws = []
    for a, b in combinations(range(len(skills)), 2):
        gap, margin, _ = _compared(skills[a], skills[b])
        beats[a][b], beats[b][a] = _normal(gap - margin), _normal(-gap - margin)
        draws.append(_normal(margin - abs(gap)) - _normal(-margin - abs(gap)))
    draw = math.fsum(draws) / len(draws)
    # Who is singled out, as the one winner or the one loser, follows from the pairwise odds by Luce's rule.
    over = beats if winners == 1 else list(zip(*beats, strict=True))
    seats = range(len(skills))
    claims = [1 / math.fsum([over[b][a] / over[a][b] for b in seats]) for a in seats]
    total = math.fsum(claims)
    shares = [((1 - draw) * (claim / total), (1 - draw) * (1 - claim / total)) for claim in claims]
    return [Chances(one, draw, rest) if winners == 1 else Chances(rest, draw, one) for one, rest in shares]


def rate(skills: Sequence[Skill], outcomes: Sequence[int], expected_draw: float) -> list[Skill]:
    """The skills after a match. Players who share a win or a loss are compared only with those who do not."""
    drifted = [Skill(skill.mu, math.hypot(skill.sigma, TAU), skill.margin, skill.matches) for skill in skills]
    level = min(outcomes) == max(outcomes)
    surprise = (level and outcomes[0] == DRAW) - expected_draw
    rated = []
    for a, skill in enumerate(drifted):
        shifts, shrinks = [], []
        for b, other in enumerate(drifted):
            if a == b or (outcomes[a] == outcomes[b] and not level):
                continue
            gap, margin, spread = _compared(skill, other)
            if level:
                shift, shrink = vt(gap, margin), wt(gap, margin)
            else:
                sign = 1 if outcomes[a] > outcomes[b] else -1
                shift, shrink = sign * v(sign * gap, margin), w(sign * gap, margin)
            shifts.append(skill.sigma**2 / spread * shift)
            # Far out in the tails, rounding takes the correction outside its true range.
            shrinks.append(1 - (skill.sigma / spread) ** 2 * min(max(shrink, 0), 1))
        step = max(3 / (skill.matches + 3), 0.1)  # quick at first, and never too slow to follow a player who improves
        margin = min(max(skill.margin * math.exp(step * surprise), MIN_MARGIN), MAX_MARGIN)
        sigma = skill.sigma * math.sqrt(math.prod(sorted(shrinks)))
        rated.append(Skill(skill.mu + math.fsum(shifts), sigma, margin, skill.matches + 1))
    return rated


def _compared(a: Skill, b: Skill) -> tuple[float, float, float]:
    """The gap and the draw margin in units of the spread of the difference in performance, and that spread."""
    spread = math.sqrt(2 * BETA**2 + (a.sigma**2 + b.sigma**2))
    return (a.mu - b.mu) / spread, math.sqrt(a.margin * b.margin) / spread, spread


def _normal(x: float) -> float:
    return max(math.erfc(-x / math.sqrt(2)) / 2, _TINY)
