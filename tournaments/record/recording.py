"""Store and rate finished matches. Call `record` in a transaction; matches are rated in the order given."""

import functools
import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
from django.db import connection
from django.utils import timezone

from common.database import bulk
from games.models import RuleSet
from games.outcomes import DRAW, LOSE, WIN
from players.ai import labels
from players.ai.marking import mark
from players.models import AgentVersion, Weights
from players.policies.moves import MOVE, fingerprint, unpack
from tournaments.arithmetic import ratings
from tournaments.arithmetic.favors import Meeting
from tournaments.arithmetic.skill import Skill
from tournaments.models import Ending, Favoritism, Match, Seat, Standing, Tally
from tournaments.record import standings
from tournaments.record.standings import Key

_MATCH_COLUMNS = ("game_id", "set_id", "number", "seed", "played", "ending", "length", "fingerprint", "moves")
_SEAT_COLUMNS = (
    *("match_id", "seat", "standing_id", "adviser_id", "context", "outcome", "mu", "sigma"),
    *("expected_win", "expected_draw", "number", "mu_after", "sigma_after"),
)

_STANDING_FIELDS = (
    *("mu", "sigma", "margin", "rated", "top_burst", "last_match"),
    *("won", "drawn", "lost", "self_play", "moves", "seconds", "marks"),
)


class Occupant(NamedTuple):
    key: Key
    adviser: int | None = None
    moves_studied: int = 0  # of this game, by the weights that it played with
    version: int | None = None  # an agent's


class Finished(NamedTuple):
    game: RuleSet
    occupants: Sequence[Occupant]  # these three are by seat
    contexts: Sequence[int]
    outcomes: Sequence[int]
    moves: bytes
    seed: int
    set: int | None = None
    number: int | None = None
    ending: str = Ending.RULES.value
    played: datetime | None = None  # if not now
    rated: bool = True  # unless a guest played, or a player held two seats
    reason: str | None = None  # why its loser forfeited it
    advantages: Sequence[float] = ()  # of its seats: see `record.seats`. In a set, the seats cancel out.


def occupant_of(key: Key, pinned: Weights | AgentVersion | None, adviser: int | None = None) -> Occupant:
    """Who has a seat, and with which version."""
    if isinstance(pinned, AgentVersion):
        return Occupant(key, adviser, version=pinned.number)
    return Occupant(key, adviser, pinned.moves_studied if pinned and pinned.game_id == key.game else 0)


def record(matches: Sequence[Finished]) -> list[int]:
    """Store and rate matches, bring every total up to date, and return their ids."""
    # Standings are locked before ids are given out, so the order of ids is the order of rating.
    ledger = _Ledger(standings.locked({occupant.key for match in matches for occupant in match.occupants}))
    now = timezone.now()
    moves = unpack(b"".join(match.moves for match in matches))
    ids = bulk.insert(Match, _MATCH_COLUMNS, _match_rows(matches, moves, now))
    seats = [row for pk, match in zip(ids, matches, strict=True) for row in ledger.enter(pk, match)]
    bulk.append(Seat, _SEAT_COLUMNS, seats)
    _note_agents(ids, matches, ledger)
    _credit_moves(matches, moves, ledger.standings)
    ledger.save(now)
    return ids


def _match_rows(matches: Sequence[Finished], moves: np.ndarray, now: datetime) -> list[tuple[Any, ...]]:
    stored = functools.cache(connection.ops.adapt_datetimefield_value)
    bare = np.ascontiguousarray(moves["move"])
    start = 0
    rows = []
    for match in matches:
        length = len(match.moves) // MOVE.itemsize
        digest = fingerprint(bare[start : start + length].data)
        start = start + length
        where = match.game.pk, match.set, match.number
        rows.append((*where, match.seed, stored(match.played or now), match.ending, length, digest, match.moves))
    return rows


