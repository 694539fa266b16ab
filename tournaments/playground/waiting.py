"""What a bot's request waits for until it has the move, so that it need not ask again and again."""

import uuid

from common.web.holding import Awaited
from tournaments.models import LiveMatch
from tournaments.playground import clock
from tournaments.playground.match import PlaygroundMatch
from tournaments.playground.visitors import Visitor

MOST_SECONDS = 20
Seen = tuple[uuid.UUID, int]  # a match and its version


def awaited_by(visitor: Visitor, match: PlaygroundMatch, seconds: float) -> Awaited | None:
    """None once they have the move, it is over, or the time is up.

    Only reading a match has its bots move and enforces its clock, so the wait ends when either is due.
    """
    live = match.live
    if seconds <= 0 or live.match_id or (match.chooser and visitor.holds(match.chooser)):
        return None
    if match.in_play and not (match.chooser or match.awaited):
        seconds = 0
    elif live.deadline:
        seconds = min(seconds, (live.deadline - clock.now()).total_seconds())
    return Awaited(_changed, (live.pk, live.version), seconds)


def _changed(seen: set[Seen]) -> set[Seen]:
    return seen - set(LiveMatch.objects.filter(pk__in={pk for pk, _ in seen}).values_list("pk", "version"))
