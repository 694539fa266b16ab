"""Play matches between any mix of policies. Compiled ones play a whole batch side by side; others are stepped."""

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from common.compiled import pinned
from common.seeds import derive
from games.interface import Game
from games.kernel import HEADER, MOVER, OUTCOMES, OVER
from games.outcomes import DRAW, LOSE, WIN
from games.position import Position
from players.policies.forfeits import MOST_SITE_MOVE_TIME, MOVE_TIME, Forfeit, Forfeited
from players.policies.interface import NotYet, Policy, RandomPolicy, Session, Terms, Viewpoint
from players.policies.loop import AT_RANDOM, NOBODY, TOO_LONG, Chooser, Matches, play_turns
from players.policies.moves import MOVE, unpack

MOVES_AT_ONCE = 1 << 22  # room for more is not set aside at one time


class MatchSetup(NamedTuple):
    """All that decides a match, or the rest of one, besides the policies."""

    seating: tuple[int, ...]  # by seat: which policy sits there
    contexts: list[int]  # by seat
    seed: int
    opening_seed: int
    opening: int  # how many moves are played at random first
    moves: bytes = b""  # those made so far
    first_seed: int | None = None  # once it has been cut, and `seed` has moved on
    cut_short: Sequence[int] = ()  # by seat, once it has been cut: as in `Result`
    parked: bool = False  # whether it was cut because the mover answered `NotYet`

    @property
    def dealt_seed(self) -> int:
        return self.seed if self.first_seed is None else self.first_seed

    def progress(self) -> list[Any]:
        """What has changed since it was dealt, as JSON."""
        return [self.seed, self.opening_seed, self.opening, self.moves.hex(), *self.cut_short]

    def resumed(self, progress: Sequence[Any] | None) -> "MatchSetup":
        if progress is None:
            return self
        seed, opening_seed, opening, moves, *cut_short = progress
        return MatchSetup(
            self.seating, self.contexts, seed, opening_seed, opening, bytes.fromhex(moves), self.dealt_seed, cut_short
        )


class Result(NamedTuple):
    moves: bytes  # of MOVE
    outcomes: list[int]  # by seat
    forfeit: Forfeited | None = None
    cut_short: Sequence[int] = ()  # by seat: how many of its moves came from a search that ran out of work


class Played(NamedTuple):
    moves: np.ndarray  # of MOVE: the matches one after another
    ends: np.ndarray  # match i has the moves from ends[i] to ends[i + 1]
    outcomes: np.ndarray  # [match, seat]


