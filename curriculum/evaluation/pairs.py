"""Compare two policies by pairs of matches, until a sequential test says which is stronger. It needs no Django.

The two matches of a pair have the same opening and the same random numbers, with the policies exchanged. With more
than two seats, one of them sits alone among copies of the other, and then the other takes that seat.

Progress is JSON. It depends on the seed and the policies alone, however the play is cut into calls.
"""

import copy
import functools
import random
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from common.seeds import derive
from common.wording import counted
from games.interface import Game
from tournaments.arithmetic.evidence import DEFAULT_MARGIN, Evidence, checked_margin, elo_of
from tournaments.series.scorecard import scorecards
from tournaments.series.waiting import Waiting, line_up

if TYPE_CHECKING:
    from players.policies.interface import Policy
    from players.policies.runner import MatchSetup
    from tournaments.series.playing import PlayedMatch

FEW = 200  # a game with no more openings than this is played from all of them before any verdict
MAX_BATCH = 32  # pairs that are played side by side
_TRAIL_GROWTH = 1.04  # the trail gains a point whenever the pairs have grown by this much


@dataclass
class _Progress:
    evidence: Evidence
    seed: int
    openings: int | None = None  # in the game's book; 0 in a game with chance
    opening_moves: int = 0
    complete: bool = False  # whether the book holds all that the game has
    least: int = 0  # the pairs to play before any verdict
    waiting: Waiting = field(default_factory=list)  # of the batch under way
    ended: dict[str, dict[str, Any]] = field(default_factory=dict)  # the rest of that batch, by number; see `_ending`
    forfeits: list[int] = field(default_factory=lambda: [0, 0])  # by policy
    cut_short: list[int] = field(default_factory=lambda: [0, 0])  # by policy: moves whose search ran out of work
    trail: list[list[float]] = field(default_factory=list)  # pairs, score and interval
    parked: bool = False  # whether all that wait do so for a player's answer

    @classmethod
    def read(cls, saved: Mapping[str, Any]) -> "_Progress":
        return cls(**{**copy.deepcopy(saved), "evidence": Evidence.read(saved["evidence"])})

    @property
    def verdict(self) -> str | None:
        return self.evidence.verdict if self.evidence.count >= self.least else None

    @property
    def point(self) -> list[float]:
        return [self.evidence.count, self.evidence.score, *self.evidence.interval]


def begin(seed: int, margin: float = DEFAULT_MARGIN) -> dict[str, Any]:
    """The progress of a comparison that has played nothing yet."""
    return asdict(_Progress(Evidence(checked_margin(margin)), seed))


def play(seconds: float, game: Game, a: "Policy", b: "Policy", progress: Mapping[str, Any], now: int) -> dict[str, Any]:
    """Play the next pairs until there is a verdict or the time is up, and return the new progress."""
    from tournaments.arithmetic.openings import book_of  # these load the engine, which findings do not need
    from tournaments.series.playing import Series

    deadline = time.monotonic() + seconds
    state = _Progress.read(progress)
    book = book_of(game)
    state.openings = len(book.openings)
    state.complete = book.complete
    if book.openings:
        state.opening_moves = len(book.openings[0])
        state.least = state.openings * _lone_seats(game) if state.openings <= FEW else 0
    has_chance = not book.openings
    deal = functools.partial(_deal_apart if has_chance and (a.is_remote or b.is_remote) else _deal, game, state.seed)
    series = Series(game, [a, b], deal, now)
    while not state.verdict:
        played = series.play(state.waiting or _next_batch(state.evidence.count), deadline - time.monotonic())
        state.waiting = played.waiting
        state.parked = played.parked
        state.ended |= {str(match.number): _ending(match) for match in played.finished}
        if not state.waiting:
            _count_batch(state)
        if played.parked or time.monotonic() >= deadline:
            break
    return asdict(state)


def findings(progress: Mapping[str, Any]) -> dict[str, Any]:
    """What is known so far, from the first policy's side. The verdict is None until the answer is clear."""
    state = _Progress.read(progress)
    evidence = state.evidence
    matches = 2 * state.evidence.count
    least = 0.5 / (matches + 1)  # a clean sweep is taken as half a match short, or its Elo would be infinite
    return {
        "verdict": state.verdict,
        "score": evidence.score,
        "interval": list(evidence.interval),
        "elo": elo_of(min(max(evidence.score, least), 1 - least)),
        "matches": matches,
        "margin": evidence.margin,
        "seed": state.seed,
        "openings": state.openings or None,
        "forfeits": state.forfeits,
        "cut_short": state.cut_short,
        "note": _note(state),
    }


