"""The compiled loop that makes one player's moves in a batch of matches, at any game."""

from abc import abstractmethod
from typing import Annotated, NamedTuple

import numpy as np

from common.compiled import ByValue, Generator, Interface, Reals, Wholes, Wholes2D, entry, kernel
from common.compiled.randomness import below
from common.compiled.stopwatch import nanoseconds
from games.kernel import CHANCE, MOVER, OVER, Referee
from players.ai.labels import NO_LABEL
from players.policies.moves import MOVE

AT_RANDOM = -1  # in `Matches.seating`: a seat that needs no chooser
OUT_OF_TIME, TOO_LONG = -1, -2  # why `play_turns` stopped early
_IN_ORDER = 0


class Turn(NamedTuple):
    state: Wholes
    moves: Wholes  # the legal ones
    context: int
    now: int
    generator: Generator


class Chooser(Interface):
    """A policy's compiled form, with its own room to work in."""

    @abstractmethod
    def choose(self, turn: ByValue[Turn], record: Annotated[np.void, MOVE, 0]) -> tuple[int, bool]:
        """Return the place of its choice among the turn's moves, and whether its search ran out of work.

        It may put a prediction in the move's record.
        """

    def candidates(self, turn: ByValue[Turn], scores: Reals) -> float:
        """Write a score for each move, and return the least score of a move that it might make. Proofs need this."""
        return -np.inf


# For a loop that makes only random moves, and so never calls it.
NOBODY = Chooser(0)  # type: ignore[abstract]


class Matches(NamedTuple):
    """Matches under way. From `seating` to `cut_short`, each array has an entry for each."""

    referee: Referee
    seating: Wholes2D  # [match, seat]: the number of the policy that sits there
    contexts: Wholes2D
    generators: Annotated[np.ndarray, np.uint64, 2]  # the match's own and its opening's
    openings: Wholes  # the random moves that are left
    states: Wholes2D
    moves: Annotated[np.ndarray, MOVE, 2]
    lengths: Wholes
    cut_short: Wholes2D  # [match, seat]: the moves whose search was cut short
    legal: Wholes
    timespec: Wholes


@kernel
def _play_one(chooser: Chooser, own: int, matches: Matches, match: int, now: int, deadline: int) -> int:
    """Play until another policy has the move. Returns _IN_ORDER, or why it stopped early."""
    referee = matches.referee
    state = matches.states[match]
    started = nanoseconds(matches.timespec)
    while state[MOVER] != OVER:
        if matches.lengths[match] == matches.moves.shape[1]:
            return TOO_LONG
        seat = state[MOVER]
        in_opening = matches.openings[match] > 0
        generator = matches.generators[match][1:] if in_opening else matches.generators[match][:1]
        record = matches.moves[match, matches.lengths[match]]
        record.label = NO_LABEL
        record.s_score = 0.0
        if seat == CHANCE:
            move = referee.chance(state, generator)
        else:
            at_random = in_opening or matches.seating[match, seat] == AT_RANDOM
            if not at_random and matches.seating[match, seat] != own:
                break
            legal = matches.legal[: referee.legal_moves(state, matches.legal)]
            if at_random:
                place = below(generator, len(legal))
            else:
                turn = Turn(state, legal, matches.contexts[match, seat], now, generator)
                place, cut_short = chooser.choose(turn, record)
                matches.cut_short[match, seat] += cut_short
            move = legal[place]
            matches.openings[match] -= 1
        referee.apply(state, move)
        matches.lengths[match] += 1
        ended = nanoseconds(matches.timespec)
        record.move = move
        record.seat = seat
        record.seconds = max(ended - started, 0) / 1e9
        if ended >= deadline:
            return OUT_OF_TIME
        started = ended
    return _IN_ORDER


@entry
def play_turns(chooser: Chooser, own: int, matches: Matches, now: int, allowed: int) -> int:
    """Make the moves of policy number `own`, and all random ones, for up to `allowed` nanoseconds.

    Returns how many matches go on, or why it stopped early.
    """
    deadline = nanoseconds(matches.timespec) + allowed
    going = 0
    for match in range(len(matches.lengths)):
        stopped = _play_one(chooser, own, matches, match, now, deadline)
        if stopped != _IN_ORDER:
            return stopped
        if matches.states[match, MOVER] != OVER:
            going += 1
    return going


@entry
def choose_once(
    chooser: Chooser,
    state: Wholes,
    legal: Wholes,
    context: int,
    now: int,
    generator: Generator,
    records: Annotated[np.ndarray, MOVE, 1],
) -> tuple[int, bool]:
    return chooser.choose(Turn(state, legal, context, now, generator), records[0])
