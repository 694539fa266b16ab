"""Which workers are alive, for the health route and the Admin's page."""

import threading
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from common.interrupts import parting_write
from common.jobs import worker_name
from common.models import Worker

SILENCE = timedelta(seconds=30)  # a worker that has not been seen for this long counts as gone
_SEEN_LATELY = Q(seen__gte=Now() - SILENCE, seen__lte=Now() + SILENCE)  # the clock may have been set back

_turn, _signed_off = threading.Lock(), threading.Event()  # another thread beats, and must not undo a sign-off


def beat() -> None:
    with _turn:
        if not _signed_off.is_set() and not Worker.objects.filter(name=worker_name()).update(seen=Now()):
            Worker.objects.exclude(_SEEN_LATELY).delete()
            Worker.objects.create(name=worker_name(), seen=Now())


def sign_off() -> None:
    _signed_off.set()
    with _turn:
        parting_write(Worker.objects.filter(name=worker_name()).delete)


def alive() -> QuerySet[Worker]:
    return Worker.objects.filter(_SEEN_LATELY).order_by("name")
