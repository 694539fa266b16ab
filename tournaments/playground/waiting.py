"""Hold a bot's request until it has the move, so that it need not ask again and again."""

import threading
import time
import uuid

from tournaments.models import LiveMatch
from tournaments.playground import clock
from tournaments.playground.table import Table, table_or_404
from tournaments.playground.visitors import Visitor

MOST_SECONDS = 20
LOOK_SECONDS = 0.05
MOST_WAITING = 4  # in one web process: half of its threads, so that pages are still answered
_room = threading.BoundedSemaphore(MOST_WAITING)


def wait_for_turn(pk: uuid.UUID, visitor: Visitor, seconds: float) -> tuple[Table, bool]:
    """The match once the visitor has the move, it is over, or the time is up; and whether there was room to wait."""
    deadline, table = time.monotonic() + seconds, table_or_404(pk, viewer=visitor)
    table.seat_to_act(visitor)
    if _has_come(table, visitor):
        return table, True
    if not _room.acquire(blocking=False):
        return table, False
    try:
        while not _has_come(table, visitor) and time.monotonic() < deadline:
            time.sleep(LOOK_SECONDS)
            if _needs_reading(table):
                table = table_or_404(pk, viewer=visitor)
    finally:
        _room.release()
    return table, True


def _has_come(table: Table, visitor: Visitor) -> bool:
    return bool(table.live.match_id or (table.chooser and visitor.holds(table.chooser)))


def _needs_reading(table: Table) -> bool:
    """Whether it has changed; or has bots to move or a clock to enforce, which only reading it sees to."""
    live, bots_move = table.live, table.in_play and not (table.chooser or table.awaited)
    changed = not LiveMatch.objects.filter(pk=live.pk, version=live.version).exists()
    return changed or bots_move or clock.overdue(live, clock.now())
