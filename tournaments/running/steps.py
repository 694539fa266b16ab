"""The jobs that run a tournament: one that leads it wave by wave, and one for each batch that it shares out."""

import math
import time
from collections.abc import Sequence

from django.db.models import F
from django.utils import timezone

from common.database import bulk
from common.jobs import Lease, Work
from games.models import RuleSet
from players import directory
from tournaments.arithmetic.schedule import Fixture
from tournaments.models import Batch, Entrant, Tournament
from tournaments.models.plans import BATCH
from tournaments.running import backoff, importing, lifecycle, packing, waves
from tournaments.series.playing import PlayedMatch
from tournaments.series.waiting import Waiting, line_up, under_way

SLICE_SECONDS = 0.4
WAVE_SECONDS = 2.0  # for a wave that was expected to be quick
SETS_A_SLICE = 250  # a plan is read for each slice, so a long one gets longer slices
LONGEST_REST = 1.0
BATCH_SECONDS = 0.15  # less play than this is not worth handing to another worker
MOST_BATCHES = 64
HALVED_WAVE = 128  # with remote players, a smaller one is not worth two batches
FEWEST_BATCHES = 4  # of a wave with bots that search, whose pace is hard to foresee


def step(lease: Lease) -> None:
    tournament = Tournament.objects.get(pk=lease.subject)
    if tournament.state != Tournament.State.RUNNING:
        lease.finish()
    elif tournament.is_imported:
        importing.step(lease, tournament)
    elif tournament.started is None:
        _begin(lease, tournament)
    elif batches := list(tournament.batches.all()):
        _collect(lease, tournament, batches)
    else:
        _play_waves(lease, tournament)


def play_batch(lease: Lease) -> None:
    batch = Batch.objects.filter(pk=lease.subject, played=None).select_related("tournament").first()
    if batch is None:
        lease.finish()
        return
    running = waves.RunningTournament(batch.tournament)
    wave = waves.Wave.of([batch])
    finished, waiting, parked = running.play(wave, batch.waiting, SLICE_SECONDS)
    row = Batch.objects.filter(pk=batch.pk)
    with lease.commit() as then:
        then.done = not waiting
        then.parked = parked
        then.stay = running.keeps_sessions and bool(under_way(waiting))
        if not waiting:
            row.update(waiting=[], played=packing.pack(finished))
        elif row.update(fixtures=_fixtures(wave, waiting), waiting=waiting):
            _keep_as_a_batch(batch.tournament, wave, finished)


def _begin(lease: Lease, tournament: Tournament) -> None:
    """Wait for the entrants to complete their curricula, and then pin their versions."""
    lifecycle.check_none_archived(tournament)  # a lesson may have started it, or it may have waited
    games = RuleSet.objects.filter(set__tournament=tournament).distinct().in_bulk()
    with lease.commit() as then:
        if not tournament.needed:
            then.after = [directory.study_work(player) for player in lifecycle.unready(tournament)]
        if not then.after:
            entrants = Entrant.objects.filter(set__tournament=tournament).annotate(game=F("set__game"))
            kinds = {player.pk: player.kind for player in lifecycle.entrants(tournament)}
            for entrant in entrants:
                entrant.pinned = kinds[entrant.player_id].version(games[entrant.game])
            bulk.update(Entrant, Entrant.PINS, list(entrants))
            Tournament.objects.filter(pk=tournament.pk).update(started=timezone.now())


def _play_waves(lease: Lease, tournament: Tournament) -> None:
    """Play quick waves here, one after another, until the slice is used up or a wave is worth sharing out."""
    running = waves.RunningTournament(tournament)
    rests = backoff.rests()
    deadline = time.monotonic() + SLICE_SECONDS * (1 + len(running.sets) / SETS_A_SLICE)
    while not running.finished:
        wave = running.next_wave()
        if running.remote_players:  # turns belong to a batch's job, which can sleep while they wait
            _share_out(lease, tournament, wave, _remote_shares(running, wave), line_up(wave.fixtures))
            return
        shares = min(int(len(wave.fixtures) * (tournament.pace or 0) / BATCH_SECONDS), MOST_BATCHES)
        # Agents may well be quick, and small batches would then cost more than their matches do.
        if running.searches and not (running.keeps_sessions and tournament.pace):
            shares = max(shares, FEWEST_BATCHES)
        if shares > 1:
            _share_out(lease, tournament, wave, shares, line_up(wave.fixtures))
            return
        finished, waiting, _ = running.play(wave, line_up(wave.fixtures), WAVE_SECONDS)
        if waiting:  # a wave that proves slow goes on in batches, which can be cut
            _share_out(lease, tournament, wave, FEWEST_BATCHES, waiting, finished)
            return
        with lease.writing():
            started = time.monotonic()
            running.record(wave, finished)
        time.sleep(min(rests * (time.monotonic() - started), LONGEST_REST))
        if time.monotonic() >= deadline:
            break
    with lease.commit() as then:
        if running.finished:
            lifecycle.close(tournament, Tournament.State.FINISHED)
            then.done = True


def _remote_shares(running: waves.RunningTournament, wave: waves.Wave) -> int:
    """With two, a player answers one while the site plays the other. But it limits its matches by the batch."""
    at_once = min(player.connection.at_once for player in running.remote_players)
    return 2 if HALVED_WAVE <= len(wave.fixtures) <= at_once else 1


def _share_out(
    lease: Lease,
    tournament: Tournament,
    wave: waves.Wave,
    shares: int,
    waiting: Waiting,
    finished: Sequence[PlayedMatch] = (),
) -> None:
    size = math.ceil(len(waiting) / shares)
    parts = [waiting[start : start + size] for start in range(0, len(waiting), size)]
    with lease.commit() as then:
        _keep_as_a_batch(tournament, wave, finished)
        batches = Batch.objects.bulk_create(
            Batch(tournament=tournament, fixtures=_fixtures(wave, part), flags=wave.flags, waiting=part)
            for part in parts
        )
        then.after = [Work(BATCH, batch.pk) for batch in batches]


def _collect(lease: Lease, tournament: Tournament, batches: Sequence[Batch]) -> None:
    if unplayed := [Work(BATCH, batch.pk) for batch in batches if batch.played is None]:
        with lease.commit() as then:
            then.after = unplayed
        return
    running = waves.RunningTournament(tournament)
    wave, finished = running.unpack(batches)
    with lease.commit():
        running.record(wave, finished)
        tournament.batches.all().delete()


def _keep_as_a_batch(tournament: Tournament, wave: waves.Wave, finished: Sequence[PlayedMatch]) -> None:
    if finished:
        fixtures = [wave.fixtures[match.number] for match in finished]
        Batch.objects.create(tournament=tournament, fixtures=fixtures, flags=wave.flags, played=packing.pack(finished))


def _fixtures(wave: waves.Wave, waiting: Waiting) -> list[Fixture]:
    return [wave.fixtures[number] for number, _ in waiting]
