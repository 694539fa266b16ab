"""Openings that lead to distinct positions, so that matches from them are distinct evidence."""

import functools
import random
from bisect import bisect_right
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from common.seeds import derive
from games.interface import Game
from games.kernel import CHANCE
from games.position import Position
from players.ai.labels import NO_LABEL
from players.policies.interface import RandomPolicy
from players.policies.moves import MOVE
from players.policies.runner import play
from tournaments.arithmetic import schedule

ENOUGH = 4_000  # openings are made no longer than it takes to have this many
MOST = 20_000  # where there are more, these are a sample
SHARE_OF_A_MATCH = 1 / 3  # a longer opening would decide too much
_SAMPLE = 64  # random matches, which show how long a game is and whether it has chance

Opening = tuple[tuple[int, int], ...]  # each move and its seat


class Book(NamedTuple):
    openings: list[Opening]  # all of one length; none for a game with chance, whose luck makes matches distinct
    complete: bool = False  # whether the game has no others of that length


@functools.lru_cache(maxsize=16)
def book_of(game: Game) -> Book:
    players = game.rules.players
    setups = [schedule.plain(0, players, number) for number in range(_SAMPLE)]
    sample = play(game, [RandomPolicy()] * players, setups, 0).moves
    if (sample["seat"] == CHANCE).any():
        return Book([])
    book = Book([()], complete=True)
    for _ in range(int(len(sample) / _SAMPLE * SHARE_OF_A_MATCH)):
        if len(book.openings) >= ENOUGH or not (longer := _longer(game, book)).openings:
            break
        book = longer
    return book


def _longer(game: Game, book: Book) -> Book:
    """The openings of one move more that do not end the match."""
    start = Position.start(game)
    seen = set()
    found = []
    ends = [*accumulate(len(start.after([move for move, _ in each]).legal) for each in book.openings)]
    choices = range(ends[-1]) if ends[-1] <= MOST else sorted(random.Random(0).sample(range(ends[-1]), MOST))
    parent = start
    place = -1
    for choice in choices:
        if place != (place := bisect_right(ends, choice)):
            parent = start.after([move for move, _ in book.openings[place]])
        move = int(parent.legal[choice - ends[place]])
        if not (child := parent.after([move])).over and hash(child) not in seen:
            seen.add(hash(child))
            found.append((*book.openings[place], (move, parent.mover or 0)))
    return Book(found, book.complete and ends[-1] <= MOST)


def first_deal(game: Game, seed: int) -> Opening:
    """What chance brings before anyone moves."""
    position = Position.start(game)
    events = list[tuple[int, int]]()
    while position.mover is None:
        events.append((position.chance_event(derive(seed, "deal", len(events))), CHANCE))
        position = position.after([events[-1][0]])
    return tuple(events)


def packed(opening: Opening) -> bytes:
    """As the moves so far of a `MatchSetup`."""
    return np.array([(move, seat, NO_LABEL, 0, 0) for move, seat in opening], MOVE).tobytes()
