"""A contest's pages."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from common.web import arrivals, csv_download, download, number_in, progress_response, searched_page, telling
from common.web.links import link_to_share
from games.models import RuleSet
from games.outcomes import OUTCOME_NAMES
from players.accounts.access import account_of, for_trainers, signed_in
from players.agents import versions
from players.models import Account
from players.remote.views import command_for
from tournaments.contests import access, entries, lifecycle, showing, students
from tournaments.contests.forms import ContestForm, ExtensionForm, HandInForm
from tournaments.contests.gradebook import LAYOUTS, gradebook
from tournaments.models import Contest, ContestMatch, Entry, Final

WARNINGS_SHOWN = 10


@require_safe
def contests(request: HttpRequest) -> HttpResponse:
    rows = access.visible_to(account_of(request)).annotate(size=Count("students")).order_by("-pk")
    return render(request, "contests/list.html", {"page": searched_page(request, rows)})


@for_trainers
def edit(request: HttpRequest, account: Account, pk: int | None = None) -> HttpResponse:
    sent = (request.POST, request.FILES) if request.method == "POST" else (None, None)
    form = ContestForm(access.managed_contest(account, pk) if pk else Contest(owner=account), *sent)
    if form.is_valid():
        with form.blaming(None):
            form.save()
            for warning in form.class_list.warnings[:WARNINGS_SHOWN]:
                messages.warning(request, warning)
            return redirect(form.contest)
    context = {"form": form, "editing": pk, "games": RuleSet.names(), "uploads": versions.uploads_are_on()}
    return render(request, "contests/edit.html", context)


@signed_in
def join(request: HttpRequest, account: Account, invitation: str) -> HttpResponse:
    found = access.invited_by(invitation)
    if found is None:
        raise Http404("That link joins no contest. It may have been stopped: ask the contest's owner for a new one.")
    if students.find(found, account):
        return redirect(found)
    if request.method == "POST":
        with telling(request):
            students.join(found, account, arrivals.arrival_of(request))
            return redirect(found)
        return redirect(request.path)
    closed = students.why_closed(found, None, arrivals.arrival_of(request))
    return render(request, "contests/join.html", {"contest": found, "closed": closed})


@signed_in
def contest(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    """Its forms are sent here too, so that a refused one is shown at an address that has a page."""
    if request.method != "POST":
        return _page(request, account, access.contest_for(account, pk))
    if request.POST.get("do") == "hand-in":
        return _hand_in(request, account, access.contest_for(account, pk))
    return _manage(request, account, access.managed_contest(account, pk))


def _hand_in(request: HttpRequest, account: Account, found: Contest) -> HttpResponse:
    arrived = arrivals.arrival_of(request)
    if reason := students.why_closed(found, students.find(found, account), arrived):
        messages.error(request, reason)
        return redirect(found)
    form = HandInForm(found, account, request.POST, request.FILES)
    if form.is_valid():
        form.save(arrived)
    return _page(request, account, found, hand_in=form) if form.errors else redirect(found)


def _manage(request: HttpRequest, account: Account, found: Contest) -> HttpResponse:
    with telling(request):
        if student := number_in(request.POST.get("remove", "")):
            lifecycle.remove_student(found, student)
            again = " Their matches count in the others' scores until you run the final again."
            messages.success(request, f"The student is removed.{again if found.finals.exists() else ''}")
        match request.POST.get("do"):
            case "run":
                lifecycle.start_final(found)
            case "more":
                lifecycle.play_more(found)
            case "make-link":
                lifecycle.set_link(found, working=True)
            case "stop-link":
                lifecycle.set_link(found, working=False)
            case "extend":
                form = ExtensionForm(found, request.POST)
                if form.is_valid():
                    form.save()
                if form.errors:
                    return _page(request, account, found, extension=form)
                messages.success(request, "The deadline is extended. Once they have handed in, run the final again.")
            case "delete":
                lifecycle.delete(found)
                messages.success(request, f"Deleted {found}.")
                return redirect("contests")
    return redirect(found)


@require_safe
@signed_in
def progress(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    return progress_response(request, showing.final_step(account, access.contest_for(account, pk)))


@require_safe
@for_trainers
def grades(request: HttpRequest, account: Account, pk: int) -> HttpResponseBase:
    found = access.managed_contest(account, pk)
    layout = request.GET.get("for")
    if layout not in (None, *LAYOUTS):
        raise Http404(f"A gradebook is for one of these: {', '.join(LAYOUTS)}.")
    return csv_download(f"{found} grades.csv", gradebook(found, _chosen_final(request, found), layout))


@require_safe
@signed_in
def entry(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    found = access.entry_for(account, pk)
    assert found.student is not None
    context = {"contest": found.contest} | showing.hand_in_context(account, found.contest, found.student, found.number)
    return render(request, "contests/entry_page.html", context)


@require_safe
@signed_in
def entry_progress(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    return progress_response(request, showing.practice_step(access.entry_for(account, pk)))


@require_safe
@signed_in
def code(request: HttpRequest, account: Account, pk: int) -> HttpResponseBase:
    found = access.entry_for(account, pk, Entry.objects.exclude(agent_version=None))
    assert found.agent_version is not None
    name = access.shown_name(account, found.contest, found, students.names(found.contest))
    return download(f"{name}-{found.number}.zip", "application/zip", [versions.files_of(found.agent_version)])


@require_safe
@signed_in
def match(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    from games.position import Position  # these load the engine, which the other pages do without
    from players.policies.moves import unpack
    from tournaments.record import story

    found = get_object_or_404(ContestMatch.objects.select_related("entry__contest__game", "opponent"), pk=pk)
    contest = found.entry.contest
    if not any(access.may_open(account, contest, each) for each in (found.entry, found.opponent)):
        raise PermissionDenied("Only its students, the contest's owner and Admins can see a contest's match.")
    engine = contest.game.engine
    made = unpack(found.moves)
    moves = made["move"].tolist()
    at = number_in(request.GET.get("at", ""))
    place = story.Bookmark.near(story.episodes(engine, moves, made["seat"].tolist()), len(moves) if at is None else at)
    state = Position.start(engine).after(moves[: place.at]).state
    names = students.names(contest)
    sides = (found.seat, found.entry, found.outcome), (found.opponent_seat, found.opponent, found.opponent_outcome)
    context = {
        "contest": contest,
        "match": found,
        "place": place,
        "board": engine.board(state, moves[place.at - 1] if place.at else None, {}, ""),
        "board_template": engine.board_template,
        "replay": showing.replay_command(contest, Position.start(engine).texts(moves)),
        "recent": moves[place.back : place.at],
        "chairs": [
            {
                "seat": engine.seat_name(seat),
                "name": access.shown_name(account, contest, each, names),
                "outcome": OUTCOME_NAMES[outcome],
                "forfeited": seat == found.forfeit_seat,
            }
            for seat, each, outcome in sorted(sides)
        ],
    }
    return render(request, "contests/match.html", context)


def _chosen_final(request: HttpRequest, contest: Contest) -> Final | None:
    """The one that the address names, or else the last to finish."""
    pk = number_in(request.GET.get("final", ""))
    return get_object_or_404(contest.finals, pk=pk) if pk else contest.finals.last()


def _page(request: HttpRequest, account: Account, contest: Contest, **refused: Any) -> HttpResponse:
    """`refused` holds a form that was sent and refused, to be shown in place of a blank one."""
    manages = access.manages(account, contest)
    student = students.find(contest, account)
    final = _chosen_final(request, contest)
    finals = list(contest.finals.defer("rows"))
    is_latest = not finals or final == finals[-1]
    context = {
        "contest": contest,
        "references": contest.references(),
        "student": student,
        "closed": students.why_closed(contest, student, arrivals.arrival_of(request)),
        "hand_in": HandInForm(contest, account),
        "uploads_off": contest.takes != Contest.Takes.AIS and not versions.uploads_are_on(),
        "step": showing.final_step(account, contest),
        "manages": manages,
        "finals": finals,
        "is_latest": is_latest,
        "may_play_more": manages and is_latest and lifecycle.can_play_more(contest),
    }
    if final:
        context |= showing.final_context(account, final, student)
    if student and (last := entries.of_team(student).last()):
        context |= showing.hand_in_context(account, contest, student, last.number)
    if student and student.team:
        context["teammates"] = students.described(students.teammates(student).exclude(pk=student.pk))
    if contest.takes != Contest.Takes.AIS:
        context |= showing.starter_context(contest)
    if contest.remote_move_time:
        context["connect_command"] = command_for(request, showing.remote_name(contest, account), contest.name)
    if manages:
        context |= showing.class_context(contest, final if is_latest else contest.finals.last())
        context["extension"] = ExtensionForm(contest)
    if manages and contest.invitation:
        context["link"] = link_to_share(request, reverse("contest-join", args=[contest.invitation]))
    return render(request, "contests/contest.html", context | refused)
