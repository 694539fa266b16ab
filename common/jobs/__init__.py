"""Background jobs: rows in the database that workers lease. The queue only wakes the workers.

A worker claims a job by a conditional update, and does one short slice of it. The slice's results are committed in
the same transaction that checks the lease, so a worker that lost its lease changes nothing.
"""

import functools
import os
import socket
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.apps import apps
from django.conf import settings
from django.db import transaction
from django.db.models import Case, F, Func, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Now
from django.dispatch import Signal
from django.utils import timezone
from django.utils.module_loading import import_string

from common.models import Job, Turn

LEASE = timedelta(seconds=settings.LEASE_SECONDS)
# By the database's clock, which all hosts share. A lease that ends too far ahead is from before the clock was set back.
LEASED = Q(leased_until__isnull=False, leased_until__gte=Now(), leased_until__lte=Now() + 2 * LEASE)
ASLEEP = Q(asleep_until__isnull=False, asleep_until__gt=Now())
URGENT, NORMAL, BACKGROUND, IDLE = range(-1, 3)  # an urgent job is one that a person sits waiting for
STAY = LEASE / 3  # how long a job that asks to stay with its worker waits for it

doorbell = Signal()  # sent once new work is committed; a process that wants workers to hear of it connects to this


class About(NamedTuple):
    """How to look up a job's subject: its model, and the lookups of a name and of an owner's id."""

    model: str
    name: str | Func = "name"
    owner: str = "owner"

    def values(self, subjects: Iterable[int], lookup: str | Func) -> dict[int, Any]:
        return dict(apps.get_model(self.model).objects.filter(pk__in=subjects).values_list("pk", lookup))


class Kind(NamedTuple):
    """A kind of job. Its functions are given as dotted paths, so that only a process that runs them imports them."""

    step: str  # takes a Lease and does one slice, which ends in `Lease.commit`
    failed: str = ""  # takes the subject and the cause, when the job is given up
    priority: int = NORMAL
    retried: str = ""  # takes the subject, when a failed job is tried again
    about: About | None = None
    part_of: str = ""  # the kind of job that shares these out, which is also the lookup of that job's subject


KINDS: dict[str, Kind] = {}
TIMERS: list[str] = []  # dotted paths of functions that request work whose time has come; workers call them often


class Work(NamedTuple):
    kind: str
    subject: int


class LeaseLost(Exception):
    """The job now belongs to another worker, or was cancelled."""


def request(work: Work, priority: int | None = None) -> None:
    """Queue a job to run at least once more, even if it is waiting, has failed or is about to finish."""
    with transaction.atomic():
        job = _ensure(work, KINDS[work.kind].priority if priority is None else priority)
        job.waits_for.clear()
        Job.objects.filter(pk=job.pk).update(requests=F("requests") + 1, asleep_until=None)


def wake(ids: Collection[int]) -> None:
    """End the sleep of these jobs. One that is in a slice does not go to sleep after it."""
    if Job.objects.filter(pk__in=ids).update(requests=F("requests") + 1, asleep_until=None):
        ring()


def cancel(kind: str, subjects: Sequence[int]) -> None:
    Job.objects.filter(kind=kind, subject__in=subjects).delete()
    ring()


def find(work: Work) -> Job | None:
    return Job.objects.filter(kind=work.kind, subject=work.subject).first()


def is_going(work: Work) -> bool:
    return bool((job := find(work)) and not job.failure)


def is_cancelled(work: Work) -> bool:
    return bool((job := find(work)) and job.cancelled)


def failure(work: Work) -> str:
    """Why it was given up; empty if it was not."""
    return job.failure if (job := find(work)) else ""


def failures(kind: str, subjects: Iterable[int]) -> dict[int, str]:
    """Why each of these jobs was given up, by subject. Those that were not are left out."""
    return dict(
        Job.objects.filter(kind=kind, subject__in=subjects).exclude(failure="").values_list("subject", "failure")
    )


def ring() -> None:
    transaction.on_commit(functools.partial(doorbell.send, sender=Job), robust=True)


def claimable() -> QuerySet[Job]:
    return Job.objects.filter(~LEASED | Q(lease=None, worker=worker_name()), ~ASLEEP, failure="", waits_for=None)


def request_due() -> None:
    for timer in TIMERS:
        import_string(timer)()


def forget_future_turns() -> None:
    """Reset turns that lie in the future, so that setting the clock back leaves nobody last in the queue."""
    now = timezone.now()
    Job.objects.filter(turn__gt=now + LEASE).update(turn=now)
    Turn.objects.filter(served__gt=now + LEASE).update(served=now)


