"""The jobs that run a tournament: one that leads it wave by wave, and one for each batch that it shares out."""

import math
import time
from collections.abc import Sequence

from django.utils import timezone

from common.jobs import Lease, Work
from players import roster, weights
from players.play import load_engine
from tournaments import courtesy, lifecycle, waves
from tournaments.arithmetic.schedule import Fixture
from tournaments.models import Batch, Tournament
from tournaments.models.plans import BATCH

SLICE_SECONDS = 0.4
LONGEST_REST = 1.0
BATCH_SECONDS = 0.15  # less play than this is not worth handing to another worker
MOST_BATCHES = 64
FEWEST_BATCHES = 4  # of a wave with bots that search, whose pace is hard to foresee


def step(lease: Lease) -> None:
    tournament = Tournament.objects.get(pk=lease.subject)
    if tournament.state != Tournament.State.RUNNING:
        with lease.commit() as then:
            then.done = True
    elif tournament.started is None:
        _begin(lease, tournament)
    elif batches := list(tournament.batches.all()):
        _collect(lease, tournament, batches)
    else:
        _play_waves(lease, tournament)


def play_batch(lease: Lease) -> None:
    batch = Batch.objects.filter(pk=lease.subject, played=None).select_related("tournament").first()
    if batch is None:
        with lease.commit() as then:
            then.done = True
        return
    results, rest = _play_some(batch)
    played = {"fixtures": [each.fixture for each in results], "played": waves.pack(results)}
    row = Batch.objects.filter(pk=batch.pk)
    with lease.commit() as then:
        then.done = not rest
        if not rest:
            row.update(**played)
        elif row.update(fixtures=rest):  # what has been played becomes a batch of its own
            Batch.objects.create(tournament=batch.tournament, flags=batch.flags, **played)


def _play_some(batch: Batch) -> tuple[list[waves.Result], list[Fixture]]:
    """Bots that search can take seconds a match, so they play one at a time until the slice is used up."""
    field, rest = waves.Field(batch.tournament), _fixtures(batch)
    results: list[waves.Result] = []
    size, deadline = 1 if field.searches else len(rest), time.monotonic() + SLICE_SECONDS
    while rest and (not results or time.monotonic() < deadline):
        results += field.play(rest[:size], batch.flags)
        rest = rest[size:]
    return results, rest


def _begin(lease: Lease, tournament: Tournament) -> None:
    """Wait for the entrants to complete their curricula, and then pin their weights."""
    sets = tournament.full_sets()
    for each in sets:
        load_engine(each.game.engine)
    with lease.commit() as then:
        if not tournament.needed:
            then.after = [roster.study_work(player) for player in lifecycle.entrants(tournament).filter(pending__gt=0)]
        if not then.after:
            for each in sets:
                for entrant in each.entrants.all():
                    entrant.weights = weights.current(entrant.player, each.game)
                    entrant.save()
            Tournament.objects.filter(pk=tournament.pk).update(started=timezone.now())


def _play_waves(lease: Lease, tournament: Tournament) -> None:
    """Play quick waves here, one after another, until the slice is used up or a wave is worth sharing out."""
    field, rests, deadline = waves.Field(tournament), courtesy.rests(), time.monotonic() + SLICE_SECONDS
    while not field.finished:
        fixtures, flags = field.next_wave()
        shares = min(int(len(fixtures) * (tournament.pace or 0) / BATCH_SECONDS), MOST_BATCHES)
        if field.searches:
            shares = max(shares, FEWEST_BATCHES)
        if shares > 1:
            _share_out(lease, tournament, fixtures, flags, shares)
            return
        results = field.play(fixtures, flags)
        with lease.writing():
            started = time.monotonic()
            _record(tournament, field, results)
        time.sleep(min(rests * (time.monotonic() - started), LONGEST_REST))
        if time.monotonic() >= deadline:
            break
    with lease.commit() as then:
        if field.finished:
            lifecycle.close(tournament, Tournament.State.FINISHED)
            then.done = True


def _share_out(lease: Lease, tournament: Tournament, fixtures: list[Fixture], flags: waves.Flags, shares: int) -> None:
    size = math.ceil(len(fixtures) / shares)
    with lease.commit() as then:
        batches = Batch.objects.bulk_create(
            Batch(tournament=tournament, fixtures=fixtures[start : start + size], flags=flags)
            for start in range(0, len(fixtures), size)
        )
        then.after = [Work(BATCH, batch.pk) for batch in batches]


def _collect(lease: Lease, tournament: Tournament, batches: Sequence[Batch]) -> None:
    if unplayed := [Work(BATCH, batch.pk) for batch in batches if batch.played is None]:
        with lease.commit() as then:
            then.after = unplayed
        return
    field = waves.Field(tournament)
    results = [each for batch in batches for each in field.unpack(_fixtures(batch), batch.flags, batch.played or b"")]
    with lease.commit():
        _record(tournament, field, sorted(results))
        tournament.batches.all().delete()


def _record(tournament: Tournament, field: waves.Field, results: Sequence[waves.Result]) -> None:
    tournament.pace = field.record(results)
    Tournament.objects.filter(pk=tournament.pk).update(pace=tournament.pace, last_recorded=timezone.now())


def _fixtures(batch: Batch) -> list[Fixture]:
    return [Fixture(*fixture) for fixture in batch.fixtures]
