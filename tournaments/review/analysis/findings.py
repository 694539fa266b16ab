"""Proofs and estimates, put together: what each move cost, what luck brought, and which move decided the match.

A chance is that of winning, from 0 to 1, with a draw as half.
"""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from games.outcomes import LOSE, WIN
from games.position import Position
from tournaments.review.analysis.estimates import Estimate
from tournaments.review.analysis.proofs import LINE_SHOWN, Bounds, Proof

INACCURACY, MISTAKE, BLUNDER = MARKS = "inaccuracy", "mistake", "blunder"
LEAST_LOSSES = {BLUNDER: 0.15, MISTAKE: 0.10, INACCURACY: 0.05}  # where Lichess draws the lines
ROUNDING = 1e-9
BEATEN = 0.25  # a seat with less of a chance than this, when a match is left unfinished, was losing it
_DECAY, _LEAST_ACCURACY = 4.354, 0.1  # a move's accuracy falls with its loss about as on Lichess


class Option(NamedTuple):
    move: int
    chance: float
    exact: bool


@dataclass
class Finding:
    """Of one player's move. From `better` on, the fields are filled only for a marked move."""

    at: int  # how many moves came before it, with those of chance
    number: int  # among the players' moves, from 1
    seat: int
    move: int
    before: float  # the mover's chance with the best move
    after: float  # and with this one
    proved: bool  # whether both are exact
    certain: bool  # whether it is proved to have lowered the chance, if perhaps not by how much
    chosen: bool  # whether there was another move
    better: int | None = None
    punishment: Sequence[int] = ()  # the moves that should follow it
    options: Sequence[Option] = ()
    reasons: list[str] = field(default_factory=list)  # for the better move
    faults: list[str] = field(default_factory=list)  # of this one

    @property
    def loss(self) -> float:
        return self.before - self.after if self.before - self.after > ROUNDING else 0.0

    @property
    def mark(self) -> str | None:
        reached = (mark for mark, least in LEAST_LOSSES.items() if self.loss >= least - ROUNDING)
        return next(reached, INACCURACY if self.proved and self.loss else None)

    @property
    def is_fatal(self) -> bool:
        """Whether it is proved to have lost a position that was not lost."""
        return self.certain and self.after == 0

    def is_mended_by(self, option: Option) -> bool:
        """Whether another move would have been right here."""
        allowed = ROUNDING if self.proved and option.exact else LEAST_LOSSES[INACCURACY]
        return option.move == self.better or (option.move != self.move and self.before - option.chance < allowed)


@dataclass
class Findings:
    moves: list[Finding]
    chances: list[list[float]]  # [position][seat]
    exact: list[bool]  # by position
    outcomes: Sequence[int] | None  # None if the match is unfinished

    @classmethod
    def restored(cls, stored: Mapping[str, Any]) -> "Findings":
        moves = [Finding(**each | {"options": [Option(*one) for one in each["options"]]}) for each in stored["moves"]]
        return cls(**{**stored, "moves": moves})

    @property
    def seats(self) -> range:
        return range(len(self.chances[0]))

    @property
    def has_luck(self) -> bool:
        return len(self.moves) < len(self.chances) - 1

    @property
    def losers(self) -> list[int]:
        if self.outcomes:
            return [seat for seat in self.seats if self.outcomes[seat] == LOSE]
        return [seat for seat in self.seats if self.chances[-1][seat] < BEATEN / (len(self.seats) - 1)]

    def marked(self, seat: int) -> list[Finding]:
        return [each for each in self.moves if each.seat == seat and each.mark]

    def given_away(self, seat: int) -> float:
        return sum(each.loss for each in self.moves if each.seat == seat)

    def luck(self, seat: int) -> float:
        """How much the events of chance added to its chance of winning, in all."""
        made = {each.at for each in self.moves}
        events = (at for at in range(len(self.chances) - 1) if at not in made)
        return sum(self.chances[at + 1][seat] - self.chances[at][seat] for at in events)

    def accuracy(self, seat: int) -> float | None:
        """From 0 to 1; None if it had no choice to make. The harmonic mean keeps one blunder from being lost in it."""
        own = [each for each in self.moves if each.seat == seat and each.chosen]
        scores = [max(math.exp(-_DECAY * each.loss), _LEAST_ACCURACY) for each in own]
        return (statistics.fmean(scores) + statistics.harmonic_mean(scores)) / 2 if scores else None

    def turning(self, seats: Sequence[int] | None = None) -> Finding | None:
        """The move that lost the match, by one of these seats, or else by any."""
        losers = [seat for seat in self.losers if (seats is None or seat in seats) and self.was_behind(seat)]
        costly = [each for seat in losers for each in self.marked(seat) if self._lasting_loss(each) > 0]
        return max(costly, key=lambda each: (self._is_final(each), self._lasting_loss(each)), default=None)

    def _is_final(self, finding: Finding) -> bool:
        """Whether it is proved to have lost, and the mover never had another chance."""
        return finding.is_fatal and not any(chances[finding.seat] for chances in self.chances[finding.at + 1 :])

    def was_behind(self, seat: int) -> bool:
        """Whether it was, at the end. One who resigns or runs out of time need not be."""
        return self.chances[-1][seat] < 1 / len(self.seats)

    def _lasting_loss(self, finding: Finding) -> float:
        """What it cost that the mover never got back. Luck makes up for nothing, so with luck that is all of it."""
        if self.has_luck:
            return finding.loss
        best_later = max(chances[finding.seat] for chances in self.chances[finding.at + 1 :])
        return _danger(best_later) - _danger(finding.before)


