"""A player's skill at a game, on TrueSkill's scale."""

from typing import NamedTuple

MU, SIGMA = 25.0, 25 / 3
MARGIN = 0.7404666  # two equals draw one match in ten


class Skill(NamedTuple):
    mu: float = MU
    sigma: float = SIGMA
    margin: float = MARGIN  # how close two performances must be to draw; it is fitted to the player's own matches
    matches: int = 0

    @property
    def rating(self) -> float:
        return self.mu - 3 * self.sigma


class Chances(NamedTuple):
    win: float
    draw: float
    lose: float
