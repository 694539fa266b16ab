"""The analysis of one match, a slice at a time: first the proofs, then the estimates, and last the reasons."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from common.progress import Step
from games.interface import Game
from games.position import Position
from players.policies import reasons
from players.policies.interface import Viewpoint
from tournaments.review.analysis import estimates
from tournaments.review.analysis.estimates import Estimate, Judge
from tournaments.review.analysis.findings import Finding, Findings, findings_of
from tournaments.review.analysis.proofs import Bounds, Proof, prove

REASONS_SHOWN = 2
PUNISHMENT_SHOWN = 5  # moves at least, of the one that decided the match


@dataclass
class Analysis:
    """Its fields are stored as JSON between slices."""

    moves: Sequence[int]  # with the events of chance
    outcomes: Sequence[int] | None
    effort: float = 1.0  # its share of the usual work
    proofs: list[Proof] = field(default_factory=list)
    wanted: list[int] = field(default_factory=list)  # the places of the positions that need an estimate
    estimates: list[Estimate] = field(default_factory=list)  # of those, so far

    @classmethod
    def restored(cls, stored: Mapping[str, Any]) -> "Analysis":
        proofs = [
            Proof([Bounds(*each) for each in seats], better, [(move, Bounds(*each)) for move, each in options], line)
            for seats, better, options, line in stored["proofs"]
        ]
        return cls(**{**stored, "proofs": proofs, "estimates": [Estimate(*each) for each in stored["estimates"]]})

    def step(self) -> Step:
        if not self.proofs:
            return Step("Working back from the end, to prove what can be proved")
        return Step("Judging the other moves", len(self.estimates), len(self.wanted), "positions")

    def advance(self, game: Game, judge: Judge, seconds: float) -> Findings | None:
        """Work for about this long. The slices make no difference to the findings, which come with the last."""
        deadline = time.monotonic() + seconds
        positions = [*accumulate(self.moves, lambda last, move: last.after([move]), initial=Position.start(game))]
        if not self.proofs:
            self.proofs = prove(positions, self.moves, self.outcomes, self.effort)
            self.wanted = estimates.wanted(positions, self.proofs)
        else:
            self._estimate_next(positions, judge)
        while len(self.estimates) < len(self.wanted):
            if time.monotonic() >= deadline:
                return None
            self._estimate_next(positions, judge)
        judged = dict(zip(self.wanted, self.estimates, strict=True))
        found = findings_of(positions, self.moves, self.outcomes, self.proofs, judged)
        for finding in found.moves:
            if finding.mark:
                _explain(finding, positions[finding.at], judge)
        if (turning := found.turning()) and turning.after > 0:
            _extend_punishment(turning, positions[turning.at + 1], judge)
        return found

    def _estimate_next(self, positions: Sequence[Position], judge: Judge) -> None:
        work = int(estimates.work_for_each(len(self.wanted)) * self.effort)
        has_luck = any(each.mover is None and not each.over for each in positions)
        position = positions[self.wanted[len(self.estimates)]]
        self.estimates.append(estimates.estimate(judge, position, work, has_luck))


def _extend_punishment(finding: Finding, following: Position, judge: Judge) -> None:
    """Some judges expect no more than a reply. For the move that matters most, they are asked what comes next."""
    line = [*finding.punishment]
    while 0 < len(line) < PUNISHMENT_SHOWN and (position := following.after(line)).mover is not None:
        line.append(Viewpoint(position, judge.policy(estimates.LEAST_WORK), 0, 0).decision(0).move)
    finding.punishment = line


def _explain(finding: Finding, position: Position, judge: Judge) -> None:
    """Say what is certain of the two moves and, where that is nothing, what the judge sees in them."""
    assert finding.better is not None
    is_solved = all(each.exact for each in finding.options)
    chances = {each.move: each.chance for each in finding.options} if is_solved else {}
    certainties = reasons.Certainties(position, chances)
    seen = reasons.Reasons(Viewpoint(position, judge.policy(estimates.LEAST_WORK), 0, 0), [])
    finding.reasons = certainties.of(finding.better)
    finding.faults = certainties.of(finding.move)
    if not (finding.reasons and finding.faults):
        in_favour = seen.advantages(finding.better, finding.move)
        finding.reasons = [*dict.fromkeys(finding.reasons + in_favour)][:REASONS_SHOWN]