def play(game: Game, policies: Sequence[Policy], setups: Sequence[MatchSetup], now: int) -> Played:
    """Play a match for each set-up. `now` is the time from which Faith counts days, in Unix seconds."""
    results = cast(list[Result], play_for(math.inf, game, policies, setups, now))
    ends = np.cumsum([0, *(len(each.moves) // MOVE.itemsize for each in results)])
    return Played(unpack(b"".join(each.moves for each in results)), ends, np.array([each.outcomes for each in results]))


def play_for(
    seconds: float,
    game: Game,
    policies: Sequence[Policy],
    setups: Sequence[MatchSetup],
    now: int,
    move_time: float = MOVE_TIME,
) -> list[Result | MatchSetup]:
    """Play until the time is up, and at least one move. An unfinished match gives the set-up that goes on with it.

    How a match is cut makes no difference to it.
    """
    # A policy that holds several seats has one number, so that self-play never leaves the compiled loop.
    numbers = np.array([AT_RANDOM if isinstance(each, RandomPolicy) else policies.index(each) for each in policies])
    choosers = {number: policies[number].chooser(game) for number in numbers.tolist() if number != AT_RANDOM}
    stepped = {number: policies[number] for number, chooser in choosers.items() if chooser is None}
    compiled = {number: chooser for number, chooser in choosers.items() if chooser is not None}
    compiled = compiled or {AT_RANDOM: NOBODY}  # for chance and random moves
    found: list[Result | MatchSetup] = []
    size = 1 if stepped else max(MOVES_AT_ONCE // game.max_moves, 1)
    deadline = time.monotonic() + seconds
    for start in range(0, len(setups), size):
        if found and time.monotonic() >= deadline:
            return [*found, *setups[start:]]
        matches = _set_up(game, numbers, setups[start : start + size])
        if stepped:
            found.append(_play_stepped(game, compiled, stepped, matches, setups[start], now, deadline, move_time))
            continue
        while _play_compiled(game, compiled, matches, now, deadline):
            pass
        found += _results(game, matches, setups[start : start + size])
    return found


def load_engine(game: Game, policies: Sequence[Policy] = ()) -> None:
    """Load the parts that these policies play with, ahead of the matches that are timed."""
    play_turns.load()
    Position.start(game)
    for policy in policies:
        policy.chooser(game)


def _play_compiled(game: Game, choosers: dict[int, Chooser], matches: Matches, now: int, deadline: float) -> bool:
    """Give each compiled policy a go at every match. False once all are over, or the time is up."""
    for number, chooser in choosers.items():
        nanoseconds = int(min(deadline - time.monotonic(), 1e9) * 1e9)
        going = play_turns(chooser, number, matches, now, nanoseconds)
        if going == TOO_LONG:
            raise RuntimeError(f"A match has gone on past {game.max_moves:,} moves, which its rules said it could not.")
        if going <= 0:
            return False
    return True


def _play_stepped(
    game: Game,
    choosers: dict[int, Chooser],
    policies: dict[int, Policy],
    matches: Matches,
    setup: MatchSetup,
    now: int,
    deadline: float,
    move_time: float,
) -> Result | MatchSetup:
    """Play one match, in which the policies that are not compiled are asked for each decision."""
    state = matches.states[0]
    moves = matches.moves[0]
    by_seat = [*map(policies.get, matches.seating[0].tolist())]
    sessions: dict[int, Session] = {}
    position = Position.start(game)
    known = 0
    forfeit = None
    in_time = True
    try:
        while in_time and (seat := state.item(MOVER)) != OVER:
            if seat < 0 or matches.openings[0] > 0 or not (policy := by_seat[seat]):
                in_time = _play_compiled(game, choosers, matches, now, deadline)
                continue
            made = matches.lengths.item(0)
            if made > known:
                position = position.after(moves["move"][known:made])
                known = made
            if seat not in sessions:
                opening = int(np.count_nonzero(moves["seat"][:made] >= 0) + matches.openings[0])
                seconds = _seconds_for(policy, policies.values(), move_time)
                sessions[seat] = policy.session(Terms(setup.dealt_seed, seat, opening, seconds))
            if sessions[seat].catch_up(moves[:made]):
                number = derive(matches.generators.item(0) >> 1, "step", made)
                started = time.perf_counter()
                chosen = sessions[seat].decision(Viewpoint(position, policy, setup.contexts[seat], now), number)
                took = time.perf_counter() - started if chosen.seconds is None else chosen.seconds
                moves[made] = chosen.move, seat, chosen.label, chosen.s_score, took
                position = position.after([chosen.move])
                known = made + 1
                state[:] = position.state
                matches.lengths[0] = known
                matches.openings[0] -= 1  # as the compiled loop does
            in_time = time.monotonic() < deadline
    except Forfeit as lost:
        forfeit = Forfeited(seat, lost.cause, lost.reason)
    except NotYet:
        return cast(MatchSetup, next(_results(game, matches, [setup])))._replace(parked=True)
    finally:
        for session in sessions.values():
            session.leave(over=bool(forfeit or state[MOVER] == OVER))
    if not forfeit:
        return next(_results(game, matches, [setup]))
    outcomes = [LOSE if seat == forfeit.seat else WIN for seat in range(len(by_seat))]
    return Result(moves[: matches.lengths[0]].tobytes(), outcomes, forfeit, matches.cut_short[0].tolist())


def _seconds_for(policy: Policy, everyone: Iterable[Policy], move_time: float) -> float:
    """The minutes that a remote player may be given are not for an agent that holds a worker while it thinks."""
    if policy.is_remote or not any(each.is_remote for each in everyone):
        return move_time
    return min(move_time, MOST_SITE_MOVE_TIME)


def _set_up(game: Game, numbers: np.ndarray, setups: Sequence[MatchSetup]) -> Matches:
    by_seat = len(setups), game.rules.players
    matches = Matches(
        referee=game.referee,
        seating=numbers[np.array([setup.seating for setup in setups], np.int64).reshape(by_seat)],
        contexts=np.array([setup.contexts for setup in setups], np.int64).reshape(by_seat),
        generators=np.array([(setup.seed, setup.opening_seed) for setup in setups], np.uint64).reshape(-1, 2),
        openings=np.array([setup.opening for setup in setups], np.int64),
        states=game.first_state[None].repeat(len(setups), axis=0),
        moves=np.empty((len(setups), game.max_moves), MOVE),
        lengths=np.zeros(len(setups), np.int64),
        cut_short=np.zeros(by_seat, np.int64),
        legal=np.empty(game.max_legal, np.int64),
        timespec=np.zeros(2, np.int64),
    )
    for match, setup in enumerate(setups):
        if setup.moves:
            made = unpack(setup.moves)
            matches.states[match] = Position.start(game).after(made["move"]).state
            matches.moves[match, : len(made)], matches.lengths[match] = made, len(made)
            matches.cut_short[match, : len(setup.cut_short)] = setup.cut_short
    return pinned(matches)


def _results(game: Game, matches: Matches, setups: Sequence[MatchSetup]) -> Iterator[Result | MatchSetup]:
    headers = matches.states[:, :HEADER].tolist()
    packed = matches.moves.view(np.uint8)
    cut_short = matches.cut_short.tolist()
    for match, (setup, header, length) in enumerate(zip(setups, headers, matches.lengths.tolist(), strict=True)):
        moves = packed[match, : length * MOVE.itemsize].tobytes()
        if header[MOVER] == OVER:
            if header[OUTCOMES] == DRAW and game.fault(matches.states[match]):
                Position.start(game).after(unpack(moves)["move"]).check_for_fault()
            yield Result(moves, header[OUTCOMES : OUTCOMES + len(setup.seating)], None, cut_short[match])
        else:
            seed, opening_seed = matches.generators[match].tolist()
            opening = int(matches.openings[match])
            progress = seed, opening_seed, opening, moves, setup.dealt_seed, cut_short[match]
            yield MatchSetup(setup.seating, setup.contexts, *progress)
