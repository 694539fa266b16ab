"""The job that makes a move in the playground for a player whose code no web process may run."""

import contextlib

from django.db.models import F

from common import jobs
from players.policies.interface import NotYet
from tournaments.models import LiveMatch, LiveSeat
from tournaments.playground.match import PlaygroundMatch, Stale
from tournaments.playground.notices import Event, notice


def step(lease: jobs.Lease) -> None:
    """A match is only ever written over the version that was read, and each save that leaves a move asks again."""
    parked = False
    for live in LiveSeat.objects.filter(pk=lease.subject).values_list("live", flat=True):
        with contextlib.suppress(Stale, LiveMatch.DoesNotExist):
            match = PlaygroundMatch(live)
            if (seat := match.awaited) and seat.pk == lease.subject:
                try:
                    match.play_awaited(seat)
                except NotYet:
                    parked = True
    with lease.commit() as then:
        then.done = not parked
        then.stay = not parked
        then.parked = parked


def fail(seat_id: int, cause: str) -> None:
    """A fault of ours costs nobody a rated match."""
    for seat in LiveSeat.objects.filter(pk=seat_id):
        stuck = notice(Event.STUCK, seat.seat, at=2**31)
        LiveMatch.objects.filter(pk=seat.live_id, match=None).update(
            rated=False, notice=stuck, version=F("version") + 1
        )
