"""From recorded matches to labelled rows, a chunk at a time."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from games.features import Row, empty_row
from games.interface import Game
from players.ai import rows
from players.ai.labels import NO_LABEL

CHUNK = 500  # weights depend on it; and in much longer calls, averaging and the L1 penalty go wrong together


class Studied(NamedTuple):
    """A match to learn from. Contexts and labels are by seat, and a seat with NO_LABEL is left out."""

    moves: np.ndarray
    contexts: Sequence[int]
    labels: Sequence[int]
    time: int
    by_move: np.ndarray | None = None  # labels in place of the seats'; a move with NO_LABEL counts, but teaches nothing


class Examples(NamedTuple):
    """Players' moves with their labels; each field has one entry a move."""

    states: np.ndarray
    moves: np.ndarray
    contexts: np.ndarray
    labels: np.ndarray
    times: np.ndarray
    results: np.ndarray  # the label of the mover's outcome, which a searched move's own label need not be

    def taken(self, which: slice | np.ndarray) -> "Examples":
        return Examples(*(field[which] for field in self))

    def labelled(self) -> "Examples":
        return self.taken(self.labels != NO_LABEL)


def joined(pieces: Sequence[Examples]) -> Examples:
    return Examples(*map(np.concatenate, zip(*pieces, strict=True)))


def examples_of(game: Game, match: Studied) -> Examples:
    moves = match.moves.astype(np.int64)
    states = np.empty((len(moves), len(game.first_state)), np.int64)
    movers = np.empty_like(moves)
    rows.fill_states(game.referee, game.first_state.copy(), moves, states, movers)
    contexts, labels = np.array(match.contexts, np.int64), np.array(match.labels, np.int64)
    chosen = (movers >= 0) & (labels[movers] != NO_LABEL)  # chance has nothing to teach
    seats = movers[chosen]
    own = labels[seats] if match.by_move is None else match.by_move[chosen]
    times = np.full(len(seats), match.time)
    return Examples(states[chosen], moves[chosen], contexts[seats], own, times, labels[seats])


def chunks(game: Game, matches: Iterable[Studied]) -> Iterator[Examples]:
    """The matches' moves in order, `CHUNK` at a time, and then what is left."""
    waiting: list[Examples] = []
    count = 0
    for match in matches:
        waiting.append(examples_of(game, match))
        count += len(waiting[-1].moves)
        while count >= CHUNK:
            whole = joined(waiting)
            yield whole.taken(slice(CHUNK))
            waiting = [whole.taken(slice(CHUNK, None))]
            count = count - CHUNK
    if count:
        yield joined(waiting)


class Features(NamedTuple):
    """Compressed sparse rows: row i has the entries from `ends[i]` to `ends[i + 1]`."""

    entries: Row
    ends: np.ndarray
    keys: np.ndarray  # the hash of the position that each row describes
    width: int

    def matrix(self) -> Any:
        from scipy import sparse  # slow to load, and only learning needs it

        return sparse.csr_matrix((self.entries.values, self.entries.indices, self.ends), (len(self.keys), self.width))


def features(game: Game, moves: Examples | rows.Moves) -> Features:
    count = len(moves.moves)
    width = rows.width(game)
    room = count * (rows.CONTEXT_FEATURES + 2 * game.max_row)  # memory that is never written is never taken
    out = empty_row(room)
    ends = np.zeros(count + 1, np.int32)
    keys = np.empty(count, np.int64)
    studied = rows.Moves(
        *(np.ascontiguousarray(each, np.int64) for each in (moves.states, moves.moves, moves.contexts))
    )
    rows.fill_rows(studied, rows.buffers_for(game), np.zeros(width), out, ends, keys)
    return Features(Row(out.indices[: ends[-1]], out.values[: ends[-1]]), ends, keys, width)
