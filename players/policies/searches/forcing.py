"""Whether a seat can force a win from a position: a depth-first search that keeps what it has proved, for any family.

It is made for many questions about one match, asked from the end backwards. Each finds the last one's proofs in the
table, and tries first the moves that have settled positions so far (Schaeffer's history heuristic).

What it cannot see through counts against the attacker, so that a yes is always certain: its horizon, chance, and an
ending that is neither the attacker's sole win nor a result between two. A no is certain only if it met none of these.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from common.compiled import Wholes, Wholes2D, entry, inlined, pinned, unsigned
from games.interface import Game
from games.kernel import CHANCE, MOVER, NO_MOVE, OUTCOMES, OVER, copy_into
from games.outcomes import LOSE, MAX_PLAYERS, WIN
from games.search import TRY_EACH
from players.policies.searches.alertness import Alertness, alertness_for

# An answer is _YES, or else how many moves ahead the search has found no win. _NO stands for any number.
_YES, _NO, _UNSETTLED, _OUT_OF_WORK = -1, 255, -2, -3
_DEEPEST = 200
_NEAR_HORIZONS, _NEAR_SHARE = (1, 3, 5, 7), 0.04  # a quick win is looked for first, with this share of the work each
_BUCKETS, _MERIT_BITS = 1 << 20, 12
_REMEMBERED = np.dtype([("key", np.int64), ("answer", np.int32), ("effort", np.int32)])
_LEVEL = np.dtype([(name, np.int64) for name in ("key", "count", "tried", "answer", "began")])
_TALLY = np.dtype([(name, np.int64) for name in ("work", "move")])


class Answer(NamedTuple):
    forced: bool | None  # None if it cannot tell
    move: int | None = None  # the mover's best: a quick win, one that holds, or one that holds out for longest


class _Search(NamedTuple):
    """From `states` to `levels`, each array has an entry for each depth."""

    alert: Alertness
    players: int
    move_work: int
    look_work: int
    states: Wholes2D
    moves: Wholes2D  # those that have been tried come first
    levels: Annotated[np.ndarray, _LEVEL, 1]
    salts: Annotated[np.ndarray, np.uint64, 1]  # one for each number of a state
    table: Annotated[np.ndarray, _REMEMBERED, 2]  # [bucket]: the costliest answer, and the latest
    merits: Wholes  # a hash table of each seat's moves
    tally: Annotated[np.ndarray, _TALLY, 1]  # one record: the work so far, and the move that settled the root


class Solver:
    """For one thread."""

    def __init__(self, game: Game) -> None:
        size = len(game.first_state)
        search = _Search(
            alert=alertness_for(game),
            players=game.rules.players,
            move_work=game.rules.move_work + 2 * size + 60,
            look_work=game.rules.alert_work,
            states=np.tile(game.first_state, (_DEEPEST + 1, 1)),
            moves=np.empty((_DEEPEST + 1, game.max_legal), np.int64),
            levels=np.zeros(_DEEPEST + 1, _LEVEL),
            salts=np.random.default_rng(0).integers(1 << 64, size=size, dtype=np.uint64) | np.uint64(1),
            table=np.zeros((_BUCKETS, 2), _REMEMBERED),
            merits=np.zeros(MAX_PLAYERS << _MERIT_BITS, np.int64),
            tally=np.zeros(1, _TALLY),
        )
        self._search = pinned(search)

    @property
    def work(self) -> int:
        """All that it has done, in the units of `Rules.move_work`."""
        return int(self._search.tally["work"][0])

    def ask(self, state: np.ndarray, attacker: int, work: int) -> Answer:
        """Can this seat win alone, whatever the others do?"""
        limit = self.work + work
        self._search.states[0] = state
        answer = _UNSETTLED
        move = None
        for horizon in (*_NEAR_HORIZONS, _DEEPEST):
            if answer == _OUT_OF_WORK and horizon != _DEEPEST:
                continue
            until = limit if horizon == _DEEPEST else self.work + int(work * _NEAR_SHARE)
            answer = force(self._search, attacker, horizon, until)
            if (settling := int(self._search.tally["move"][0])) != NO_MOVE:
                move = settling
            if answer in (_YES, _NO):
                return Answer(answer == _YES, move)
        return Answer(None)


@inlined
def _key(search: _Search, state: np.ndarray, attacker: int, horizon: int) -> Any:
    """The search for a quick win has keys of its own, so that it neither takes a slow one nor overwrites a proof."""
    key = np.uint64(attacker + MAX_PLAYERS * horizon if horizon <= _NEAR_HORIZONS[-1] else attacker)
    for i in range(len(state)):
        salt = search.salts[unsigned(i)]
        mixed = (np.uint64(state[unsigned(i)]) + salt) * np.uint64(0x9E3779B97F4A7C15)
        key += (mixed ^ (mixed >> np.uint64(32))) * salt
    key = (key ^ (key >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    return np.int64(key)


@inlined
def _bucket(key: int) -> int:
    return unsigned((key >> 36) & (_BUCKETS - 1))


@inlined
def _recall(search: _Search, key: int, horizon: int) -> int:
    for remembered in search.table[_bucket(key)]:
        if remembered.key == key and (remembered.answer == _YES or remembered.answer >= horizon):
            return np.int64(remembered.answer)  # type: ignore[return-value]
    return _UNSETTLED


@inlined
def _remember(search: _Search, level: Any) -> None:
    bucket = search.table[_bucket(level.key)]
    effort = min((search.tally[0].work - level.began) // search.move_work, 1 << 30)
    remembered = bucket[0] if bucket[0].key == level.key or effort >= bucket[0].effort else bucket[1]
    remembered.key = level.key
    remembered.answer = level.answer
    remembered.effort = effort


@inlined
def _merit(move: int, seat: int) -> int:
    """Its place in `_Search.merits`."""
    return unsigned((seat << _MERIT_BITS) | (((move * 0x9E3779B1) >> 20) & ((1 << _MERIT_BITS) - 1)))


@inlined
def _ending(search: _Search, state: np.ndarray, attacker: int, horizon: int) -> int:
    sole_win = True
    for seat in range(search.players):
        sole_win &= state[OUTCOMES + seat] == (WIN if seat == attacker else LOSE)
    if sole_win:
        return _YES
    between_two = search.players == 2 and state[OUTCOMES] + state[OUTCOMES + 1] == WIN + LOSE
    return _NO if between_two else horizon


@inlined
def _list_moves(search: _Search, state: np.ndarray, moves: np.ndarray) -> int:
    """Those that need be tried. Among more than two, a move that loses may still stop the attacker."""
    alert = search.alert
    count = alert.shortcuts.alert_moves(state, moves, alert.memory) if search.players == 2 else 0
    if count:
        search.tally[0].work += search.look_work
        return count
    winning = alert.shortcuts.winning_move(state, alert.memory)
    if winning != TRY_EACH:
        search.tally[0].work += search.look_work
    if winning in (TRY_EACH, NO_MOVE) or search.players > 2:
        return alert.referee.legal_moves(state, moves)
    moves[0] = winning
    return 1


@inlined
def _open(search: _Search, depth: int, attacker: int, horizon: int) -> int:
    """The answer for the state at this depth; or else _UNSETTLED, with its moves listed."""
    state, level = search.states[depth], search.levels[depth]
    if state[MOVER] == OVER:
        return _ending(search, state, attacker, horizon)
    if state[MOVER] == CHANCE or horizon == 0:
        return horizon
    level.key = _key(search, state, attacker, horizon)
    known = _recall(search, level.key, horizon) if depth else _UNSETTLED  # the root must find its move
    if known == _UNSETTLED:
        level.began = search.tally[0].work
        level.count = _list_moves(search, state, search.moves[depth])
        level.tried = 0
        level.answer = _NO if state[MOVER] == attacker else _YES
    return known


@inlined
def _next_move(search: _Search, depth: int) -> int:
    """The untried move of the most merit, which now counts as tried."""
    level = search.levels[depth]
    moves = search.moves[depth]
    seat = search.states[depth, MOVER]
    best = level.tried
    for i in range(level.tried + 1, level.count):
        if search.merits[_merit(moves[i], seat)] > search.merits[_merit(moves[best], seat)]:
            best = i
    move = moves[best]
    moves[best] = moves[level.tried]
    moves[level.tried] = move
    search.tally[0].work += search.move_work + 2 * (level.count - level.tried)
    level.tried += 1
    return move


@inlined
def _take_in(search: _Search, depth: int, attacker: int, answer: int) -> bool:
    """Count the answer for the last move tried. Returns whether that settles the position."""
    level = search.levels[depth]
    moves = search.moves[depth]
    seat = search.states[depth, MOVER]
    if answer not in (_YES, _NO):
        answer = min(answer + 1, _DEEPEST)
    if (answer == _YES) != (seat == attacker):
        level.answer = min(level.answer, answer)
        return level.tried == level.count
    level.answer = answer
    failed = level.tried - 1
    for i in range(failed):
        search.merits[_merit(moves[i], seat)] -= 1
    search.merits[_merit(moves[failed], seat)] += failed
    if depth == 0:
        search.tally[0].move = moves[failed]
    return True


@entry
def force(search: _Search, attacker: int, horizon: int, limit: int) -> int:
    """The answer for the first of the states, unless the work so far passes the limit."""
    search.tally[0].move = NO_MOVE
    depth = 0
    while True:
        answer = _open(search, depth, attacker, horizon - depth)
        while answer != _UNSETTLED:
            if depth == 0:
                return answer
            depth -= 1
            settled = _take_in(search, depth, attacker, answer)
            answer = search.levels[depth].answer if settled else _UNSETTLED
            if settled:
                _remember(search, search.levels[depth])
        if search.tally[0].work > limit:
            return _OUT_OF_WORK
        move = _next_move(search, depth)
        copy_into(search.states[depth + 1], search.states[depth])
        depth += 1
        search.alert.referee.apply(search.states[depth], move)
