"""Proving that a bot cannot lose a small game, or finding a shortest way to beat it."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from common.compiled import entry
from games.interface import Game
from games.kernel import MOVER, OUTCOMES, OVER, apply, copy_into, legal_moves, think
from games.minds import RESULT, Desk, desk_for
from games.outcomes import LOSE
from players.ai import context as contexts
from players.ai import rows
from players.ai.policy import CLASSIFIER, OWN, Policy
from players.ai.scoring import FAITH_FACTOR, JUDGEMENT, SCORE, TIE, judge

_BLOCK = 4_096  # positions followed in one call


class Walk(NamedTuple):
    """One seat and context of the bot, against anything that the others may do."""

    seat: int
    context: int


class Finding(NamedTuple):
    positions: int
    losing_line: list[int] | None


class _Room(NamedTuple):
    legal: np.ndarray
    judgements: np.ndarray
    generator: np.ndarray
    scratch: rows.Scratch
    desk: Desk
    children: np.ndarray  # a state for each move that is followed
    links: np.ndarray  # [child]: its parent's place, and the move


def walks(game: Game, policy: Policy) -> list[Walk]:
    """Every seat, under every impulse and flag. Only a classifier heeds those."""
    players = game.rules.players
    flags = product(range(len(contexts.FLAGS)), repeat=players - 1)
    every = [contexts.pack(impulses, each) for each in flags for impulses in range(1 << contexts.IMPULSE_BITS)]
    return [Walk(seat, context) for context in (every if policy.kind == CLASSIFIER else [0]) for seat in range(players)]


def follow(game: Game, policy: Policy, walk: Walk, now: int) -> Finding:
    """Go breadth first through all that the bot can be led into, following each of its tied best moves."""
    level, visited = game.first_state[None], 0
    trail: list[np.ndarray] = []  # the links of each level
    seen = set(_keys(level))
    while len(level):
        visited += len(level)
        states, links = [], []
        for children, child_links in _children(game, policy, walk, now, level):
            over = children[:, MOVER] == OVER
            if len(lost := child_links[over & (children[:, OUTCOMES + walk.seat] == LOSE)]):
                return Finding(visited, _line(trail, *lost[0].tolist()))
            game.forget_history(children)
            places = dict(zip(_keys(children[~over]), np.flatnonzero(~over).tolist(), strict=True))
            new = [place for key, place in places.items() if key not in seen]
            seen.update(places)
            states.append(children[new])
            links.append(child_links[new])
        level = np.concatenate(states)
        trail.append(np.concatenate(links))
    return Finding(visited, None)


def _keys(states: np.ndarray) -> list[bytes]:
    """Whole states, not hashes, so that a proof owes nothing to luck. In a small game each number fits 16 bits."""
    return states.astype(np.int16).view(f"V{2 * states.shape[1]}").ravel().tolist()


def _line(trail: list[np.ndarray], parent: int, move: int) -> list[int]:
    moves = [move]
    for links in reversed(trail):
        parent, move = links[parent].tolist()
        moves.append(move)
    return moves[::-1]


def _children(game: Game, policy: Policy, walk: Walk, now: int, level: np.ndarray) -> Iterator[tuple[Any, Any]]:
    most = min(len(level), _BLOCK) * game.max_legal
    room = _Room(
        legal=np.empty(game.max_legal, np.int64),
        judgements=np.zeros((game.max_legal + 2, JUDGEMENT)),
        generator=np.zeros(1, np.uint64),
        scratch=rows.scratch_for(game),
        desk=desk_for([policy.mind], game.max_legal, advising=True),
        children=np.empty((most, level.shape[1]), np.int64),
        links=np.empty((most, 2), np.int64),
    )
    for start in range(0, len(level), _BLOCK):
        count = _branch(game.tables, level[start : start + _BLOCK], policy, walk, now, room)
        yield room.children[:count], room.links[:count] + np.array([start, 0])


@entry
def _branch(tables: Any, states: np.ndarray, policy: Policy, walk: Walk, now: int, room: _Room) -> int:
    count, judged = 0, room.judgements
    for parent in range(len(states)):
        state, good_enough = states[parent], -np.inf
        moves = room.legal[: legal_moves(tables, state, room.legal)]
        if state[MOVER] == walk.seat and policy.kind == CLASSIFIER:
            judge(tables, state, moves, policy, walk.context, now, room.scratch, judged)
            for i in range(len(moves)):
                good_enough = max(good_enough, judged[i, SCORE] - TIE * judged[i, FAITH_FACTOR])
        elif state[MOVER] == walk.seat and policy.kind == OWN:
            think(tables, state, moves, policy.mind, room.desk, room.generator)
            for i in range(len(moves)):
                judged[i, SCORE] = room.desk.values[i, RESULT]
                good_enough = max(good_enough, judged[i, SCORE])
        for i in range(len(moves)):
            if judged[i, SCORE] >= good_enough:
                copy_into(room.children[count], state)
                apply(tables, room.children[count], moves[i])
                room.links[count, 0], room.links[count, 1], count = parent, moves[i], count + 1
    return count
