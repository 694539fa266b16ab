"""Leased jobs. The database is the truth, and the queue only a doorbell.

A worker claims a job by a conditional update, and does one short slice of it. The slice's results are committed in
the same transaction that checks the lease, so a worker that lost its lease changes nothing.
"""

import functools
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now
from django.dispatch import Signal
from django.utils import timezone

from common.models import Job

LEASE = timedelta(seconds=30)
NORMAL, BACKGROUND, IDLE = range(3)

doorbell = Signal()  # sent once new work is committed; a process that wants workers to hear of it connects to this


class Kind(NamedTuple):
    """A kind of job. Its functions are given as dotted paths, so that only a process that runs them imports them."""

    step: str  # takes a Lease and does one slice, which ends in `Lease.commit`
    failed: str = ""  # takes the subject and the cause, when the job is given up
    priority: int = NORMAL


KINDS: dict[str, Kind] = {}


class Work(NamedTuple):
    kind: str
    subject: int


class LeaseLost(Exception):
    """The job now belongs to another worker, or was cancelled."""


def request(work: Work, priority: int | None = None) -> None:
    """See that a job runs at least once more, even if it is waiting, has failed or is about to finish."""
    with transaction.atomic():
        job = _ensure(work, KINDS[work.kind].priority if priority is None else priority)
        job.waits_for.clear()
        Job.objects.filter(pk=job.pk).update(requests=F("requests") + 1)


def cancel(kind: str, subjects: Sequence[int]) -> None:
    Job.objects.filter(kind=kind, subject__in=subjects).delete()
    ring()


def find(work: Work) -> Job | None:
    return Job.objects.filter(kind=work.kind, subject=work.subject).first()


def ring() -> None:
    transaction.on_commit(functools.partial(doorbell.send, sender=Job), robust=True)


def claimable() -> QuerySet[Job]:
    # Leases are timed by the database's clock, which all hosts share.
    return Job.objects.filter(Q(leased_until=None) | Q(leased_until__lt=Now()), failure="", waits_for=None)


def needed_for(job: Job) -> set[int]:
    """The ids of this job and of those that it waits for, however indirectly."""
    needed = newest = {job.pk}
    while newest := set(Job.objects.filter(awaited_by__in=newest).values_list("pk", flat=True)) - needed:
        needed = needed | newest
    return needed


def claim(among: QuerySet[Job]) -> "Lease | None":
    """Lease the most pressing of these claimable jobs."""
    while job := among.order_by("priority", "turn", "pk").first():
        token, job.attempts = uuid.uuid4(), job.attempts + 1
        unchanged = Job.objects.filter(pk=job.pk, lease=job.lease, turn=job.turn, requests=job.requests)
        if unchanged.update(lease=token, leased_until=Now() + LEASE, attempts=job.attempts):
            return Lease(job, token)
    return None


def _ensure(work: Work, priority: int) -> Job:
    defaults = {"priority": priority}
    job, _ = Job.objects.select_for_update().get_or_create(kind=work.kind, subject=work.subject, defaults=defaults)
    if priority < job.priority:
        Job.objects.filter(pk__in=needed_for(job), priority__gt=priority).update(priority=priority)
    if job.failure:
        Job.objects.filter(pk=job.pk).update(failure="", attempts=0)
    ring()
    return job


@dataclass
class Next:
    """What follows a slice: another slice, unless it says otherwise."""

    done: bool = False
    after: list[Work] = field(default_factory=list)  # jobs that must finish first; they are started if need be


@dataclass(frozen=True)
class Lease:
    job: Job
    token: uuid.UUID

    @property
    def subject(self) -> int:
        return self.job.subject

    @property
    def held(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, lease=self.token)

    def renew(self) -> bool:
        return bool(self.held.update(leased_until=Now() + LEASE))

    def release(self, attempts: int = 0) -> None:
        self.held.update(lease=None, leased_until=None, attempts=attempts, turn=timezone.now())

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A transaction that happens only if the lease is still ours."""
        with transaction.atomic():
            if not self.renew():
                raise LeaseLost
            yield

    @contextmanager
    def commit(self) -> Iterator[Next]:
        """The transaction that ends a slice."""
        with self.writing():
            yield (then := Next())
            if (then.done or then.after) and self.held.filter(requests=self.job.requests).exists():
                if then.done:
                    self.held.delete()
                    ring()
                    return
                priority = self.held.get().priority  # what a job waits for is as pressing as the job itself
                self.job.waits_for.add(*(_ensure(work, priority) for work in then.after))
            self.release()
