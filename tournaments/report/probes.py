"""A report's probes: the matches that measure one thing at one skill. They are plain data, which is stored."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from games.outcomes import DRAW
from tournaments.series.scorecard import scored
from tournaments.series.waiting import Waiting, line_up

FAIRNESS, LADDER, OPENINGS = "fairness", "ladder", "openings"
AT_RANDOM = 1  # a search of one simulation has nothing to compare
_MATCH_WORK, _TURN_WORK, _SIMULATION_WORK, _CHILD_WORK = 25_000, 150, 150, 8


class Costs(NamedTuple):
    """What a game's matches take, in the units of `Rules.move_work`. Counting it lets a seed repeat a report."""

    move: float
    rollout_move: float
    length: float  # of a random match
    choices: float

    def match(self, skill: float, moves: float) -> float:
        """The work of a match of so many moves, with so many simulations for each."""
        simulation = _SIMULATION_WORK + _CHILD_WORK * self.choices + self.rollout_move * self.length / 2
        search = skill * simulation + self.choices**2 / 3 if skill > AT_RANDOM else 0
        return _MATCH_WORK + moves * (_TURN_WORK + self.move + search)


@dataclass
class Probe:
    """It is played in rounds, until it has its most matches or has used its allowance of work.

    In a round of the ladder, a search takes each seat against searches of half its skill. In a round of the openings,
    each first move is made once. For fairness, a round is one match between equals.
    """

    part: str
    skill: int  # simulations a move
    round: int  # matches
    allowance: float
    most: int
    outcomes: list[list[int]]  # counts of each outcome: by seat; by first move; or by the stronger's seat
    matches: int = 0
    moves: int = 0
    squared_lengths: int = 0
    work: float = 0
    turns: int = 0  # those whose legal moves were counted
    choices: int = 0
    waiting: Waiting = field(default_factory=list)

    @property
    def finished(self) -> bool:
        return not self.waiting and (self.matches >= self.most or self.work >= self.allowance)

    @property
    def mean_skill(self) -> float:
        return self.skill * (1 + 1 / self.round) / 2 if self.part == LADDER else self.skill

    def deal(self, work: float) -> None:
        """Line up about so much work. How many matches that is depends only on those that are finished."""
        affordable = min(work, self.allowance - self.work) * self.matches / self.work if self.matches else 0
        rounds = max(int(min(affordable, self.most - self.matches, 8 * self.matches)) // self.round, 1)
        self.waiting = line_up(range(self.matches, self.matches + rounds * self.round))

    def count(self, number: int, outcomes: list[int], opener: int) -> None:
        """Add a match's outcomes. `opener` is the seat that has the first choice."""
        place = number % self.round
        if self.part == FAIRNESS:
            counted = [*enumerate(scored(outcomes))]
        elif self.part == OPENINGS:
            counted = [(place, scored(outcomes)[opener])]
        else:
            # The stronger meets each of the others as if in a match for two.
            others = outcomes[:place] + outcomes[place + 1 :]
            counted = [(place, DRAW + int(np.sign(outcomes[place] - other))) for other in others]
        for group, outcome in counted:
            self.outcomes[group][outcome] += 1
        self.matches += 1
