"""The one tally of a player's matches in a series: its wins, draws and losses, and what went wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from common.intervals import wilson
from common.wording import counted
from games.outcomes import DRAW, LOSE, WIN
from players.policies.forfeits import CAUSES, kind_of

if TYPE_CHECKING:  # these load the engine, which reading a score does not need
    from players.policies.runner import Result
    from tournaments.series.playing import PlayedMatch


def scored(outcomes: Sequence[int]) -> Sequence[int]:
    """A match's outcomes, as a series counts them. One that all win, or all lose, sets nobody apart: it is a draw."""
    return [DRAW] * len(outcomes) if min(outcomes) == max(outcomes) else outcomes


def _by_kind(earlier: Counter[str], later: Counter[str]) -> Counter[str]:
    first: dict[str, str] = {}
    total: Counter[str] = Counter()
    for reason, count in (*earlier.items(), *later.items()):
        total[first.setdefault(kind_of(reason), reason)] += count
    return total


@dataclass
class Scorecard:
    outcomes: list[int] = field(default_factory=lambda: [0, 0, 0])  # how many matches had each
    causes: Counter[str] = field(default_factory=Counter)  # of its forfeits
    reasons: Counter[str] = field(default_factory=Counter)  # the first of each kind, with how many there were
    cut_short: int = 0  # moves whose search ran out of its budget of work

    def add(self, result: "Result", seat: int) -> None:
        self.outcomes[scored(result.outcomes)[seat]] += 1
        if result.cut_short:
            self.cut_short += result.cut_short[seat]
        if result.forfeit and result.forfeit.seat == seat:
            self.add_forfeit(result.forfeit.cause, result.forfeit.reason)

    def add_forfeit(self, cause: str, reason: str) -> None:
        self.causes[cause] += 1
        self.reasons = _by_kind(self.reasons, Counter([reason]))

    def __add__(self, other: "Scorecard") -> "Scorecard":
        return Scorecard(
            [own + theirs for own, theirs in zip(self.outcomes, other.outcomes, strict=True)],
            self.causes + other.causes,
            _by_kind(self.reasons, other.reasons),
            self.cut_short + other.cut_short,
        )

    @property
    def matches(self) -> int:
        return sum(self.outcomes)

    @property
    def points(self) -> float:
        """A point for a win, and half for a draw."""
        return self.outcomes[WIN] + self.outcomes[DRAW] / 2

    @property
    def score(self) -> float:
        """Its share of the points. It must have played."""
        return self.points / self.matches

    def interval(self, distinct: float | None = None) -> tuple[float, float]:
        """Of its score, at 95%. Where matches repeat one another, only the `distinct` ones count as evidence."""
        return wilson(self.points, self.matches, distinct)

    def counts(self) -> dict[str, int]:
        return {"wins": self.outcomes[WIN], "draws": self.outcomes[DRAW], "losses": self.outcomes[LOSE]}

    def forfeits(self) -> dict[str, int]:
        return {cause: self.causes[cause] for cause in CAUSES}


def scorecards(matches: Iterable["PlayedMatch"]) -> defaultdict[int, Scorecard]:
    """By policy. One that has several seats in a match is counted in each."""
    cards: defaultdict[int, Scorecard] = defaultdict(Scorecard)
    for match in matches:
        for seat, policy in enumerate(match.setup.seating):
            cards[policy].add(match.result, seat)
    return cards


def cut_short_words(name: str, moves: int) -> str:
    return f"{name}'s search was cut short on {counted(moves, 'move')}, as this game is slow to simulate."