class _Ledger:
    """Ratings, counts and favors, kept in memory while a wave is entered."""

    def __init__(self, locked: dict[Key, Standing]) -> None:
        self.standings = locked
        self.ids = {key: standing.pk for key, standing in locked.items()}
        self.skills = {standing.pk: standing.skill for standing in locked.values()}
        self.bursts = {standing.pk: standing.top_burst for standing in locked.values()}
        self.outcomes: dict[int, list[int]] = defaultdict(lambda: [0, 0, 0])
        self.self_play: Counter[int] = Counter()
        self.tables: dict[tuple[Occupant, ...], tuple[list[int], bool]] = {}
        self.meetings: dict[tuple[int, int], list[Meeting]] = defaultdict(list)

    def enter(self, match_id: int, match: Finished) -> list[tuple[Any, ...]]:
        """Rate a match, and return its seats' rows."""
        occupants, outcomes = match.occupants, match.outcomes
        ids, rateable = self._table(tuple(occupants))
        before = after = [self.skills[pk] if pk else Skill() for pk in ids]
        rated = match.rated and rateable
        edges = match.advantages if rated else ()
        seated = ratings.shifted(before, edges) if edges else before
        chances = ratings.expected_chances(seated, match.game.rules.winners)
        if rated:
            after = ratings.rate(seated, outcomes, chances[0].draw)
            after = ratings.shifted(after, [-edge for edge in edges]) if edges else after
            for a, b in permutations(range(len(ids)), 2):
                self.meetings[ids[a], ids[b]].append((outcomes[a], outcomes[b], chances[a], chances[b]))
        rows = []
        for seat, pk in enumerate(ids):
            (mu, sigma, _, _) = before[seat]
            new = after[seat]
            (win, draw, _) = chances[seat]
            if ids.count(pk) == 1:
                self.outcomes[pk][outcomes[seat]] += 1
            elif seat == ids.index(pk):
                self.self_play[pk] += 1
            if rated:
                self.skills[pk], self.bursts[pk] = new, max(self.bursts[pk], new.rating - before[seat].rating)
            who = match_id, seat, pk or None, occupants[seat].adviser, match.contexts[seat], outcomes[seat]
            rows.append((*who, mu, sigma, win, draw, new.matches if rated else None, new.mu, new.sigma))
        return rows

    def _table(self, occupants: tuple[Occupant, ...]) -> tuple[list[int], bool]:
        """Their standings' ids, 0 for a guest; and whether they are all different players who have ratings."""
        if (known := self.tables.get(occupants)) is None:
            ids = [self.ids.get(occupant.key, 0) for occupant in occupants]
            known = self.tables[occupants] = ids, all(ids) and len({each.key.player for each in occupants}) == len(ids)
        return known

    def save(self, now: datetime) -> None:
        for standing in self.standings.values():
            standing.mu, standing.sigma, standing.margin, standing.rated = self.skills[standing.pk]
            standing.top_burst = self.bursts[standing.pk]
            standing.last_match = now
            standing.won += self.outcomes[standing.pk][WIN]
            standing.drawn += self.outcomes[standing.pk][DRAW]
            standing.lost += self.outcomes[standing.pk][LOSE]
            standing.self_play += self.self_play[standing.pk]
        bulk.update(Standing, _STANDING_FIELDS, list(self.standings.values()))
        earlier = standings.dealings_of(self.meetings)
        stored = connection.ops.adapt_datetimefield_value(now)
        pairs = [(*pair, json.dumps(earlier[pair].after(met)), stored) for pair, met in self.meetings.items()]
        bulk.upsert(Favoritism, ("a_id", "b_id"), ("history", "last_match"), pairs)


def _note_agents(ids: Sequence[int], matches: Sequence[Finished], ledger: _Ledger) -> None:
    """Write the columns that most matches leave empty: agents' versions, and the reasons for forfeits."""
    for occupant in {each for table in ledger.tables for each in table if each.version}:
        own = [pk for pk, match in zip(ids, matches, strict=True) if occupant in match.occupants]
        Seat.objects.filter(match__in=own, standing=ledger.ids[occupant.key]).update(version=occupant.version)
    if lost := [Match(pk=pk, reason=match.reason) for pk, match in zip(ids, matches, strict=True) if match.reason]:
        bulk.update(Match, ["reason"], lost)


def _credit_moves(matches: Sequence[Finished], moves: np.ndarray, locked: dict[Key, Standing]) -> None:
    """Add each occupant's moves, time and predictions to their standing.

    A prediction is marked as its match ends. There is no verdict on the match yet, so the label is the plain outcome.
    """
    places: dict[Occupant, int] = {}
    occupants = np.array(
        [places.setdefault(occupant, len(places)) for match in matches for occupant in match.occupants]
    )
    actual = np.array([labels.label(outcome) for match in matches for outcome in match.outcomes])
    first_seats = np.cumsum([0, *(len(match.occupants) for match in matches[:-1])])
    seats = np.repeat(first_seats, [len(match.moves) // MOVE.itemsize for match in matches]) + moves["seat"]
    movers = np.where(moves["seat"] >= 0, occupants[seats], len(places))
    counts = np.bincount(movers, minlength=len(places))
    seconds = np.bincount(movers, moves["seconds"], minlength=len(places))
    predictions = np.flatnonzero(moves["label"] != labels.NO_LABEL)
    for occupant, place in places.items():
        if not (standing := locked.get(occupant.key)):
            continue
        standing.moves += int(counts[place])
        standing.seconds += float(seconds[place])
        own = predictions[movers[predictions] == place]
        if marks := mark(moves["label"][own], moves["s_score"][own], actual[seats[own]]):
            standing.add_marks(marks)
            tally = standing.tallies.get_or_create(in_play=True, moves_studied=occupant.moves_studied)[0]
            tally.add_marks(marks)
            bulk.update(Tally, ("predictions", "tactical", "strategic"), [tally])
