"""Hold a bot's request until it has the move, so that it need not ask again and again."""

import threading
import time
import uuid

from tournaments.models import LiveMatch
from tournaments.playground import clock
from tournaments.playground.match import PlaygroundMatch, match_or_404
from tournaments.playground.visitors import Visitor

MOST_SECONDS = 20
LOOK_SECONDS = 0.05
MOST_WAITING = 4  # in one web process: half of its threads, so that pages are still answered
_room = threading.BoundedSemaphore(MOST_WAITING)


def wait_for_turn(pk: uuid.UUID, visitor: Visitor, seconds: float) -> tuple[PlaygroundMatch, bool]:
    """The match once the visitor has the move, it is over, or the time is up; and whether there was room to wait."""
    deadline, match = time.monotonic() + seconds, match_or_404(pk, viewer=visitor)
    match.seat_to_act(visitor)
    if _has_come(match, visitor):
        return match, True
    if not _room.acquire(blocking=False):
        return match, False
    try:
        while not _has_come(match, visitor) and time.monotonic() < deadline:
            time.sleep(LOOK_SECONDS)
            if _needs_reading(match):
                match = match_or_404(pk, viewer=visitor)
    finally:
        _room.release()
    return match, True


def _has_come(match: PlaygroundMatch, visitor: Visitor) -> bool:
    return bool(match.live.match_id or (match.chooser and visitor.holds(match.chooser)))


def _needs_reading(match: PlaygroundMatch) -> bool:
    """Whether it has changed; or has bots to move or a clock to enforce, which only reading it sees to."""
    live, bots_move = match.live, match.in_play and not (match.chooser or match.awaited)
    changed = not LiveMatch.objects.filter(pk=live.pk, version=live.version).exists()
    return changed or bots_move or clock.overdue(live, clock.now())
