"""Play and record a tournament's matches a wave at a time, with the versions that it pinned."""

import functools
import time
from collections import defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from django.utils import timezone

from common.database import bulk
from games.models import RuleSet
from players.models import AgentVersion, Player, Weights
from players.policies.moves import unpack
from players.policies.runner import MatchSetup
from tournaments.arithmetic import schedule
from tournaments.arithmetic.schedule import Fixture
from tournaments.models import Batch, Entrant, Set, Tournament
from tournaments.record import recording, standings
from tournaments.record.recording import Finished, Occupant
from tournaments.record.standings import Key
from tournaments.running import packing
from tournaments.series.playing import PlayedMatch, Series, SliceOfPlay
from tournaments.series.scorecard import Scorecard
from tournaments.series.waiting import Waiting

Flags = list[list[list[int]]]  # by set, viewer and other entrant; empty for a set that is not in the wave
_TOTALS = ("recorded", "moves", "seconds", "outcomes", "forfeits", "cut_short")


class Wave(NamedTuple):
    """Some or all of the matches that are played with the same flags."""

    fixtures: dict[int, Fixture]  # by number
    flags: Flags

    @classmethod
    def of(cls, batches: Sequence[Batch]) -> "Wave":
        fixtures = (Fixture(*fixture) for batch in batches for fixture in batch.fixtures)
        return cls({fixture.number: fixture for fixture in fixtures}, batches[0].flags)


class Lineup(NamedTuple):
    """A game and its entrants, as pinned. Sets that have the same ones are played together."""

    game: RuleSet
    players: list[Player]
    versions: list[Weights | AgentVersion | None]
    move_time: float
    occupants: list[Occupant]
    self_play: bool


class RunningTournament:
    """A running tournament's sets and entrants."""

    def __init__(self, tournament: Tournament) -> None:
        assert tournament.seed is not None and tournament.started is not None, "it has not begun"
        self.tournament = tournament
        self.seed = tournament.seed
        self.now = int(tournament.started.timestamp())
        self.sets = list(tournament.sets.all())
        self.rated = tournament.type != Tournament.Type.UNRATED
        self.lineups = _lineups(tournament, self.sets)
        self.books = schedule.opening_books((each.game.pk, (p.pk for p in each.players)) for each in self.lineups)
        kinds = [player.kind for player in {player for each in self.lineups for player in each.players}]
        self.searches = any(kind.is_slow for kind in kinds)
        self.keeps_sessions = any(kind.needs_worker for kind in kinds)  # a cut match is then best left to its worker
        self.remote_players = {player for each in self.lineups for player in each.players if player.is_remote}

    @property
    def finished(self) -> bool:
        return all(each.recorded == each.planned for each in self.sets)

    def next_wave(self) -> Wave:
        planned = [each.planned for each in self.sets]
        recorded = [each.recorded for each in self.sets]
        fixtures = schedule.next_wave(planned, recorded, rated=not all(each.self_play for each in self.lineups))
        lineups = {id(self.lineups[fixture.set]): self.lineups[fixture.set] for fixture in fixtures}
        tables = [[occupant.key for occupant in each.occupants] for each in lineups.values()]
        flags = dict(zip(lineups, standings.flags_at(tables), strict=True))
        return Wave({each.number: each for each in fixtures}, [flags.get(id(each), []) for each in self.lineups])

    def play(self, wave: Wave, waiting: Waiting, seconds: float) -> SliceOfPlay:
        """Play until the time is up, with a series for each lineup."""
        deadline = time.monotonic() + seconds
        by_lineup: defaultdict[int, Waiting] = defaultdict(list)
        for number, progress in waiting:
            by_lineup[id(self.lineups[wave.fixtures[number].set])].append([number, progress])
        finished: list[PlayedMatch] = []
        left: Waiting = []
        parked: Waiting = []
        in_time = True
        for own in by_lineup.values():
            if not in_time:
                left += own
                continue
            played = self._series(wave, wave.fixtures[own[0][0]].set).play(own, deadline - time.monotonic())
            finished += played.finished
            (parked if played.parked else left).extend(played.waiting)
            in_time = played.parked or time.monotonic() < deadline
        return SliceOfPlay(finished, left + parked, bool(parked) and not left)

    def record(self, wave: Wave, matches: Sequence[PlayedMatch]) -> None:
        """Record matches in the order of their numbers, add them to their sets' totals, and note their pace."""
        finished = []
        by_set = defaultdict(list)
        for match in sorted(matches, key=attrgetter("number")):
            place = wave.fixtures[match.number].set
            finished.append(self._to_record(place, match))
            by_set[place].append(match)
        recording.record(finished)
        seconds = sum(_add_to_totals(self.sets[place], own) for place, own in by_set.items())
        bulk.update(Set, _TOTALS, [self.sets[place] for place in by_set])
        self.tournament.pace = seconds / len(matches)
        row = Tournament.objects.filter(pk=self.tournament.pk)
        row.update(pace=self.tournament.pace, last_recorded=timezone.now())

    def unpack(self, batches: Sequence[Batch]) -> tuple[Wave, list[PlayedMatch]]:
        """The matches of these played batches."""
        wave = Wave.of(batches)
        return wave, [
            PlayedMatch(number, self._deal(wave, number), result)
            for batch in batches
            for number, result in packing.unpack(batch.played or b"")
        ]

    def _series(self, wave: Wave, place: int) -> Series:
        """For all the sets that have the lineup of the set at this place."""
        lineup = self.lineups[place]
        pinned = zip(lineup.players, lineup.versions, strict=True)
        policies = [player.kind.policy(lineup.game, version) for player, version in pinned]
        if self.sets[place].practice:  # then it is the tournament's only set, and one AI has every seat
            policies = [policies[0].for_practice()] * len(policies)
        return Series(lineup.game.engine, policies, functools.partial(self._deal, wave), self.now, lineup.move_time)

    def _deal(self, wave: Wave, number: int) -> MatchSetup:
        fixture = wave.fixtures[number]
        place = fixture.set
        self_play = self.lineups[place].self_play
        return schedule.deal(
            self.seed, fixture, wave.flags[place], self.sets[place].opening, self_play, self.books[place]
        )

    def _to_record(self, place: int, match: PlayedMatch) -> Finished:
        number, setup, result = match
        lineup = self.lineups[place]
        finished = Finished(
            lineup.game,
            [lineup.occupants[entrant] for entrant in setup.seating],
            setup.contexts,
            result.outcomes,
            result.moves,
            setup.seed,
            self.sets[place].pk,
            number,
            rated=self.rated,
        )
        if result.forfeit:
            return finished._replace(ending=result.forfeit.cause, reason=result.forfeit.reason)
        return finished


