"""The order of a plan's matches, and what is dealt for each. All of it follows from the plan and its seed."""

import functools
import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice, permutations
from typing import NamedTuple

from common.seeds import derive
from players.ai import context
from players.policies.runner import MatchSetup

MIN_WAVE, MAX_WAVE = 16, 256
UNRATED_WAVE = 512  # a whole generation of coaching, since workers idle at the end of each wave


class Fixture(NamedTuple):
    number: int  # in the tournament, from 0
    set: int
    number_in_set: int


def next_wave(planned: Sequence[int], recorded: Sequence[int], rated: bool = True) -> list[Fixture]:
    """The wave that follows, given each set's matches in all and so far. Sets advance at the same relative pace."""
    # A small plan still refreshes its flags a few times, unless its matches cannot change them.
    size = min(max(sum(planned) // 8, MIN_WAVE), MAX_WAVE) if rated else UNRATED_WAVE
    merged = islice(heapq.merge(*map(_queue, count(), planned, recorded)), size)
    return [Fixture(number, place, k) for number, (_, place, k) in enumerate(merged, sum(recorded))]


def _queue(place: int, planned: int, recorded: int) -> Iterator[tuple[float, int, int]]:
    return (((k + 0.5) / planned, place, k) for k in range(recorded, planned))


def opening_books(sets: Iterable[tuple[int, Iterable[int]]]) -> list[int]:
    """For each set, given as its game and players, the place of the set whose openings it uses.

    All tables at a game get the same openings. A table that comes again gets the next ones, and so plays new games.
    """
    seen: Counter[tuple[int, ...]] = Counter()
    first: dict[tuple[int, int], int] = {}
    books = []
    for place, (game, players) in enumerate(sets):
        seen[table := (game, *sorted(players))] += 1
        books.append(first.setdefault((game, seen[table]), place))
    return books


def deal(
    seed: int,
    fixture: Fixture,
    flags: Sequence[Sequence[int]],
    longest_opening: int,
    self_play: bool = False,
    book: int = 0,
) -> MatchSetup:
    """Set up one match. A set is played in rounds, in which the entrants take every seat once from one opening.

    In self-play that would be the same match over again, so there a round is one match.
    """
    players = len(flags)
    round_number, turn = divmod(fixture.number_in_set, 1 if self_play else players)
    round_seed, match_seed = derive(seed, "round", fixture.set, round_number), derive(seed, "match", fixture.number)
    orders = _orders(players)
    order = orders[round_seed % len(orders)]
    opening_seed = round_seed
    opening = 0
    if longest_opening:
        opening_seed = derive(seed, "round", book, round_number)
        opening = 1 + opening_seed // len(orders) % longest_opening
    seating = order[turn:] + order[:turn]
    return MatchSetup(seating, contexts(match_seed, seating, flags), match_seed, opening_seed, opening)


def plain(seed: int, players: int, number: int, longest_opening: int = 0) -> MatchSetup:
    """Set up a match that is not recorded, in which everyone is flagged Random."""
    return deal(seed, Fixture(number, 0, number), [[0] * players] * players, longest_opening)


def duplicate(seed: int, players: int, number: int, longest_opening: int) -> MatchSetup:
    """Set up a match between policies 0 and 1, with the rest in the other seats, as duplicate bridge would.

    A round has a match for each way to seat the two, all with the same opening and the same luck. So it makes no
    difference which of them is policy 0, and any two that play alike get the same results.
    """
    round_number, place = divmod(number, players * (players - 1))
    gap, seat = divmod(place, players)
    other_seat = (seat + gap + 1) % players
    rest = count(2)
    seating = tuple(0 if each == seat else 1 if each == other_seat else next(rest) for each in range(players))
    match_seed = derive(seed, "luck", round_number)
    opening_seed = derive(seed, "opening", round_number)
    opening = 1 + opening_seed % longest_opening if longest_opening else 0
    flags = [[0] * players] * players
    return MatchSetup(seating, contexts(match_seed, seating, flags), match_seed, opening_seed, opening)


def contexts(match_seed: int, seating: tuple[int, ...], flags: Sequence[Sequence[int]]) -> list[int]:
    """Each seat's impulses and its flags for the others."""
    seen = _flags_seen(seating, tuple(map(tuple, flags)))
    return [context.draw_impulses(match_seed, seat) | flagged for seat, flagged in enumerate(seen)]


@functools.lru_cache(maxsize=1024)
def _flags_seen(seating: tuple[int, ...], flags: tuple[tuple[int, ...], ...]) -> list[int]:
    return [
        context.pack(0, [flags[viewer][other] for other in seating[seat + 1 :] + seating[:seat]])
        for seat, viewer in enumerate(seating)
    ]


@functools.cache
def _orders(players: int) -> list[tuple[int, ...]]:
    return list(permutations(range(players)))
