"""The page of a review, for a recorded match and for a contest's."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from common import jobs
from common.web import number_in, progress_response, telling
from players.accounts.access import account_of, signed_in
from players.models import Account
from tournaments.playground import quota
from tournaments.playground.views.new_match import guest_secret, visitor_of
from tournaments.review import playing_on, reviewing
from tournaments.review.views import page, subjects
from tournaments.review.views.subjects import Subject


def of_match(request: HttpRequest, pk: int) -> HttpResponse:
    return _review(request, subjects.of_match(request, pk))


@require_safe
def match_progress(request: HttpRequest, pk: int) -> HttpResponse:
    return _progress(request, subjects.of_match(request, pk))


@signed_in
def of_contest_match(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    return _review(request, subjects.of_contest_match(account, pk))


@require_safe
@signed_in
def contest_progress(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    return _progress(request, subjects.of_contest_match(account, pk))


def _review(request: HttpRequest, subject: Subject) -> HttpResponse:
    if request.method == "POST":
        with telling(request):
            if "move" in request.POST:
                return _play_on(request, subject)
            reviewing.request(subject.played, account_of(request))
        return redirect(subject.address)
    context = {"subject": subject, "game": subject.played.game, "names": [*map(_capitalised, subject.names)]}
    if (review := reviewing.find(subject.played)) and not review.findings:
        context |= {"step": reviewing.progress(review.pk), "failure": jobs.failure(review.work)}
        review.refresh_from_db()  # it may have been finished meanwhile
    if review and review.findings:
        context |= page.context(subject, review, request.GET.dict())
    return render(request, "review/review.html", context)


def _capitalised(name: str) -> str:
    return "You" if name == subjects.YOU else name


def _progress(request: HttpRequest, subject: Subject) -> HttpResponse:
    review = reviewing.find(subject.played)
    return progress_response(request, reviewing.progress(review.pk) if review else None)


def _play_on(request: HttpRequest, subject: Subject) -> HttpResponse:
    visitor = visitor_of(request)
    at = number_in(request.POST.get("at", ""))
    quota.spend(visitor, request.META["REMOTE_ADDR"])
    person = visitor.account.player if visitor.account else guest_secret(request)
    return redirect(playing_on.begin(subject.played, at, request.POST["move"], person, subject.players))
