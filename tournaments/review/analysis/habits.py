"""One player's mistakes over many matches: their kinds, and the commonest and costliest of them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from common.seeds import derive
from games.interface import Game
from games.position import Position
from tournaments.review.analysis import words
from tournaments.review.analysis.findings import Finding, Findings

SHOWN = 3  # positions, of each sort
FEW_MOVES = 3  # where no position has more, a mistake's kind is told by its two moves


class Mistake(NamedTuple):
    key: int  # the same for the same move in the same position
    match: int  # the id of a match in which it was made
    at: int  # how many moves came before it there
    times: int
    loss: float  # each time
    kind: str  # it follows "It"
    better: int
    proved: bool
    verdict: str
    reasons: Sequence[str]


class Habit(NamedTuple):
    kind: str
    times: int
    loss: float  # in all


def mistakes_in(
    game: Game, match: int, moves: Sequence[int], found: Findings, seat: int, opening: int, times: int
) -> Iterator[Mistake]:
    """The first `opening` moves were made for the players. The match was played so many `times` over."""
    for each in found.marked(seat):
        if each.number > opening and each.better is not None:
            identity = game.identity(Position.start(game).after(moves[: each.at]).state)
            yield Mistake(
                key=derive(each.move, identity.hex()),
                match=match,
                at=each.at,
                times=times,
                loss=each.loss,
                kind=_kind(game, each, each.better),
                better=each.better,
                proved=each.proved,
                verdict=words.verdict(each),
                reasons=each.reasons,
            )


def _kind(game: Game, finding: Finding, better: int) -> str:
    if finding.faults:
        return finding.faults[0]
    if game.max_legal <= FEW_MOVES:
        return f"plays {game.move_text(finding.move)} where {game.move_text(better)} is better"
    if finding.is_fatal:
        return "lets the opponent force a win, some moves later"
    if finding.certain and finding.before == 1:
        return "lets a forced win slip"
    return "weakens its position"


def habits(mistakes: Sequence[Mistake]) -> list[Habit]:
    """The costliest first."""
    kinds = _grouped(mistakes, lambda each: each.kind)
    found = [Habit(own[0].kind, sum(each.times for each in own), sum(map(_cost, own))) for own in kinds]
    return sorted(found, key=lambda habit: -habit.loss)


def commonest_and_costliest(mistakes: Sequence[Mistake]) -> tuple[list[Mistake], list[Mistake]]:
    """Those that it made more than once in the same position, and then the worst of the rest."""
    alike = _grouped(mistakes, lambda each: each.key)
    merged = [own[0]._replace(times=sum(each.times for each in own)) for own in alike]
    repeated = [each for each in merged if each.times > 1]
    commonest = sorted(repeated, key=lambda each: (-each.times, -each.loss))[:SHOWN]
    rest = [each for each in merged if each not in commonest]
    return commonest, sorted(rest, key=lambda each: (-each.loss, not each.reasons, -each.times))[:SHOWN]


def _cost(mistake: Mistake) -> float:
    return mistake.times * mistake.loss


def _grouped(mistakes: Sequence[Mistake], key: Callable[[Mistake], object]) -> list[list[Mistake]]:
    groups = defaultdict(list)
    for each in mistakes:
        groups[key(each)].append(each)
    return [*groups.values()]
