"""Compare two policies by pairs of matches, until a sequential test says which is stronger. It needs no Django.

The two matches of a pair have the same opening and the same random numbers, with the policies exchanged. With more
than two seats, one of them sits alone among copies of the other, and then the other takes that seat.

Progress is JSON. It depends on the seed and the policies alone, however the play is cut into calls.
"""

import functools
import random
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from common.seeds import derive
from games.interface import Game
from games.outcomes import WIN
from tournaments.arithmetic.evidence import DEFAULT_MARGIN, Evidence, checked_margin, elo_of

if TYPE_CHECKING:
    from players.policies.interface import Policy
    from players.policies.runner import MatchSetup, Result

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
    batch: list[Any] = field(default_factory=list)  # for each match: how it ended, as a dict, or how far it has got
    forfeits: list[int] = field(default_factory=lambda: [0, 0])  # by policy
    trail: list[list[float]] = field(default_factory=list)  # pairs, score and interval

    @classmethod
    def read(cls, saved: Mapping[str, Any]) -> "_Progress":
        return cls(**{**saved, "evidence": Evidence.read(saved["evidence"]), "trail": [*saved["trail"]]})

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
    from players.policies.runner import MatchSetup, play_for  # these load the engine, which findings do not need
    from tournaments.arithmetic.openings import book_of

    state, book, deadline = _Progress.read(progress), book_of(game), time.monotonic() + seconds
    state.openings, state.complete = len(book.openings), book.complete
    if book.openings:
        state.opening_moves = len(book.openings[0])
        state.least = state.openings * _lone_seats(game) * (state.openings <= FEW)
    while not state.verdict:
        # A batch is a small share of the pairs so far, so that little is played in vain after the verdict.
        first = state.evidence.count
        dealt = [
            each
            for pair in range(first, first + min(1 + first // 16, MAX_BATCH))
            for each in _deal(game, state.seed, pair)
        ]
        batch = [*state.batch] or [None] * len(dealt)
        going = [match for match, got in enumerate(batch) if not isinstance(got, dict)]
        setups = [dealt[match][0].resumed(batch[match]) for match in going]
        for match, result in zip(going, play_for(deadline - time.monotonic(), game, [a, b], setups, now), strict=True):
            batch[match] = result.progress() if isinstance(result, MatchSetup) else _ending(result, *dealt[match])
        state.batch = batch
        if all(isinstance(got, dict) for got in batch):
            _count_batch(state)
        if time.monotonic() >= deadline:
            break
    return asdict(state)


def findings(progress: Mapping[str, Any]) -> dict[str, Any]:
    """What is known so far, from the first policy's side. The verdict is None until the answer is clear."""
    state = _Progress.read(progress)
    evidence, matches = state.evidence, 2 * state.evidence.count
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
    distinct = f"{state.openings:,} distinct opening{'s' * (state.openings > 1)}"
    if not state.complete:
        return f"It has played all of its {distinct}, and begun on them again."
    length = f"{state.opening_moves} move{'s' * (state.opening_moves != 1)}"
    again = ", and again until the answer is clear" * (state.evidence.count > max(state.least, state.openings))
    return f"This game has only {distinct} of {length}, so it is played out from all of them{again}."


def _count_batch(state: _Progress) -> None:
    for of_a, of_b in zip(state.batch[::2], state.batch[1::2], strict=True):
        if not state.verdict:
            state.evidence.add((of_a["points"] + 1 - of_b["points"]) / 2)
            lost = [of_a["forfeiter"], of_b["forfeiter"]]
            state.forfeits = [count + lost.count(policy) for policy, count in enumerate(state.forfeits)]
            if not state.trail or state.evidence.count >= state.trail[-1][0] * _TRAIL_GROWTH:
                state.trail.append(state.point)
    state.batch = []


def _ending(result: "Result", setup: "MatchSetup", seat: int) -> dict[str, Any]:
    return {"points": _points(result, seat), "forfeiter": result.forfeit and setup.seating[result.forfeit.seat]}


def _points(result: "Result", seat: int) -> float:
    """The lone seat's, from 0 to 1. Between two, a win or a loss that both share counts as a draw."""
    if len(result.outcomes) == 2:
        return 0.5 + (result.outcomes[seat] - result.outcomes[1 - seat]) / WIN / 2
    return result.outcomes[seat] / WIN


def _lone_seats(game: Game) -> int:
    """The pairs that an opening gives. Between two players, one pair covers both seats."""
    return 1 if game.rules.players == 2 else game.rules.players


def _deal(game: Game, seed: int, pair: int) -> list[tuple["MatchSetup", int]]:
    """A pair's matches, each with its lone seat. In the first, that is the first policy's."""
    from players.policies.runner import MatchSetup
    from tournaments.arithmetic import openings, schedule

    book, players, own_seed = openings.book_of(game).openings, game.rules.players, derive(seed, "pair", pair)
    if book:
        round_number, place = divmod(pair, size := len(book) * _lone_seats(game))
        number, seat = divmod(_order(seed, round_number, size)[place], _lone_seats(game))
        opening = book[number]
    else:
        opening, seat = openings.first_deal(game, own_seed), pair % _lone_seats(game)
    contexts = schedule.contexts(own_seed, tuple(range(players)), [[0] * players] * players)
    seatings = [tuple(lone if each == seat else 1 - lone for each in range(players)) for lone in (0, 1)]
    return [(MatchSetup(seating, contexts, own_seed, 0, 0, openings.packed(opening)), seat) for seating in seatings]


@functools.lru_cache(maxsize=8)
def _order(seed: int, round_number: int, size: int) -> list[int]:
    return random.Random(derive(seed, "openings", round_number)).sample(range(size), size)
