"""Favoritism: how a player a fares with a player b, against what their ratings led one to expect."""

from collections.abc import Sequence
from typing import NamedTuple

from games.outcomes import DRAW, WIN
from tournaments.arithmetic.skill import Chances, Skill

RECENT = 10

Meeting = tuple[int, int, Chances, Chances]  # the outcomes of a and b in one match, and their chances going in


class Dealings(NamedTuple):
    """The history of an ordered pair, a and b."""

    recent: Sequence[Sequence[float]] = ()  # X − E of a's win, of b's win and of a draw, for their last ten matches
    owed: float = 0.0  # the favors that a owes b
    earlier_maximum: float = 0.0
    outcomes: Sequence[int] = (0, 0, 0)  # a's losses, draws and wins in all their matches

    def after(self, meetings: Sequence[Meeting]) -> "Dealings":
        owed = self.owed
        maximum = self.earlier_maximum
        outcomes = list(self.outcomes)
        for outcome_a, outcome_b, a, b in meetings:
            if owed > maximum:
                maximum = owed
            owed += favor(outcome_b, outcome_a, b, a)
            outcomes[outcome_a] += 1
        surprises = [
            ((outcome_a == WIN) - a.win, (outcome_b == WIN) - b.win, (outcome_a == DRAW) - a.draw)
            for outcome_a, outcome_b, a, b in meetings[-RECENT:]
        ]
        return Dealings([*self.recent, *surprises][-RECENT:], owed, maximum, outcomes)

    @property
    def win_boost(self) -> float:
        return sum(match[0] for match in self.recent) / RECENT

    @property
    def kick_back(self) -> float:
        return sum(match[1] for match in self.recent) / RECENT

    @property
    def draw_boost(self) -> float:
        return sum(match[2] for match in self.recent) / RECENT

    @property
    def preference(self) -> float:
        return self.draw_boost + 2 * self.win_boost

    @property
    def in_default(self) -> bool:
        return self.owed > 0 and self.owed > min(1, self.earlier_maximum)


def favor(outcome_a: int, outcome_b: int, a: Chances, b: Chances) -> float:
    """The favor from a to b in one match."""
    if outcome_a == outcome_b:
        return a.win - b.win if outcome_a == DRAW else 0.0
    return a.win + a.draw if outcome_b == WIN else -b.win - a.draw


def relative_rating(a: Skill, b: Skill) -> float | None:
    return b.rating / a.rating - 1 if a.rating > 0 else None
