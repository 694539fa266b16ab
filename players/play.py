"""The one loop in which bots play each other, at any game. No Python runs until a whole batch is over."""

import math
import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from common.compiled import entry, kernel
from common.randomness import below
from common.stopwatch import nanoseconds
from games.interface import Game
from games.kernel import CHANCE, HEADER, MOVER, OUTCOMES, OVER, apply, chance, legal_moves
from games.minds import Desk, desk_for
from games.outcomes import MAX_PLAYERS
from games.position import Position
from players.ai import rows
from players.ai.labels import NO_LABEL
from players.ai.policy import CLASSIFIER, INDIFFERENT, Policy
from players.ai.scoring import JUDGEMENT, S_SCORE, best, judge, most_probable
from players.bots.deciding import decide
from players.moves import MOVE, unpack

MOVES_AT_ONCE = 1 << 22  # room for more is not set aside at one time


class Hand(NamedTuple):
    """All that decides a match, or the rest of one, besides the bots."""

    seating: tuple[int, ...]  # by seat: which bot sits there
    contexts: list[int]  # by seat
    seed: int
    opening_seed: int
    opening: int  # how many moves are played at random first
    moves: bytes = b""  # those made so far

    def progress(self) -> list[Any]:
        """What has changed since it was dealt, as JSON."""
        return [self.seed, self.opening_seed, self.opening, self.moves.hex()]

    def resumed(self, progress: Sequence[Any] | None) -> "Hand":
        if progress is None:
            return self
        seed, opening_seed, opening, moves = progress
        return Hand(self.seating, self.contexts, seed, opening_seed, opening, bytes.fromhex(moves))


class Result(NamedTuple):
    moves: bytes  # of MOVE
    outcomes: list[int]  # by seat


class Played(NamedTuple):
    moves: np.ndarray  # of MOVE: the matches one after another
    ends: np.ndarray  # match i has the moves from ends[i] to ends[i + 1]
    outcomes: np.ndarray  # [match, seat]


class _Matches(NamedTuple):
    """Matches under way. Each array has an entry for each."""

    seating: np.ndarray
    contexts: np.ndarray
    generators: np.ndarray  # the match's own and its opening's
    openings: np.ndarray  # the random moves that are left
    states: np.ndarray
    moves: np.ndarray
    lengths: np.ndarray


class _Table(NamedTuple):
    legal: np.ndarray
    judgements: np.ndarray
    timespec: np.ndarray
    scratch: rows.Scratch
    desk: Desk


