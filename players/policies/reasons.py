"""Pick the few reasons that most set a move apart from the best other one."""

from collections import defaultdict
from collections.abc import Sequence

from players.policies.interface import Judgement, MeasuredReason, Viewpoint

SHOWN = 3
NEGLIGIBLE = 0.0005  # it would show as 0.000


class Reasons:
    """Those of the moves of one position, which are given best first."""

    def __init__(self, seen: Viewpoint, judgements: Sequence[Judgement]) -> None:
        self._seen, self._best = seen, [each.move for each in judgements[:2]]
        self._measured: dict[int, list[MeasuredReason]] = {}

    def rival_of(self, move: int) -> int | None:
        return next((other for other in self._best if other != move), None)

    def of(self, move: int, rival: int | None = None) -> list[MeasuredReason]:
        theirs: dict[str, float] = defaultdict(float)
        for reason in self._all(self.rival_of(move) if rival is None else rival):
            theirs[reason.topic] += reason.shift
        telling = [reason for reason in self._all(move) if abs(reason.shift) >= NEGLIGIBLE]
        return sorted(telling, key=lambda reason: -abs(reason.shift - theirs[reason.topic]))[:SHOWN]

    def _all(self, move: int | None) -> list[MeasuredReason]:
        if move is not None and move not in self._measured:
            self._measured[move] = self._seen.policy.reasons(self._seen, move)
        return [] if move is None else self._measured[move]
