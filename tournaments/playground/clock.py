"""The playground's clock. A deadline is stored, and is enforced by whichever request next reads its match."""

from datetime import datetime, timedelta

from django.utils import timezone

from tournaments.models import LiveMatch

RUNNING_SINCE = timezone.now()


def now() -> datetime:
    return timezone.now()


def time_limit(live: LiveMatch) -> timedelta:
    return timedelta(seconds=live.game.rules.clock)


def interrupted(live: LiveMatch) -> bool:
    """Whether the turn began before this server started, so that the mover may have had no way to move."""
    return live.deadline is not None and live.deadline - time_limit(live) < RUNNING_SINCE


def overdue(live: LiveMatch, moment: datetime) -> bool:
    return live.deadline is not None and moment > live.deadline and not interrupted(live)
