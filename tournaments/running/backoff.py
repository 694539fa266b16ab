"""Slow a tournament's writes while people are playing.

Recording a wave holds what their moves must write to: all of SQLite, or the standings of the AIs that they play.
"""

from datetime import timedelta

from django.utils import timezone

from tournaments.models import LiveMatch

LATELY = timedelta(seconds=2)
MATCHES_A_REST, MOST_RESTS = 8, 10


def rests() -> float:
    """How many times as long as a wave took to record the tournament should then rest. One match hardly slows it."""
    now = timezone.now()
    lively = LiveMatch.objects.filter(match=None, last_moved__range=(now - LATELY, now + LATELY)).count()
    return min(lively / MATCHES_A_REST, MOST_RESTS)
