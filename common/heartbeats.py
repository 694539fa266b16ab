"""Which workers are alive, for the health route and the Admin's page."""

from datetime import timedelta

from django.db.models import QuerySet
from django.db.models.functions import Now

from common.jobs import worker_name
from common.models import Worker

SILENCE = timedelta(seconds=30)  # a worker that has not been seen for this long counts as gone


def beat() -> None:
    if not Worker.objects.filter(name=worker_name()).update(seen=Now()):
        Worker.objects.filter(seen__lt=Now() - SILENCE).delete()
        Worker.objects.create(name=worker_name(), seen=Now())


def sign_off() -> None:
    Worker.objects.filter(name=worker_name()).delete()


def alive() -> QuerySet[Worker]:
    return Worker.objects.filter(seen__gte=Now() - SILENCE).order_by("name")
