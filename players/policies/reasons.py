"""Why a move is good or bad: first what is certain of it, and then what most sets it apart for a policy."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from games.outcomes import LOSE
from games.position import Position
from players.policies.interface import Judgement, MeasuredReason, Viewpoint
from players.policies.searches import glance

SHOWN = 3
NEGLIGIBLE = 0.0005  # it would show as 0.000
WINS, LETS_WIN, MISSES_A_WIN = "wins at once", "lets the opponent win at once", "misses a win at once"


class Certainties:
    """What the rules alone say of one position's moves, in words that follow the move.

    `chances` are the exact chances of winning after every move, with a draw as half, if those are known.
    """

    def __init__(self, position: Position, chances: Mapping[int, float] | None = None) -> None:
        self._position = position
        self._chances = chances or {}
        self._outlooks = glance.outlooks(position)

    def of(self, move: int) -> list[str]:
        outlook = self._outlooks[move]
        if outlook == glance.WINS:
            return [WINS]
        said = [MISSES_A_WIN] if glance.WINS in self._outlooks.values() else []
        if outlook != glance.QUIET:
            return [*said, LETS_WIN if outlook == glance.LETS_WIN else "loses at once"]
        return said or self._stopping(move) or self._uniqueness(move)

    def _stopping(self, move: int) -> list[str]:
        """A win is threatened if most other moves would let it happen."""
        others = [outlook for each, outlook in self._outlooks.items() if each != move]
        failing = others.count(glance.LETS_WIN)
        if 2 * failing <= len(others) or not self._is_safe(move):
            return []
        if glance.QUIET in others:
            return ["stops the opponent from winning at once"]
        return ["is the only move that stops the opponent from winning at once"]

    def _is_safe(self, move: int) -> bool:
        """Whether no reply ends the match in a loss. A glance may have overlooked one."""
        seat = self._position.mover or 0
        after = self._position.after([move])
        replies = [] if after.mover == seat else after.legal.tolist()
        ends = (after.after([reply]) for reply in replies)
        return not any(end.over and end.outcome_codes[seat] == LOSE for end in ends)

    def _uniqueness(self, move: int) -> list[str]:
        chance = self._chances.get(move)
        others = [each for other, each in self._chances.items() if other != move]
        if chance == 1 and others and max(others) < 1:
            return ["is the only move that forces a win"]
        if chance == 0.5 and others and max(others) == 0:
            return ["is the only move that holds the draw"]
        return []


class Reasons:
    """A policy's reasons for the moves of one position, which are given best first."""

    def __init__(self, seen: Viewpoint, judgements: Sequence[Judgement]) -> None:
        self._seen = seen
        self._best = [each.move for each in judgements[:2]]
        self._measured: dict[int, list[MeasuredReason]] = {}

    def rival_of(self, move: int) -> int | None:
        return next((other for other in self._best if other != move), None)

    def of(self, move: int, rival: int | None = None) -> list[MeasuredReason]:
        """The few that most set it apart from its rival, which is the best other move unless one is given."""
        theirs = self._by_topic(self.rival_of(move) if rival is None else rival)
        telling = [reason for reason in self._all(move) if abs(reason.shift) >= NEGLIGIBLE]
        return sorted(telling, key=lambda reason: -abs(reason.shift - theirs[reason.topic]))[:SHOWN]

    def advantages(self, move: int, rival: int) -> list[str]:
        """What it does that counts in its favour, and that its rival does not do. The weightiest comes first."""
        theirs = self._by_topic(rival)
        shared = {reason.words for reason in self._all(rival)}
        gains = {each.words: min(each.shift, each.shift - theirs[each.topic]) for each in self._all(move)}
        telling = [words for words, gain in gains.items() if gain >= NEGLIGIBLE and words not in shared]
        return sorted(telling, key=lambda words: -gains[words])[:SHOWN]

    def _by_topic(self, move: int | None) -> dict[str, float]:
        shifts: dict[str, float] = defaultdict(float)
        for reason in self._all(move):
            shifts[reason.topic] += reason.shift
        return shifts

    def _all(self, move: int | None) -> list[MeasuredReason]:
        if move is not None and move not in self._measured:
            self._measured[move] = self._seen.policy.reasons(self._seen, move)
        return [] if move is None else self._measured[move]
