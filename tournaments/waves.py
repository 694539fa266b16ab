"""Playing some of a tournament's fixtures, with the weights that it pinned, and recording them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from common import arrays
from games.outcomes import MAX_PLAYERS
from players import weights
from players.models import Weights
from players.moves import MOVE, unpack
from players.play import Hand, play
from tournaments import recording, standings
from tournaments.arithmetic import schedule
from tournaments.arithmetic.schedule import Fixture
from tournaments.models import Tournament
from tournaments.recording import Finished, Sitter
from tournaments.standings import Key

Flags = list[list[list[int]]]  # by set, viewer and other entrant


class Result(NamedTuple):
    fixture: Fixture
    hand: Hand
    moves: bytes
    outcomes: list[int]


class Field:
    """A running tournament's sets and entrants."""

    def __init__(self, tournament: Tournament) -> None:
        assert tournament.seed is not None and tournament.started is not None, "it has not begun"
        self.seed, self.now = tournament.seed, int(tournament.started.timestamp())
        self.sets = tournament.full_sets()
        pins = {entrant.weights_id for each in self.sets for entrant in each.entrants.all()} - {None}
        pinned = Weights.objects.defer("arrays").in_bulk(pins)
        self.weights = [[pinned.get(entrant.weights_id) for entrant in each.entrants.all()] for each in self.sets]
        self.sitters = [
            [
                Sitter(Key(entrant.player_id, each.game_id), moves_studied=recording.moves_studied(pin, each.game))
                for entrant, pin in zip(each.entrants.all(), pins_of_set, strict=True)
            ]
            for each, pins_of_set in zip(self.sets, self.weights, strict=True)
        ]
        self.self_play = [len({sitter.key for sitter in table}) == 1 for table in self.sitters]
        self.searches = any(entrant.player.bot_kind for each in self.sets for entrant in each.entrants.all())

    @property
    def finished(self) -> bool:
        return all(each.recorded == each.planned for each in self.sets)

    def next_wave(self) -> tuple[list[Fixture], Flags]:
        planned, recorded = [each.planned for each in self.sets], [each.recorded for each in self.sets]
        fixtures = schedule.next_wave(planned, recorded, rated=not all(self.self_play))
        return fixtures, standings.flags_at([[sitter.key for sitter in table] for table in self.sitters])

    def play(self, fixtures: Sequence[Fixture], flags: Flags) -> list[Result]:
        by_set = defaultdict(list)
        for fixture in fixtures:
            by_set[fixture.set].append(fixture)
        results: list[Result] = []
        for place, own in by_set.items():
            game, hands = self.sets[place].game, [self._deal(fixture, flags) for fixture in own]
            entrants = zip(self.sets[place].entrants.all(), self.weights[place], strict=True)
            policies = [weights.policy(entrant.player, pin, game) for entrant, pin in entrants]
            played = play(game.engine, policies, hands, self.now)
            results += map(Result, own, hands, _split(played.moves, played.ends), played.outcomes.tolist())
        return sorted(results)

    def record(self, results: Sequence[Result]) -> float:
        """Record a wave, add it to its sets' totals, and return the seconds that a match took to play."""
        finished, packed = [], defaultdict(list)
        for fixture, hand, moves, outcomes in results:
            row, table = self.sets[fixture.set], self.sitters[fixture.set]
            sitters = [table[entrant] for entrant in hand.seating]
            finished.append(
                Finished(row.game, sitters, hand.contexts, outcomes, moves, hand.seed, row.pk, fixture.number)
            )
            packed[fixture.set].append(moves)
            for seat, entrant in enumerate(hand.seating):
                row.outcomes[entrant][seat][outcomes[seat]] += 1
        recording.record(finished)
        total = 0.0
        for place, matches in packed.items():
            row, made = self.sets[place], unpack(b"".join(matches))
            seconds = float(made["seconds"].sum())
            row.recorded += len(matches)
            row.moves += int(np.count_nonzero(made["seat"] >= 0))
            row.seconds += seconds
            row.save(update_fields=["recorded", "moves", "seconds", "outcomes"])
            total += seconds
        return total / len(results)

    def unpack(self, fixtures: Sequence[Fixture], flags: Flags, packed: bytes | memoryview) -> list[Result]:
        saved = arrays.unpack(packed)
        hands = [self._deal(fixture, flags) for fixture in fixtures]
        outcomes = [row[: len(hand.seating)] for row, hand in zip(saved["outcomes"].tolist(), hands, strict=True)]
        return list(map(Result, fixtures, hands, _split(saved["moves"], saved["ends"]), outcomes))

    def _deal(self, fixture: Fixture, flags: Flags) -> Hand:
        place = fixture.set
        return schedule.deal(self.seed, fixture, flags[place], self.sets[place].opening, self.self_play[place])


def pack(results: Sequence[Result]) -> bytes:
    return arrays.pack(
        {
            "moves": unpack(b"".join(result.moves for result in results)),
            "ends": np.cumsum([0, *(len(result.moves) // MOVE.itemsize for result in results)]),
            "outcomes": np.array([(result.outcomes + [0] * MAX_PLAYERS)[:MAX_PLAYERS] for result in results]),
        }
    )


def _split(moves: np.ndarray, ends: np.ndarray) -> list[bytes]:
    packed, offsets = moves.view(np.uint8).tobytes(), (ends * MOVE.itemsize).tolist()
    return [packed[start:end] for start, end in pairwise(offsets)]
