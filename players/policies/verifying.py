"""Proving that a bot cannot lose a small game, or finding a shortest way to beat it."""

from itertools import product
from typing import Annotated, NamedTuple

import numpy as np

from common.compiled import Generator, Reals, Wholes, entry, kernel
from common.compiled.stopwatch import nanoseconds
from common.errors import Refusal
from games.interface import Game
from games.kernel import MOVER, OUTCOMES, OVER, Referee, copy_into
from games.outcomes import LOSE
from players.ai import context as contexts
from players.policies.interface import Policy
from players.policies.loop import NOBODY, Chooser, Turn

_FIRST_CAPACITY = 1 << 14  # a walk that finds more positions begins again with more room
_UNBEATEN, _FULL, _TOO_SLOW = -1, -2, -3
SEARCH_SECONDS = 5  # for one walk of a policy with a lookahead; a walk cannot be cut into slices
_MIXER = 0x2545F4914F6CDD1D


class Walk(NamedTuple):
    """One seat and context of the bot, against anything that the others may do."""

    seat: int
    context: int


class Finding(NamedTuple):
    positions: int
    losing_line: list[int] | None


class _Room(NamedTuple):
    referee: Referee
    chooser: Chooser
    chooses: bool  # if not, the policy might make any move
    walk: Walk
    now: int
    allowed: int  # nanoseconds
    state: Wholes
    child: Wholes
    legal: Wholes
    scores: Reals
    generator: Generator
    timespec: Wholes


class _Found(NamedTuple):
    """The positions reached, in order. They are kept whole, not as hashes, so that a proof owes nothing to luck."""

    columns: Wholes  # those of a state that tell positions apart
    positions: Annotated[np.ndarray, np.int16, 2]  # in a small game each number fits 16 bits
    links: Annotated[np.ndarray, np.int32, 2]  # [position]: its parent's place, and the move
    slots: Annotated[np.ndarray, np.int32, 1]  # a hash table of places, counted from 1


def walks(game: Game, policy: Policy) -> list[Walk]:
    """Every seat, under every impulse and flag that the policy heeds."""
    players = game.rules.players
    flags = product(range(len(contexts.FLAGS)), repeat=players - 1)
    every = [contexts.pack(impulses, each) for each in flags for impulses in range(1 << contexts.IMPULSE_BITS)]
    return [Walk(seat, context) for context in (every if policy.heeds_context else [0]) for seat in range(players)]


def follow(game: Game, policy: Policy, walk: Walk, now: int) -> Finding:
    """Go breadth first through all that the bot can be led into, following each of its tied best moves."""
    kept = np.ones((1, len(game.first_state)), np.int64)
    game.forget_history(kept)
    columns = np.flatnonzero(kept)
    chooser = policy.chooser(game, advising=True)
    room = _Room(
        referee=game.referee,
        chooser=chooser or NOBODY,
        chooses=chooser is not None,
        walk=walk,
        now=now,
        allowed=SEARCH_SECONDS * 10**9 if policy.searches and policy.heeds_context else 2**61,
        state=game.first_state.copy(),
        child=game.first_state.copy(),
        legal=np.empty(game.max_legal, np.int64),
        scores=np.zeros(game.max_legal),
        generator=np.zeros(1, np.uint64),
        timespec=np.zeros(2, np.int64),
    )
    capacity = _FIRST_CAPACITY
    while True:
        positions = np.empty((capacity, len(columns)), np.int16)
        links = np.empty((capacity, 2), np.int32)
        found = _Found(columns, positions, links, np.zeros(2 * capacity, np.int32))
        visited, place, move = walk_through(game.first_state, room, found)
        if place == _TOO_SLOW:
            raise Refusal("Its search takes too long to follow through this game. Verify a fork with less lookahead.")
        if place != _FULL:
            return Finding(visited, None if place == _UNBEATEN else _line(links, place, move))
        capacity *= 16


def _line(links: np.ndarray, place: int, move: int) -> list[int]:
    moves = [move]
    while place:
        place, move = links[place].tolist()
        moves.append(move)
    return moves[::-1]


@kernel
def _add(found: _Found, count: int, state: np.ndarray) -> bool:
    """Put a position in the place `count`, unless it has been found before."""
    new = found.positions[count]
    key = 0
    for i in range(len(new)):
        new[i] = state[found.columns[i]]
        key = (key + new[i]) * _MIXER
    mask = len(found.slots) - 1
    slot = (key >> 32) & mask
    while found.slots[slot]:
        old = found.positions[found.slots[slot] - 1]
        differs = False
        for i in range(len(new)):
            differs |= old[i] != new[i]
        if not differs:
            return False
        slot = (slot + 1) & mask
    found.slots[slot] = count + 1
    return True


@kernel
def _followed(room: _Room) -> int:
    """List the moves to follow from `room.state`: the bot's tied best, or all of another's."""
    moves = room.legal[: room.referee.legal_moves(room.state, room.legal)]
    if room.state[MOVER] != room.walk.seat or not room.chooses:
        return len(moves)
    turn = Turn(room.state, moves, room.walk.context, room.now, room.generator)
    good_enough = room.chooser.candidates(turn, room.scores)
    count = 0
    for i in range(len(moves)):
        if room.scores[i] >= good_enough:
            moves[count] = moves[i]
            count += 1
    return count


@entry
def walk_through(first: Wholes, room: _Room, found: _Found) -> tuple[int, int, int]:
    """How many positions the levels so far hold; then the place and the move that lose, or why there are none."""
    deadline = nanoseconds(room.timespec) + room.allowed
    _add(found, 0, first)
    place = 0
    count = level_end = 1
    while place < count:
        if place == level_end:
            level_end = count
        for i in range(len(found.columns)):
            room.state[found.columns[i]] = found.positions[place, i]
        for move in room.legal[: _followed(room)]:
            copy_into(room.child, room.state)
            room.referee.apply(room.child, move)
            if room.child[MOVER] == OVER and room.child[OUTCOMES + room.walk.seat] == LOSE:
                return level_end, place, move
            if count == len(found.positions):
                return count, _FULL, 0
            if room.child[MOVER] != OVER and _add(found, count, room.child):
                found.links[count, 0] = place
                found.links[count, 1] = move
                count += 1
        place += 1
        if nanoseconds(room.timespec) > deadline:
            return count, _TOO_SLOW, 0
    return count, _UNBEATEN, 0