def trail(progress: Mapping[str, Any]) -> list[tuple[float, ...]]:
    """How the evidence grew: the matches, the score and the ends of its interval, at some moments and now."""
    state = _Progress.read(progress)
    points = [each for each in state.trail if each[0] < state.evidence.count] + [state.point]
    return [(2 * pairs, *rest) for pairs, *rest in points if pairs]


def _note(state: _Progress) -> str | None:
    if not state.openings or not (state.least or state.evidence.count > state.openings):
        return None
    distinct = counted(state.openings, "distinct opening")
    if not state.complete:
        return f"It has played all of its {distinct}, and begun on them again."
    length = counted(state.opening_moves, "move")
    again = ", and again until the answer is clear" if state.evidence.count > max(state.least, state.openings) else ""
    return f"This game has only {distinct} of {length}, so it is played out from all of them{again}."


def _next_batch(pairs: int) -> Waiting:
    """It is a small share of the pairs so far, so that little is played in vain after the verdict."""
    size = min(1 + pairs // 16, MAX_BATCH)
    return line_up(range(2 * pairs, 2 * (pairs + size)))


def _count_batch(state: _Progress) -> None:
    """Weigh the pairs in order, whichever were finished first."""
    endings = [state.ended[number] for number in sorted(state.ended, key=int)]
    state.ended = {}
    for of_a, of_b in zip(endings[::2], endings[1::2], strict=True):
        if state.verdict:
            return
        state.evidence.add((of_a["points"] + 1 - of_b["points"]) / 2)
        for policy in (0, 1):
            state.forfeits[policy] += of_a["forfeits"][policy] + of_b["forfeits"][policy]
            state.cut_short[policy] += of_a["cut_short"][policy] + of_b["cut_short"][policy]
        if not state.trail or state.evidence.count >= state.trail[-1][0] * _TRAIL_GROWTH:
            state.trail.append(state.point)


def _ending(match: "PlayedMatch") -> dict[str, Any]:
    """The points of the policy that sat alone, and each policy's forfeits and searches cut short."""
    cards = scorecards([match])
    return {
        "points": cards[match.number % 2].points,
        "forfeits": [cards[policy].causes.total() for policy in (0, 1)],
        "cut_short": [cards[policy].cut_short for policy in (0, 1)],
    }


def _lone_seats(game: Game) -> int:
    """The pairs that an opening gives. Between two players, one pair covers both seats."""
    return 1 if game.rules.players == 2 else game.rules.players


def _deal_apart(game: Game, seed: int, number: int) -> "MatchSetup":
    """A remote player has both matches of a pair before it, so the luck of one must tell it nothing of the other's."""
    return _deal(game, seed, number)._replace(seed=derive(seed, "apart", number))


def _deal(game: Game, seed: int, number: int) -> "MatchSetup":
    """In the first match of a pair the first policy sits alone, and in the second the other takes that seat."""
    from players.policies.runner import MatchSetup
    from tournaments.arithmetic import openings, schedule

    pair, lone = divmod(number, 2)
    book = openings.book_of(game).openings
    players = game.rules.players
    own_seed = derive(seed, "pair", pair)
    if book:
        size = len(book) * _lone_seats(game)
        round_number, place = divmod(pair, size)
        page, seat = divmod(_order(seed, round_number, size)[place], _lone_seats(game))
        opening = book[page]
    else:
        seat = pair % _lone_seats(game)
        opening = openings.first_deal(game, own_seed)
    contexts = schedule.contexts(own_seed, tuple(range(players)), [[0] * players] * players)
    seating = tuple(lone if each == seat else 1 - lone for each in range(players))
    return MatchSetup(seating, contexts, own_seed, 0, 0, openings.packed(opening))


@functools.lru_cache(maxsize=8)
def _order(seed: int, round_number: int, size: int) -> list[int]:
    return random.Random(derive(seed, "openings", round_number)).sample(range(size), size)