def play(game: Game, policies: Sequence[Policy], hands: Sequence[Hand], now: int) -> Played:
    """Play a match for each hand. `now` is the time from which Faith counts days, in Unix seconds."""
    results = cast(list[Result], play_for(math.inf, game, policies, hands, now))
    ends = np.cumsum([0, *(len(each.moves) // MOVE.itemsize for each in results)])
    return Played(unpack(b"".join(each.moves for each in results)), ends, np.array([each.outcomes for each in results]))


def play_for(
    seconds: float, game: Game, policies: Sequence[Policy], hands: Sequence[Hand], now: int
) -> list[Result | Hand]:
    """Play until the time is up, and at least one move. An unfinished match gives the hand that goes on with it.

    How a match is cut makes no difference to it.
    """
    bots = (*policies, *[Policy()] * (MAX_PLAYERS - len(policies)))  # one length, so that it is compiled once
    table = _Table(
        legal=np.empty(game.max_legal, np.int64),
        judgements=np.empty((game.max_legal + 2, JUDGEMENT)),
        timespec=np.zeros(2, np.int64),
        scratch=rows.scratch_for(game),
        desk=desk_for([bot.mind for bot in bots], game.max_legal),
    )
    found: list[Result | Hand] = []
    size, deadline = max(MOVES_AT_ONCE // game.max_moves, 1), time.monotonic() + seconds
    for start in range(0, len(hands), size):
        some, left = hands[start : start + size], deadline - time.monotonic()
        if found and left <= 0:
            return [*found, *hands[start:]]
        matches = _set_up(game, some)
        play_all(game.tables, bots, matches, now, table, int(min(left * 1e9, 2**60)))
        found += _results(matches, some)
    return found


def load_engine(game: Game) -> None:
    """Compile the loop for a game, or load it from disk, ahead of the matches that are timed."""
    players = game.rules.players
    play_for(0, game, [], [Hand(tuple(range(players)), [0] * players, 0, 0, 0)], 0)


def _set_up(game: Game, hands: Sequence[Hand]) -> _Matches:
    matches = _Matches(
        seating=np.array([hand.seating for hand in hands], np.int64),
        contexts=np.array([hand.contexts for hand in hands], np.int64),
        generators=np.array([(hand.seed, hand.opening_seed) for hand in hands], np.uint64),
        openings=np.array([hand.opening for hand in hands], np.int64),
        states=game.first_state[None].repeat(len(hands), axis=0),
        moves=np.empty((len(hands), game.max_moves), MOVE),
        lengths=np.zeros(len(hands), np.int64),
    )
    for match, hand in enumerate(hands):
        if hand.moves:
            made = unpack(hand.moves)
            matches.states[match] = Position.start(game).after(made["move"]).state
            matches.moves[match, : len(made)], matches.lengths[match] = made, len(made)
    return matches


def _results(matches: _Matches, hands: Sequence[Hand]) -> Iterator[Result | Hand]:
    headers, packed = matches.states[:, :HEADER].tolist(), matches.moves.view(np.uint8)
    for match, (hand, header, length) in enumerate(zip(hands, headers, matches.lengths.tolist(), strict=True)):
        moves = packed[match, : length * MOVE.itemsize].tobytes()
        if header[MOVER] == OVER:
            yield Result(moves, header[OUTCOMES : OUTCOMES + len(hand.seating)])
        else:
            seed, opening_seed = matches.generators[match].tolist()
            yield Hand(hand.seating, hand.contexts, seed, opening_seed, int(matches.openings[match]), moves)


@kernel
def _play_one(tables: Any, bots: Any, matches: _Matches, match: int, now: int, table: _Table, deadline: int) -> bool:
    """False if the deadline has passed."""
    state, generators, moves = matches.states[match], matches.generators[match], matches.moves[match]
    opening, made, in_time = matches.openings[match], matches.lengths[match], True
    started = nanoseconds(table.timespec)
    while state[MOVER] != OVER and in_time:
        seat, record = state[MOVER], moves[made]
        generator = generators[1:] if opening > 0 else generators[:1]
        record.label, record.s_score = NO_LABEL, 0.0
        if seat == CHANCE:
            move = chance(tables, state, generator)
        else:
            count = legal_moves(tables, state, table.legal)
            kind = bots[matches.seating[match, seat]].kind if opening <= 0 else INDIFFERENT
            if kind == INDIFFERENT:
                chosen = below(generator, count)
            elif kind == CLASSIFIER:
                policy, context = bots[matches.seating[match, seat]], matches.contexts[match, seat]
                judge(tables, state, table.legal[:count], policy, context, now, table.scratch, table.judgements)
                chosen = best(table.judgements[:count], generator)
                record.label = most_probable(table.judgements[chosen])
                record.s_score = table.judgements[chosen, S_SCORE]
            else:
                mind = bots[matches.seating[match, seat]].mind
                chosen = decide(tables, state, table.legal[:count], kind, mind, table.desk, generator)
            move, opening = table.legal[chosen], opening - 1
        apply(tables, state, move)
        ended = nanoseconds(table.timespec)
        record.move, record.seat, record.seconds = move, seat, max(ended - started, 0) / 1e9
        in_time, started, made = ended < deadline, ended, made + 1
    matches.openings[match], matches.lengths[match] = opening, made
    return in_time


@entry
def play_all(tables: Any, bots: Any, matches: _Matches, now: int, table: _Table, allowed: int) -> None:
    deadline = nanoseconds(table.timespec) + allowed
    for match in range(len(matches.lengths)):
        if not _play_one(tables, bots, matches, match, now, table, deadline):
            return