def _danger(chance: float) -> float:
    """It is steepest near a loss: a match is lost by giving up the draw, more than by giving up the win."""
    return (1 - chance) ** 2


def findings_of(
    positions: Sequence[Position],
    moves: Sequence[int],
    outcomes: Sequence[int] | None,
    proofs: Sequence[Proof],
    estimates: Mapping[int, Estimate],
) -> Findings:
    """Work back from the end, so that each move is valued with what was found after it."""
    rules = positions[0].game.rules
    own: dict[int, float] = {}  # by position: the chance of its mover
    found: list[Finding] = []
    for at in range(len(moves), -1, -1):
        if (seat := positions[at].mover) is None:
            continue
        options = _options(proofs[at], estimates.get(at), seat)
        if at == len(moves):
            own[at] = proofs[at].seats[seat].clamped(max((each.chance for each in options.values()), default=0))
            continue
        played = _played(positions, proofs, estimates, own, at, options.get(moves[at]), moves[at])
        finding = _finding(positions[at], at, played, options, proofs[at], proofs[at + 1])
        if finding.mark:
            expected = estimates[at + 1].line[:LINE_SHOWN] if at + 1 in estimates else ()
            finding.punishment = proofs[at].punishment or expected
        own[at] = finding.before
        found.append(finding)
    found.reverse()
    for number, finding in enumerate(found, 1):
        finding.number = number
    exact = [all(each.exact for each in proof.seats) for proof in proofs]
    for at, each in estimates.items():
        exact[at] |= each.exact
    for finding in found:
        exact[finding.at + 1] |= finding.proved and rules.players == 2
    return Findings(found, _chances(positions, proofs, own, found), exact, outcomes)


def _options(proof: Proof, estimate: Estimate | None, seat: int) -> dict[int, Option]:
    """The mover's chance after each move: the judge's, within what is proved."""
    proved = dict(proof.options)
    if estimate is None:
        return {move: Option(move, bounds.low, True) for move, bounds in proved.items()}
    options = {}
    for move, chance in estimate.options:
        bounds = proved.get(move, Bounds(high=proof.seats[seat].high))
        options[move] = Option(move, bounds.clamped(chance), bounds.exact or estimate.exact)
    return options


def _played(
    positions: Sequence[Position],
    proofs: Sequence[Proof],
    estimates: Mapping[int, Estimate],
    own: Mapping[int, float],
    at: int,
    judged: Option | None,
    move: int,
) -> Option:
    """The value of the move that was made: that of the next position, unless chance or a third seat comes between."""
    seat, following = positions[at].mover, positions[at + 1].mover
    assert seat is not None
    bounds = proofs[at + 1].seats[seat]
    if bounds.exact:
        return Option(move, bounds.low, True)
    assert judged is not None, "a move that is not proved is estimated"
    if judged.exact or following is None or (following != seat and len(proofs[at].seats) > 2):
        return judged._replace(chance=bounds.clamped(judged.chance))
    chance = own[at + 1] if following == seat else 1 - own[at + 1]
    return Option(move, min(chance, proofs[at].seats[seat].high), False)


def _finding(
    position: Position, at: int, played: Option, options: Mapping[int, Option], proof: Proof, following: Proof
) -> Finding:
    seat = position.mover
    assert seat is not None
    bounds = proof.seats[seat]
    others = [each for each in options.values() if each.move != played.move]
    best = max([played, *others], key=lambda each: each.chance)
    is_known = bounds.exact or (len(others) + 1 == len(position.legal) and all(each.exact for each in others))
    chosen = len(position.legal) > 1
    finding = Finding(
        at=at,
        number=0,
        seat=seat,
        move=played.move,
        before=bounds.clamped(best.chance) if chosen else played.chance,
        after=played.chance,
        proved=is_known and played.exact,
        certain=bounds.low > following.seats[seat].high,
        chosen=chosen,
    )
    finding.certain |= finding.proved and finding.loss > 0
    if finding.mark:
        best_other = max(others, key=lambda each: each.chance)
        finding.better = best_other.move if proof.better is None else proof.better
        if not bounds.exact and best_other.chance > options[finding.better].chance:
            finding.better = best_other.move
        better = Option(finding.better, finding.before, is_known)
        finding.options = [*{**options, played.move: played, better.move: better}.values()]
    return finding


def _chances(
    positions: Sequence[Position], proofs: Sequence[Proof], own: Mapping[int, float], found: Sequence[Finding]
) -> list[list[float]]:
    """Every seat's chance in each position. Where chance is next, it is what the last move left."""
    rules = positions[0].game.rules
    left = {each.at + 1: (each.seat, each.after) for each in found}
    chances = [[rules.winners / rules.players] * rules.players]
    for at, position in enumerate(positions):
        known = left.get(at) if position.mover is None else (position.mover, own[at])
        if position.over:
            chances.append([code / WIN for code in position.outcome_codes])
        elif all(each.exact for each in proofs[at].seats):
            chances.append([each.low for each in proofs[at].seats])
        else:
            chances.append(_shared(chances[-1], *known, rules.winners) if known else chances[-1])
    return chances[1:]


def _shared(earlier: Sequence[float], seat: int, chance: float, winners: int) -> list[float]:
    """A judge speaks for the mover alone. The others share the rest, in the proportions that they had."""
    weights = [0.0 if each == seat else earlier[each] + ROUNDING for each in range(len(earlier))]
    rest = (1 if len(earlier) == 2 else winners) - chance
    return [chance if each == seat else min(rest * weight / sum(weights), 1.0) for each, weight in enumerate(weights)]
