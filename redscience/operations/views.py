"""The health route, and the Admin's page of jobs and workers."""

from django.contrib import messages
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
from redscience.operations import health, job_rows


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
                runner.stop(job_id, account.player.name)
                messages.success(request, "The job is cancelled. What it had done is kept.")
        return redirect(request.get_full_path())
    page = page_of(request, job_rows.listed())
    in_hand = {job.worker: job for job in Job.objects.filter(jobs.LEASED)}
    job_rows.describe([*page, *in_hand.values()])
    workers = [
        {"started": worker.started, "computer": worker.name.rpartition(":")[0], "job": in_hand.get(worker.name)}
        for worker in heartbeats.alive()
    ]
    return render(request, "operations/jobs.html", {"page": page, "workers": workers, "health": health.report()})
