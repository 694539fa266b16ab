"""What can be proved of a match, working back from its end with one solver.

A chance is that of winning, with a draw as half. A proof bounds it, and often gives it exactly.
"""

from collections.abc import Sequence
from typing import NamedTuple

from games.outcomes import WIN
from games.position import Position
from players.policies.searches.forcing import Answer, Solver

# In the units of `Rules.move_work`: for whether the winner could force it, for the rest of each position's value, and
# for the other moves and the punishment wherever a move has lowered that.
WINNER_WORK, VALUE_WORK, DETAIL_WORK = 1_200_000_000, 300_000_000, 200_000_000
_GLANCES = 0.1  # this share of the work is kept back, for a glance at each position that is too far from the end
LINE_SHOWN = 7


class Bounds(NamedTuple):
    low: float = 0.0
    high: float = 1.0

    @property
    def exact(self) -> bool:
        return self.low == self.high

    def clamped(self, chance: float) -> float:
        return min(max(chance, self.low), self.high)


class Proof(NamedTuple):
    """Of one position. Its last three fields are only for a played move that lowered the value, or may have."""

    seats: list[Bounds]
    better: int | None = None
    options: Sequence[tuple[int, Bounds]] = ()  # the mover's chance after each legal move
    punishment: Sequence[int] = ()  # best play after the move


def prove(
    positions: Sequence[Position], moves: Sequence[int], outcomes: Sequence[int] | None, effort: float = 1.0
) -> list[Proof]:
    """A proof for each position, of which there is one more than there are moves. `effort` scales the work."""
    solver = Solver(positions[0].game)
    seats = range(positions[0].game.rules.players)
    winners = [seat for seat in seats if outcomes and outcomes[seat] == WIN] or seats
    answers = [[Answer(None) for _ in seats] for _ in positions]
    _work_back(solver, positions, moves, answers, winners, int(WINNER_WORK * effort))
    _work_back(solver, positions, moves, answers, seats, int(VALUE_WORK * effort))
    proofs = [Proof(_bounds(position, own)) for position, own in zip(positions, answers, strict=True)]
    lowered = [at for at in range(len(moves)) if _lowers(positions[at].mover, proofs[at], proofs[at + 1])]
    limit = solver.work + int(DETAIL_WORK * effort)
    for at in range(len(moves)):
        if at not in lowered and _may_lose(positions[at].mover, proofs[at], proofs[at + 1]):
            work = max(limit - solver.work, 0) // (4 * len(lowered) + 4)
            proofs[at] = proofs[at]._replace(punishment=_best_play(solver, positions[at + 1], answers[at + 1], work))
    for done, at in enumerate(reversed(lowered)):
        work = max(limit - solver.work, 0) // (len(lowered) - done)
        proofs[at] = proofs[at]._replace(
            better=_best_move(positions[at], answers[at]),
            punishment=_best_play(solver, positions[at + 1], answers[at + 1], work // 4),
            options=_options(solver, positions[at], proofs[at], work * 3 // 4),
        )
    return proofs


def _work_back(
    solver: Solver,
    positions: Sequence[Position],
    moves: Sequence[int],
    answers: list[list[Answer]],
    attackers: Sequence[int],
    work: int,
) -> None:
    """Find out whether each attacker can force a win. The first question that is too hard uses up the work."""
    glance = int(work * _GLANCES) // (len(positions) * len(attackers))
    limit = solver.work + int(work * (1 - _GLANCES))
    for at in range(len(moves), -1, -1):
        position = positions[at]
        own = answers[at]
        for attacker in attackers:
            if own[attacker].forced is not None or any(each.forced for each in own):
                continue
            following = answers[at + 1][attacker].forced if at < len(moves) else None
            if following is not None and _settles(position, attacker, following):
                own[attacker] = Answer(following, moves[at])
            else:
                own[attacker] = solver.ask(position.state, attacker, max(limit - solver.work, glance))


def _settles(position: Position, attacker: int, forced: bool) -> bool:
    """Whether the answer after one move is the position's too: the mover wants it, or has no other move."""
    return position.mover is not None and (len(position.legal) == 1 or forced == (position.mover == attacker))


def _bounds(position: Position, answers: Sequence[Answer]) -> list[Bounds]:
    if position.over:
        return [Bounds(code / WIN, code / WIN) for code in position.outcome_codes]
    if any(each.forced for each in answers):
        return [Bounds(1.0, 1.0) if each.forced else Bounds(0.0, 0.0) for each in answers]
    if len(answers) > 2:
        return [Bounds() for _ in answers]
    return [
        Bounds(0.5 if other.forced is False else 0.0, 0.5 if own.forced is False else 1.0)
        for own, other in (answers, answers[::-1])
    ]


def _lowers(mover: int | None, before: Proof, after: Proof) -> bool:
    return mover is not None and before.seats[mover].low > after.seats[mover].high


def _may_lose(mover: int | None, before: Proof, after: Proof) -> bool:
    """Whether a move is proved to lose, in a position that is not known to be lost."""
    return mover is not None and before.seats[mover].high > 0 and after.seats[mover].high == 0


def _best_move(position: Position, answers: Sequence[Answer]) -> int | None:
    """The mover's win, or else the move that holds against the other."""
    assert position.mover is not None
    own = answers[position.mover]
    return own.move if own.forced else answers[1 - position.mover].move


def _best_play(solver: Solver, position: Position, answers: Sequence[Answer], work: int) -> list[int]:
    """The start of the win that a seat can force from here; or, if there is none, the reply that holds."""
    winner = next((seat for seat, each in enumerate(answers) if each.forced), None)
    if winner is None:
        holding = None if position.mover is None else answers[1 - position.mover].move
        return [] if holding is None else [holding]
    line: list[int] = []
    while position.mover is not None and len(line) < LINE_SHOWN:
        move = solver.ask(position.state, winner, work // LINE_SHOWN).move
        if move is None and position.mover != winner:  # every move loses at once
            move = int(position.legal[0])
        if move is None and not line:
            move = answers[winner].move
        if move is None:
            break
        line.append(move)
        position = position.after([move])
    return line


def _options(solver: Solver, position: Position, proof: Proof, work: int) -> list[tuple[int, Bounds]]:
    mover = position.mover
    legal = position.legal.tolist()
    limit = solver.work + work
    assert mover is not None
    options = []
    for done, move in enumerate(legal):
        after = position.after([move])
        answers = [Answer(None) for _ in proof.seats]
        for attacker, bounds in enumerate(proof.seats):
            if attacker == mover and bounds.high < 1:
                answers[attacker] = Answer(False)  # no move is better than its position
            elif not any(each.forced for each in answers):
                share = max(limit - solver.work, 0) // (len(legal) - done)
                answers[attacker] = solver.ask(after.state, attacker, share)
        options.append((move, _bounds(after, answers)[mover]))
    return options
