"""The health route, and the Admin's page of jobs and workers."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Case, Exists, OuterRef, Value, When
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from common import heartbeats, jobs, runner
from common.models import Job
from common.web import PAGE_SIZE, number_in
from players.access import for_admins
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
        if job_id := number_in(request.POST.get("retry", "")):
            runner.retry(job_id)
        if job_id := number_in(request.POST.get("cancel", "")):
            runner.stop(job_id, f"{account.player}, an Admin, cancelled it.")
        return redirect(request.get_full_path())
    state = Case(
        When(failure__gt="", then=Value(0)),
        When(leased_until__gte=Now(), then=Value(1)),
        When(Exists(Job.waits_for.through.objects.filter(from_job=OuterRef("pk"))), then=Value(3)),
        default=Value(2),
    )
    rows = Job.objects.annotate(state=state).order_by("state", "priority", "pk")
    page = Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
    busy = {job.worker: job for job in rows.filter(state=1)}
    _describe([*page, *busy.values()])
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
        job.words, job.owner_name = STATES[job.state], owners.get(job.owner)
        job.name = names.get(job.kind, {}).get(job.subject, job.subject)
