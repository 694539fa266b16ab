"""Running jobs: a slice at a time for workers, or one job to its end for commands."""

import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import DatabaseError, connection, transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils.module_loading import import_string

from common import interrupts, jobs
from common.errors import Refusal
from common.files import disk
from common.models import Job
from common.readiness import NotReady

MAX_ATTEMPTS = 4
MAX_SLICE_SECONDS = 600  # a slice that takes longer is stuck, and its lease is left to run out
POLL_SECONDS = 0.05

log = logging.getLogger(__name__)
job_refused = Signal()  # a slice has stopped its job with a `refusal`


def run_slice(among: QuerySet[Job] | None = None) -> bool:
    """Claim a job and do one slice of it. False if there was none to claim.

    Trouble with the disk is no fault of the job, which stays as it was. The caller gets it as a refusal.
    """
    try:
        if lease := jobs.claim(jobs.claimable() if among is None else among):
            _run(lease)
    except Exception as error:
        if cause := disk.trouble(error):
            raise Refusal(cause) from None
        raise
    return lease is not None


def _run(lease: jobs.Lease) -> None:
    try:
        if lease.job.attempts > MAX_ATTEMPTS:
            raise Refusal(f"Its worker died or stalled {MAX_ATTEMPTS} times in a row.")
        started = time.monotonic()
        with interrupts.unmasked(), _renewing(lease), _as_current(lease):
            import_string(jobs.KINDS[lease.job.kind].step)(lease)
        log.debug("A slice of %s %s took %.2f s", lease.job.kind, lease.subject, time.monotonic() - started)
    except jobs.LeaseLost:
        log.info("Lost the lease of %s %s; its slice is dropped", lease.job.kind, lease.subject)
    except NotReady:  # a request was doing the job, and leaves it to a worker or to its next try
        lease.release()
        raise
    except Refusal as refusal:
        _give_up(lease, str(refusal))
        job_refused.send(Job, refusal=refusal)
    except Exception as error:
        if disk.trouble(error) not in (None, disk.DAMAGED):  # damage does not pass, so it counts against the job
            interrupts.parting_write(lease.release)
            raise
        log.exception("A slice of %s %s failed", lease.job.kind, lease.subject)
        if not connection.in_atomic_block:
            connection.close_if_unusable_or_obsolete()
        if lease.job.attempts < MAX_ATTEMPTS:
            lease.release(lease.job.attempts)
        else:
            _give_up(lease, f"{type(error).__name__}: {error}")
    except BaseException:  # Ctrl-C: let the next worker go on at once
        interrupts.parting_write(lease.release)
        raise


def finish(work: jobs.Work, progress: Callable[[], None] = lambda: None, seconds: float = math.inf) -> None:
    """Run a job and all that it waits for, together with any workers. Other people's jobs are left alone."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and (job := jobs.find(work)):
        if job.failure:
            raise Refusal(job.failure)
        if not run_slice(jobs.claimable().filter(pk__in=jobs.needed_for(job))):
            time.sleep(POLL_SECONDS)
        progress()


@transaction.atomic
def stop(job_id: int, admin: str) -> None:
    """Cancel a job, which can be retried. A slice that is under way is refused when it comes to write."""
    if not (job := Job.objects.select_for_update().filter(pk=job_id, failure="").first()):
        raise Refusal("That job had already finished or stopped.")
    _fail(job, f"{admin} cancelled it.", cancelled=True)


@transaction.atomic
def retry(job_id: int) -> None:
    """Try a failed job again. Those that stopped because they waited for it go on too."""
    if not (job := Job.objects.select_for_update().filter(pk=job_id).exclude(failure="").first()):
        raise Refusal("That job is already going on, or has finished.")
    jobs.tell_retried(job)
    jobs.request(jobs.Work(job.kind, job.subject), job.priority)


def _give_up(lease: jobs.Lease, cause: str) -> None:
    with transaction.atomic():
        if lease.renew():
            _fail(lease.job, cause)


def _fail(job: Job, cause: str, cancelled: bool = False) -> None:
    job.waits_for.clear()
    _stop_with_those_waiting(job, cause, cancelled)


def _stop_with_those_waiting(job: Job, cause: str, cancelled: bool) -> None:
    """Fail a job and those that wait for it. They keep what they wait for, so that a retry can revive them."""
    log.info("Gave up %s %s: %s", job.kind, job.subject, cause)
    Job.objects.filter(pk=job.pk).update(failure=cause, cancelled=cancelled, lease=None, leased_until=None)
    for other in job.awaited_by.filter(failure=""):
        _stop_with_those_waiting(other, cause, cancelled)
    if failed := jobs.KINDS[job.kind].failed:
        import_string(failed)(job.subject, cause)


@contextmanager
def _as_current(lease: jobs.Lease) -> Iterator[None]:
    before = jobs.CURRENT_LEASE.set(lease)
    try:
        yield
    finally:
        jobs.CURRENT_LEASE.reset(before)


@contextmanager
def _renewing(lease: jobs.Lease) -> Iterator[None]:
    ended = threading.Event()
    deadline = time.monotonic() + MAX_SLICE_SECONDS

    def renew() -> None:
        while not ended.wait(jobs.LEASE.total_seconds() / 4) and time.monotonic() < deadline:
            try:
                lease.renew()
            except DatabaseError:
                log.warning("Could not renew the lease of %s %s", lease.job.kind, lease.subject)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