def needed_for(job: Job) -> set[int]:
    """The ids of this job and of those that it waits for, however indirectly."""
    needed = newest = {job.pk}
    while newest := set(Job.objects.filter(awaited_by__in=newest).values_list("pk", flat=True)) - needed:
        needed = needed | newest
    return needed


def claim(among: QuerySet[Job]) -> "Lease | None":
    """Lease the most pressing of these claimable jobs. Owners take turns, however many jobs each has waiting."""
    last_served = Subquery(Turn.objects.filter(pk=OuterRef("owner")).values("served"))
    staying = Case(When(lease=None, leased_until__isnull=False, then=0), default=1)
    while job := among.order_by("priority", last_served.asc(nulls_first=True), staying, "turn", "pk").first():
        token = uuid.uuid4()
        job.attempts = job.attempts + 1
        unchanged = Job.objects.filter(pk=job.pk, lease=job.lease, turn=job.turn, requests=job.requests)
        if unchanged.update(lease=token, leased_until=Now() + LEASE, attempts=job.attempts, worker=worker_name()):
            Turn.objects.bulk_create(
                [Turn(job.owner)], update_conflicts=True, unique_fields=["owner"], update_fields=["served"]
            )
            return Lease(job, token)
    return None


def host_prefix() -> str:
    """How the names of this host's workers begin."""
    return f"{socket.gethostname()[:80]}:"


def worker_name() -> str:
    return f"{host_prefix()}{os.getpid()}"


def _owner(work: Work) -> int:
    about = KINDS[work.kind].about
    return (about.values([work.subject], about.owner).get(work.subject) if about else None) or 0


def _ensure(work: Work, priority: int, owner: int | None = None) -> Job:
    defaults = {"priority": priority, "owner": functools.partial(_owner, work) if owner is None else owner}
    job, _ = Job.objects.select_for_update().get_or_create(kind=work.kind, subject=work.subject, defaults=defaults)
    if priority < job.priority:
        Job.objects.filter(pk__in=needed_for(job), priority__gt=priority).update(priority=priority)
    if job.failure:
        job.waits_for.clear()  # its next slice says what it still needs
        _revive(job)
    ring()
    return job


def _revive(job: Job) -> None:
    """Let a failed job go on, and those that stopped with it, unless they wait for another failed job too."""
    Job.objects.filter(pk=job.pk).update(failure="", cancelled=False, attempts=0)
    for other in job.awaited_by.exclude(failure=""):
        if not other.waits_for.exclude(failure="").exists():
            tell_retried(other)
            _revive(other)


def tell_retried(job: Job) -> None:
    if retried := KINDS[job.kind].retried:
        import_string(retried)(job.subject)


@dataclass
class Next:
    """What follows a slice: another slice, unless it says otherwise."""

    done: bool = False
    after: list[Work] = field(default_factory=list)  # jobs that must finish first; they are started if need be
    stay: bool = False  # whether the next slice should be this worker's, which holds something that it needs
    parked: bool = False  # whether all that is left to do waits for players' answers
    sleep_until: datetime | None = None  # no slice follows before then, unless the job is woken


@dataclass(frozen=True)
class Lease:
    job: Job
    token: uuid.UUID
    # What else the transaction that ends the slice must write, by whoever asked for it. Each may change what follows.
    at_commit: dict[object, Callable[[Next], None]] = field(default_factory=dict, compare=False)

    @property
    def subject(self) -> int:
        return self.job.subject

    @property
    def held(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, lease=self.token)

    def renew(self) -> bool:
        return bool(self.held.update(leased_until=Now() + LEASE))

    def release(self, attempts: int = 0, stay: bool = False) -> None:
        self.held.update(
            lease=None, leased_until=Now() + STAY if stay else None, attempts=attempts, turn=timezone.now()
        )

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
            for write in self.at_commit.values():
                write(then)
            if then.sleep_until:
                self.held.filter(requests=self.job.requests).update(asleep_until=then.sleep_until)
            if (then.done or then.after) and self.held.filter(requests=self.job.requests).exists():
                if then.done:
                    self.held.delete()
                    ring()
                    return
                priority = self.held.get().priority  # what a job waits for is as pressing as the job itself
                self.job.waits_for.add(*(_ensure(work, priority, self.job.owner) for work in then.after))
            self.release(stay=then.stay)

    def finish(self) -> None:
        """End a job that has nothing to write."""
        with self.commit() as then:
            then.done = True


CURRENT_LEASE: ContextVar[Lease | None] = ContextVar("lease", default=None)  # of the slice that this thread is in
