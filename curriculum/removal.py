"""Deleting an AI that nothing depends on."""

from django.db import transaction
from django.db.models import ProtectedError

from common import jobs
from common.errors import Refusal
from curriculum import lessons
from curriculum.models import STRENGTH
from players import roster
from players.models import Player
from tournaments.models import Seat


def delete_ai(ai: Player) -> None:
    in_use = Refusal(f"{ai} has played or advised, or is in a tournament or another's curriculum. Archive it instead.")
    try:
        with transaction.atomic():
            jobs.cancel(roster.STUDY, [ai.pk])
            jobs.cancel(STRENGTH, list(ai.strengths.values_list("pk", flat=True)))
            lessons.lock(ai)
            if Seat.objects.filter(standing__player=ai).exists():  # found at once, where Django would fetch them all
                raise in_use
            for own in (ai.verdicts, ai.strengths, ai.lessons, ai.standings):
                own.all().delete()
            Player.objects.filter(pk=ai.pk).delete()
    except ProtectedError:
        raise in_use from None
