"""The policy interface: how one player chooses moves at one game, and what it can say of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from common.seeds import derive
from games.interface import Game
from games.position import Position
from players.ai import context as contexts
from players.ai.labels import LABEL_COUNT, LABELS, NO_LABEL
from players.policies import loop
from players.policies.moves import MOVE

TIE = 1e-12  # the same features summed in another order differ by less than this, relative to the Faith factor


class Judgement(NamedTuple):
    move: int
    score: float = 0.0
    t_score: float = 0.0
    s_score: float = 0.0
    faith_factor: float = 0.0
    probabilities: dict[str, float] = dict.fromkeys(LABELS, 1 / LABEL_COUNT)
    label: int = NO_LABEL  # the most probable one, if it is a classifier's judgement
    cut_short: bool = False  # whether it comes from a search that ran out of its budget of work
    line: tuple[int, ...] = ()  # the moves that a search expects, from this one on
    seconds: float | None = None  # how long it took, if the thinking was done elsewhere


class Consulted(NamedTuple):
    move: int
    data: Any  # the chooser's, with whatever it has worked out
    cut_short: bool


class Shift(NamedTuple):
    place: str
    words: str
    shift: float


class Terms(NamedTuple):
    """What holds for one seat throughout a match."""

    seed: int  # the match's, as it was dealt
    seat: int
    opening: int  # this many of the players' first moves are made for them
    move_time: float

    @property
    def agent_seed(self) -> int:
        """An agent's own. It is a hash, so that the match's seed, from which chance is drawn, is not given away."""
        return derive(self.seed, "agent", self.seat) >> 10


class NotYet(Exception):
    """A session has no move ready. Its match is parked while others are played, and it is asked again later."""


class Session:
    """A policy's part in one match, for one that remembers things between its moves. Any method may raise `Forfeit`."""

    def catch_up(self, moves: np.ndarray) -> bool:
        """Take in the match so far, of MOVE. Call it before each decision, until it says that it is ready."""
        return True

    def decision(self, seen: "Viewpoint", number: int) -> Judgement:
        return seen.decision(number)

    def leave(self, over: bool) -> None:
        """If the match is not over, a later session on the same terms goes on with it."""


class MeasuredReason(NamedTuple):
    words: str
    shift: float  # the move's score, less what it would be without these features
    topic: str
    spaces: Sequence[str]


class Policy(ABC):
    """A policy is only read, so threads share it."""

    has_opinion = False  # whether its judgements say anything
    searches = False  # whether it is slow enough that a request must budget its time
    heeds_context = False  # impulses and flags
    is_remote = False  # whether it thinks elsewhere, by the clock, and may answer `NotYet`
    highest_score = 0.0

    @abstractmethod
    def decision(self, seen: "Viewpoint", number: int) -> Judgement:
        """The move that it makes, given a random number. It need have no figures."""

    def judgements(self, seen: "Viewpoint") -> list[Judgement]:
        """One for each legal move."""
        return [*map(Judgement, seen.position.legal.tolist())]

    def shifts(self, seen: "Viewpoint", move: int) -> list[Shift]:
        """How the move's score shifts as each property of the position changes."""
        return []

    def announce(self, seen: "Viewpoint", number: int) -> None:
        """Say that this decision will be asked for, so that a remote player can have it with its other turns."""
        return

    def unhurried(self) -> "Policy":
        """How it plays where nobody has chosen a time for a move: a remote player then has its own."""
        return self

    def check(self) -> None:
        """Raise the `Forfeit` that it would meet before its first move, if there is one."""
        return

    def surveying(self, seconds: float) -> AbstractContextManager[Callable[[bytes], bytes] | None]:
        """Give the function that a family's `ExactMark` asks, with so long for each answer; None if it has none."""
        return nullcontext()

    def session(self, terms: Terms) -> Session:
        """The runner opens one for each seat of a policy that has no chooser."""
        return Session()

    def reasons(self, seen: "Viewpoint", move: int) -> list[MeasuredReason]:
        """What it sees in a move, and how much each thing adds to its score."""
        return []

    def quicker(self, positions: int) -> "Policy":
        """The same, but with a lookahead of no more than this, for a series that must be cheap."""
        return self

    def for_practice(self) -> "Policy":
        """How it plays the matches of coaching with search."""
        return self

    def chooser(self, game: Game, advising: bool = False) -> loop.Chooser | None:
        """Its compiled form, for `players.policies.loop`. With None, the runner asks for each decision in turn."""
        return None


class RandomPolicy(Policy):
    """Random, and an AI that knows nothing of the game."""

    def decision(self, seen: "Viewpoint", number: int) -> Judgement:
        return choice(self.judgements(seen), number)

    def shifts(self, seen: "Viewpoint", move: int) -> list[Shift]:
        return [Shift(place, words, 0.0) for place, words, *_ in seen.changes(move)]


@dataclass(frozen=True)
class Viewpoint:
    """A policy that looks at a position from the mover's seat, at a time in Unix seconds."""

    position: Position
    policy: Policy
    context: int
    now: int

    def judgements(self) -> list[Judgement]:
        """Every legal move, best first."""
        return sorted(self.policy.judgements(self), key=lambda judgement: -judgement.score)

    def decision(self, number: int) -> Judgement:
        return self.policy.decision(self, number)

    def shifts(self, move: int) -> list[Shift]:
        """The largest shift for each place, largest first."""
        largest: dict[str, Shift] = {}
        for shift in sorted(self.policy.shifts(self, move), key=lambda each: -abs(each.shift)):
            largest.setdefault(shift.place, shift)
        return list(largest.values())

    def changes(self, move: int) -> list[tuple[str, str, np.ndarray, int]]:
        """Each property changed in turn: its place, the change in words, and the state and the context after it."""
        state, game = self.position.state, self.position.game
        moods = contexts.variations(self.context, game.rules.players)
        on_the_board = [(*variation, self.context) for variation in game.variations(state, move)]
        return on_the_board + [(place, words, state, context) for place, words, context in moods]

    def consult(self, seed: int, advising: bool) -> Consulted:
        """Have the policy's chooser make one move."""
        chooser = self.policy.chooser(self.position.game, advising)
        assert chooser is not None
        generator = np.array([seed], np.uint64)
        record = np.zeros(1, MOVE)
        state = self.position.state.copy()
        legal = self.position.legal.copy()
        place, cut_short = loop.choose_once(chooser, state, legal, self.context, self.now, generator, record)
        return Consulted(legal.item(place), chooser.data, cut_short)


def choice(judgements: Sequence[Judgement], number: int) -> Judgement:
    """The move that a bot proposes, given its judgements best first and a random number to settle a tie."""
    good_enough = judgements[0].score - TIE * judgements[0].faith_factor
    ties = sorted(judgement for judgement in judgements if judgement.score >= good_enough)
    return ties[number % len(ties)]
