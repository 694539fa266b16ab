"""The compiled loop that makes one player's moves in a batch of matches, at any game.

A chooser is a NamedTuple that implements `choose`: a policy's compiled form, with its own room to work in.
"""

from typing import Any, NamedTuple

import numpy as np

from common.compiled import entry, kernel
from common.compiled.randomness import below
from common.compiled.stopwatch import nanoseconds
from games.kernel import CHANCE, MOVER, OVER, apply, chance, legal_moves
from players.ai.labels import NO_LABEL

AT_RANDOM = -1  # in `Matches.seating`: a seat that needs no chooser


class Turn(NamedTuple):
    state: np.ndarray
    moves: np.ndarray  # the legal ones
    context: int
    now: int
    generator: np.ndarray
    cut_short: np.ndarray  # one number, which a search adds 1 to if it runs out of its budget of work


class Matches(NamedTuple):
    """Matches under way. Each array but the last two has an entry for each."""

    seating: np.ndarray  # [match, seat]: the number of the policy that sits there
    contexts: np.ndarray
    generators: np.ndarray  # the match's own and its opening's
    openings: np.ndarray  # the random moves that are left
    states: np.ndarray
    moves: np.ndarray  # of `moves.MOVE`
    lengths: np.ndarray
    cut_short: np.ndarray  # [match, seat]: the moves whose search was cut short
    legal: np.ndarray
    timespec: np.ndarray


def choose(chooser: Any, tables: Any, turn: Turn, record: Any) -> int:
    """Return the place of its choice among the turn's moves. It may put a prediction in the move's record."""
    raise NotImplementedError


def candidates(chooser: Any, tables: Any, turn: Turn, scores: np.ndarray) -> float:
    """Write a score for each move, and return the least score of a move that it might make. Proofs need this."""
    raise NotImplementedError


@kernel
def _play_one(chooser: Any, own: int, tables: Any, matches: Matches, match: int, now: int, deadline: int) -> bool:
    """Play until another policy has the move. False if the deadline has passed."""
    state, generators, moves = matches.states[match], matches.generators[match], matches.moves[match]
    opening, made, in_time = matches.openings[match], matches.lengths[match], True
    started = nanoseconds(matches.timespec)
    while state[MOVER] != OVER and in_time:
        seat, record = state[MOVER], moves[made]
        generator = generators[1:] if opening > 0 else generators[:1]
        record.label, record.s_score = NO_LABEL, 0.0
        if seat == CHANCE:
            move = chance(tables, state, generator)
        else:
            at_random = opening > 0 or matches.seating[match, seat] == AT_RANDOM
            if not at_random and matches.seating[match, seat] != own:
                break
            legal = matches.legal[: legal_moves(tables, state, matches.legal)]
            turn = Turn(state, legal, matches.contexts[match, seat], now, generator, matches.cut_short[match, seat:])
            move = legal[below(generator, len(legal)) if at_random else choose(chooser, tables, turn, record)]
            opening -= 1
        apply(tables, state, move)
        ended = nanoseconds(matches.timespec)
        record.move, record.seat, record.seconds = move, seat, max(ended - started, 0) / 1e9
        in_time, started, made = ended < deadline, ended, made + 1
    matches.openings[match], matches.lengths[match] = opening, made
    return in_time


@entry
def play_turns(chooser: Any, own: int, tables: Any, matches: Matches, now: int, allowed: int) -> int:
    """Make the moves of policy number `own`, and all random ones. Returns how many matches go on; -1 at time."""
    deadline, going = nanoseconds(matches.timespec) + allowed, 0
    for match in range(len(matches.lengths)):
        if not _play_one(chooser, own, tables, matches, match, now, deadline):
            return -1
        going += matches.states[match, MOVER] != OVER
    return going
