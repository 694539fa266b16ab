"""The health route, and the Admin's page of jobs and workers."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.db.models import Case, Exists, OuterRef, Value, When
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from common import jobs
from common.jobs import heartbeats, runner
from common.models import Job
from common.web import number_in, page_of, telling
from players.accounts.access import for_admins
from players.models import Account
from redscience.operations import health

STATES = ("failed", "running", "queued", "waiting")


@require_safe
@never_cache
def health_check(request: HttpRequest) -> HttpResponse:
    found = health.report()
    return JsonResponse(found, status=200 if found["database"] else 503)


@for_admins
def job_list(request: HttpRequest, account: Account) -> HttpResponse:
    if request.method == "POST":
        with telling(request):
            if job_id := number_in(request.POST.get("retry", "")):
                runner.retry(job_id)
                messages.success(request, "The job goes on, and so do any that stopped with it.")
            if job_id := number_in(request.POST.get("cancel", "")):
                runner.stop(job_id, jobs.cancellation(account.player))
                messages.success(request, "The job is cancelled. What it had done is kept.")
        return redirect(request.get_full_path())
    state = Case(
        When(failure__gt="", then=Value(0)),
        When(jobs.LEASED, then=Value(1)),
        When(Exists(Job.waits_for.through.objects.filter(from_job=OuterRef("pk"))), then=Value(3)),
        default=Value(2),
    )
    rows = Job.objects.annotate(state=state).order_by("state", "priority", "pk")
    page = page_of(request, rows)
    busy = {job.worker: job for job in rows.filter(state=1)}
    _describe([*page, *busy.values()])
    _add_cancel_targets(page)
    workers = [{"worker": worker, "job": busy.get(worker.name)} for worker in heartbeats.alive()]
    return render(request, "operations/jobs.html", {"page": page, "workers": workers, "health": health.report()})


def _describe(rows: Sequence[Any]) -> None:
    """Give each job its state in words, its subject's name and its owner's."""
    by_kind = defaultdict(list)
    for job in rows:
        by_kind[job.kind].append(job.subject)
    names = {key: kind.about.values(by_kind[key], kind.about.name) for key, kind in jobs.KINDS.items() if kind.about}
    owners = dict(Account.objects.filter(pk__in=[job.owner for job in rows]).values_list("pk", "player__name"))
    for job in rows:
        job.words = "cancelled" if jobs.is_cancellation(job.failure) else STATES[job.state]
        job.owner_name = owners.get(job.owner)
        job.name = names.get(job.kind, {}).get(job.subject, job.subject)


def _add_cancel_targets(rows: Sequence[Any]) -> None:
    """Give each job the id that Cancel sends. A batch is gone by the time of the click, so it gets its parent's."""
    targets: dict[tuple[str, int], int] = {}
    for key, kind in jobs.KINDS.items():
        if kind.part_of and kind.about:
            wholes = kind.about.values([job.subject for job in rows if job.kind == key], kind.part_of)
            ids = dict(Job.objects.filter(kind=kind.part_of, subject__in=wholes.values()).values_list("subject", "pk"))
            targets |= {(key, part): ids[whole] for part, whole in wholes.items() if whole in ids}
    for job in rows:
        job.target = targets.get((job.kind, job.subject), job.pk)
