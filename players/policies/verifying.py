"""Proving that a bot cannot lose a small game, or finding a shortest way to beat it."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np

from common.compiled import entry, implement, kernel
from common.compiled.stopwatch import nanoseconds
from common.errors import Refusal
from games.interface import Game
from games.kernel import MOVER, OUTCOMES, OVER, apply, copy_into, legal_moves
from games.outcomes import LOSE
from players.ai import context as contexts
from players.policies.interface import Policy
from players.policies.loop import Turn, candidates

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
    state: np.ndarray
    child: np.ndarray
    legal: np.ndarray
    scores: np.ndarray
    generator: np.ndarray
    cut_short: np.ndarray
    timespec: np.ndarray
    allowed: int  # nanoseconds


class _Found(NamedTuple):
    """The positions reached, in order. They are kept whole, not as hashes, so that a proof owes nothing to luck."""

    columns: np.ndarray  # those of a state that tell positions apart
    positions: np.ndarray  # in a small game each number fits 16 bits
    links: np.ndarray  # [position]: its parent's place, and the move
    slots: np.ndarray  # a hash table of places, counted from 1


class _Anything(NamedTuple):
    """The chooser of a policy that might make any move."""

    unused: int


implement(candidates, _Anything, lambda chooser, tables, turn, scores: -np.inf)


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
    columns, capacity = np.flatnonzero(kept), _FIRST_CAPACITY
    legal, scores = np.empty(game.max_legal, np.int64), np.zeros(game.max_legal)
    allowed = SEARCH_SECONDS * 10**9 if policy.searches and policy.heeds_context else 2**61
    room = _Room(
        game.first_state.copy(),
        game.first_state.copy(),
        legal,
        scores,
        np.zeros(1, np.uint64),
        np.zeros(1, np.int64),
        np.zeros(2, np.int64),
        allowed,
    )
    chooser = policy.chooser(game, advising=True) or _Anything(0)
    while True:
        positions, links = np.empty((capacity, len(columns)), np.int16), np.empty((capacity, 2), np.int32)
        found = _Found(columns, positions, links, np.zeros(2 * capacity, np.int32))
        visited, place, move = _walk(game.tables, game.first_state, chooser, walk, now, room, found)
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
    new, key, mask = found.positions[count], 0, len(found.slots) - 1
    for i in range(len(new)):
        new[i] = state[found.columns[i]]
        key = (key + new[i]) * _MIXER
    slot = key >> 32 & mask
    while found.slots[slot]:
        old, differs = found.positions[found.slots[slot] - 1], False
        for i in range(len(new)):
            differs |= old[i] != new[i]
        if not differs:
            return False
        slot = (slot + 1) & mask
    found.slots[slot] = count + 1
    return True


@kernel
def _followed(tables: Any, chooser: Any, walk: Walk, now: int, room: _Room) -> int:
    """List the moves to follow from `room.state`: the bot's tied best, or all of another's."""
    moves, count, good_enough = room.legal[: legal_moves(tables, room.state, room.legal)], 0, -np.inf
    if room.state[MOVER] == walk.seat:
        turn = Turn(room.state, moves, walk.context, now, room.generator, room.cut_short)
        good_enough = candidates(chooser, tables, turn, room.scores)
    for i in range(len(moves)):
        moves[count] = moves[i]
        count += room.scores[i] >= good_enough
    return count


@entry
def _walk(
    tables: Any, first: np.ndarray, chooser: Any, walk: Walk, now: int, room: _Room, found: _Found
) -> tuple[int, int, int]:
    """How many positions the levels so far hold; then the place and the move that lose, or why there are none."""
    _add(found, np.int64(0), first)  # type: ignore[arg-type]
    place, level_end, count, deadline = 0, 1, 1, nanoseconds(room.timespec) + room.allowed
    while place < count:
        level_end = count if place == level_end else level_end
        for i in range(len(found.columns)):
            room.state[found.columns[i]] = found.positions[place, i]
        for move in room.legal[: _followed(tables, chooser, walk, now, room)]:
            copy_into(room.child, room.state)
            apply(tables, room.child, move)
            if room.child[MOVER] == OVER and room.child[OUTCOMES + walk.seat] == LOSE:
                return level_end, place, move
            if count == len(found.positions):
                return count, _FULL, 0
            if room.child[MOVER] != OVER and _add(found, count, room.child):
                found.links[count, 0], found.links[count, 1], count = place, move, count + 1
        place += 1
        if nanoseconds(room.timespec) > deadline:
            return count, _TOO_SLOW, 0
    return count, _UNBEATEN, 0
