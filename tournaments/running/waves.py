"""Play and record a tournament's matches a wave at a time, with the versions that it pinned."""

import functools
import json
import time
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from django.utils import timezone

from common.database import bulk
from common.files import arrays
from games.models import RuleSet
from games.outcomes import MAX_PLAYERS
from players.models import AgentVersion, Player, Weights
from players.policies.forfeits import Forfeited
from players.policies.moves import MOVE, unpack
from players.policies.runner import MatchSetup, play_for
from tournaments.arithmetic import schedule
from tournaments.arithmetic.schedule import Fixture
from tournaments.models import Batch, Entrant, Set, Tournament
from tournaments.record import recording, standings
from tournaments.record.recording import Finished, Occupant
from tournaments.record.standings import Key

Flags = list[list[list[int]]]  # by set, viewer and other entrant; empty for a set that is not in the wave
Cut = dict[str, list[Any]]  # by a fixture's number: the `MatchSetup.progress` of a match that is under way


class Result(NamedTuple):
    fixture: Fixture
    setup: MatchSetup
    moves: bytes
    outcomes: list[int]
    forfeit: Forfeited | None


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
        self.seed, self.now = tournament.seed, int(tournament.started.timestamp())
        self.sets, self.rated = list(tournament.sets.all()), tournament.type != Tournament.Type.UNRATED
        self.lineups = _lineups(tournament, self.sets)
        self.books = schedule.opening_books((each.game.pk, (p.pk for p in each.players)) for each in self.lineups)
        kinds = [player.kind for player in {player for each in self.lineups for player in each.players}]
        self.searches = any(kind.is_slow for kind in kinds)
        self.keeps_sessions = any(kind.needs_worker for kind in kinds)  # a cut match is then best left to its worker

    @property
    def finished(self) -> bool:
        return all(each.recorded == each.planned for each in self.sets)

    def next_wave(self) -> tuple[list[Fixture], Flags]:
        planned, recorded = [each.planned for each in self.sets], [each.recorded for each in self.sets]
        fixtures = schedule.next_wave(planned, recorded, rated=not all(each.self_play for each in self.lineups))
        lineups = {id(self.lineups[fixture.set]): self.lineups[fixture.set] for fixture in fixtures}
        flags = dict(
            zip(
                lineups, standings.flags_at([[s.key for s in each.occupants] for each in lineups.values()]), strict=True
            )
        )
        return fixtures, [flags.get(id(each), []) for each in self.lineups]

    def play(self, fixtures: Sequence[Fixture], flags: Flags, seconds: float, cut: Cut) -> tuple[list[Result], Cut]:
        """Play until the time is up. Returns the matches that were finished, and how far some others have got."""
        together, deadline = defaultdict(list), time.monotonic() + seconds
        for fixture in fixtures:
            together[id(self.lineups[fixture.set])].append(fixture)
        results, cut = [], dict(cut)
        for own in together.values():
            game, players, pins, move_time, *_ = self.lineups[own[0].set]
            policies = [player.kind.policy(game, pin) for player, pin in zip(players, pins, strict=True)]
            if self.sets[own[0].set].practice:  # then it is the tournament's only set, and one AI has every seat
                policies = [policies[0].for_practice()] * len(policies)
            setups = [self._deal(fixture, flags) for fixture in own]
            resumed = (
                [setup.resumed(cut.pop(str(f.number), None)) for f, setup in zip(own, setups, strict=True)]
                if cut
                else setups
            )
            played = play_for(deadline - time.monotonic(), game.engine, policies, resumed, self.now, move_time)
            for fixture, setup, result in zip(own, setups, played, strict=True):
                if not isinstance(result, MatchSetup):
                    results.append(Result(fixture, setup, result.moves, result.outcomes, result.forfeit))
                elif result.moves:
                    cut[str(fixture.number)] = result.progress()
            if time.monotonic() > deadline:
                break
        return sorted(results), cut

    def record(self, results: Sequence[Result]) -> None:
        """Record a wave, add it to its sets' totals, and note its pace."""
        finished, packed = [], defaultdict(list)
        for fixture, setup, moves, outcomes, forfeit in results:
            row, lineup = self.sets[fixture.set], self.lineups[fixture.set]
            occupants = [lineup.occupants[entrant] for entrant in setup.seating]
            finished.append(
                Finished(lineup.game, occupants, setup.contexts, outcomes, moves, setup.seed, row.pk, fixture.number)
            )
            if forfeit:
                finished[-1] = finished[-1]._replace(ending=forfeit.cause, reason=forfeit.reason)
                counts = row.forfeits.setdefault(str(setup.seating[forfeit.seat]), {"reason": forfeit.reason})
                counts[forfeit.cause] = counts.get(forfeit.cause, 0) + 1
            packed[fixture.set].append(moves)
            for seat, entrant in enumerate(setup.seating):
                row.outcomes[entrant][seat][outcomes[seat]] += 1
        recording.record(finished if self.rated else [match._replace(rated=False) for match in finished])
        total = 0.0
        for place, matches in packed.items():
            row, made = self.sets[place], unpack(b"".join(matches))
            seconds = float(made["seconds"].sum())
            row.recorded += len(matches)
            row.moves += int(np.count_nonzero(made["seat"] >= 0))
            row.seconds += seconds
            total += seconds
        bulk.update(
            Set, ("recorded", "moves", "seconds", "outcomes", "forfeits"), [self.sets[place] for place in packed]
        )
        self.tournament.pace = total / len(results)
        row = Tournament.objects.filter(pk=self.tournament.pk)
        row.update(pace=self.tournament.pace, last_recorded=timezone.now())

    def unpack(self, batches: Sequence[Batch]) -> list[Result]:
        """The matches of these played batches, in the order in which they are recorded."""
        return sorted(
            result
            for batch in batches
            for result in self._unpack([Fixture(*each) for each in batch.fixtures], batch.flags, batch.played or b"")
        )

    def _unpack(self, fixtures: Sequence[Fixture], flags: Flags, packed: bytes | memoryview) -> list[Result]:
        saved = arrays.unpack(packed)
        setups = [self._deal(fixture, flags) for fixture in fixtures]
        outcomes = [row[: len(setup.seating)] for row, setup in zip(saved["outcomes"].tolist(), setups, strict=True)]
        lost = json.loads(saved["forfeits"].tobytes()) if "forfeits" in saved else [None] * len(setups)
        forfeits = [each and Forfeited(*each) for each in lost]
        return list(map(Result, fixtures, setups, _split(saved["moves"], saved["ends"]), outcomes, forfeits))

    def _deal(self, fixture: Fixture, flags: Flags) -> MatchSetup:
        place = fixture.set
        opening, self_play = self.sets[place].opening, self.lineups[place].self_play
        return schedule.deal(self.seed, fixture, flags[place], opening, self_play, self.books[place])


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


def pack(results: Sequence[Result]) -> bytes:
    return arrays.pack(
        {
            "moves": unpack(b"".join(result.moves for result in results)),
            "ends": np.cumsum([0, *(len(result.moves) // MOVE.itemsize for result in results)]),
            "outcomes": np.array([(result.outcomes + [0] * MAX_PLAYERS)[:MAX_PLAYERS] for result in results]),
            "forfeits": np.frombuffer(json.dumps([result.forfeit for result in results]).encode(), np.uint8),
        }
    )


def _split(moves: np.ndarray, ends: np.ndarray) -> list[bytes]:
    packed, offsets = moves.view(np.uint8).tobytes(), (ends * MOVE.itemsize).tolist()
    return [packed[start:end] for start, end in pairwise(offsets)]