def _add_to_totals(row: Set, matches: Sequence[PlayedMatch]) -> float:
    """Returns the seconds that their moves took."""
    cards = [[Scorecard(outcomes) for outcomes in by_seat] for by_seat in row.outcomes]
    for match in matches:
        for seat, entrant in enumerate(match.setup.seating):
            cards[entrant][seat].add(match.result, seat)
        if forfeit := match.result.forfeit:
            counts = row.forfeits.setdefault(str(match.setup.seating[forfeit.seat]), {"reason": forfeit.reason})
            counts[forfeit.cause] = counts.get(forfeit.cause, 0) + 1
    row.outcomes = [[card.outcomes for card in by_seat] for by_seat in cards]
    for entrant, by_seat in enumerate(cards):
        if cut_short := sum(card.cut_short for card in by_seat):
            row.cut_short[str(entrant)] = row.cut_short.get(str(entrant), 0) + cut_short
    made = unpack(b"".join(match.result.moves for match in matches))
    seconds = float(made["seconds"].sum())
    row.recorded += len(matches)
    row.moves += int(np.count_nonzero(made["seat"] >= 0))
    row.seconds += seconds
    return seconds


def _lineups(tournament: Tournament, sets: Sequence[Set]) -> list[Lineup]:
    """Each set's lineup. A game, player or version is fetched once, however many sets have it."""
    entered = defaultdict(list)
    entrants = Entrant.objects.filter(set__tournament=tournament)
    for row, *entrant in entrants.values_list("set", "player", *Entrant.PINS):
        entered[row].append(tuple(entrant))
    everyone = {entrant for table in entered.values() for entrant in table}
    games = RuleSet.objects.in_bulk({each.game_id for each in sets})
    players = Player.objects.in_bulk({player for player, _, _ in everyone})
    weights = Weights.objects.defer("arrays").in_bulk({pin for _, pin, _ in everyone if pin})
    agents = AgentVersion.objects.in_bulk({pin for _, _, pin in everyone if pin})

    @functools.cache
    def lineup(game: int, move_time: float, *table: tuple[int, int | None, int | None]) -> Lineup:
        own = [players[player] for player, _, _ in table]
        pins = [weights.get(learned) or agents.get(written) for _, learned, written in table]
        occupants = [recording.occupant_of(Key(each.pk, game), pin) for each, pin in zip(own, pins, strict=True)]
        return Lineup(games[game], own, pins, move_time, occupants, len(set(own)) == 1)

    return [lineup(each.game_id, each.move_time, *entered[each.pk]) for each in sets]
