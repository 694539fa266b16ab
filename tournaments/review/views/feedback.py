"""The page of an entry's mistakes."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from common import jobs
from common.web import progress_response
from players.accounts.access import signed_in
from players.models import Account
from tournaments.contests import access
from tournaments.review.feedback import gathering, showing
from tournaments.review.models import Feedback


@signed_in
def page(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    entry = access.entry_for(account, pk)
    if request.method == "POST":
        gathering.request(entry)
        return redirect("entry-mistakes", pk)
    context: showing.Context = {"entry": entry, "contest": entry.contest, "step": gathering.progress(pk)}
    feedback = Feedback.objects.filter(entry=entry).first()
    if feedback and feedback.waiting:
        context["failure"] = jobs.failure(feedback.work)
    elif feedback:
        context |= showing.context(feedback) | {"finished": True, "current": gathering.is_current(feedback)}
    return render(request, "review/feedback_page.html", context)


@require_safe
@signed_in
def progress(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    return progress_response(request, gathering.progress(access.entry_for(account, pk).pk))
