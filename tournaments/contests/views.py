"""A contest's pages. Addresses, code, logs and matches are shown only to their student, the owner and Admins."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from common import jobs
from common.progress import Step
from common.web import csv_download, download, number_in, progress_response, searched_page, telling
from games.models import RuleSet
from games.outcomes import LOSE, OUTCOME_NAMES
from players.accounts.access import account_of, check_manages, for_trainers, may_manage, signed_in
from players.agents import versions
from players.models import Account
from tournaments.contests import entries, lifecycle, standings
from tournaments.contests.forms import ContestForm, ExtensionForm, HandInForm
from tournaments.models import Contest, ContestMatch, Entry
from tournaments.models.contests import PRACTICE

LOSSES_SHOWN = 8
Context = dict[str, Any]


def _visible(request: HttpRequest) -> QuerySet[Contest]:
    account, found = account_of(request), Contest.objects.select_related("game", "owner__player")
    return found if account and account.is_admin else found.exclude(owner=None)


def _managed(request: HttpRequest, pk: int) -> Contest:
    contest = get_object_or_404(_visible(request), pk=pk)
    check_manages(request, contest.owner_id, contest)
    return contest


@require_safe
def contests(request: HttpRequest) -> HttpResponse:
    rows = _visible(request).defer("standings").annotate(size=Count("students")).order_by("-pk")
    return render(request, "contests/list.html", {"page": searched_page(request, rows)})


@for_trainers
def edit(request: HttpRequest, account: Account, pk: int | None = None) -> HttpResponse:
    sent = (request.POST, request.FILES) if request.method == "POST" else (None, None)
    form = ContestForm(_managed(request, pk) if pk else Contest(owner=account), *sent)
    if form.is_valid():
        with form.blaming(None):
            form.save()
            passed_over = [f"Row {row} of the class list is left out. {why}" for row, why in form.people.passed_over]
            for warning in [*form.people.warnings, *passed_over][:10]:
                messages.warning(request, warning)
            return redirect(form.contest)
    context = {"form": form, "editing": pk, "games": RuleSet.names(), "uploads": versions.uploads_are_on()}
    return render(request, "contests/edit.html", context)


def contest(request: HttpRequest, pk: int) -> HttpResponseBase:
    """Its forms are sent here too, so that a refused one is shown at an address that has a page."""
    if request.method == "POST":
        return (_hand_in if request.POST.get("do") in ("hand-in", "join") else _manage)(request, pk)
    return _page(request, get_object_or_404(_visible(request), pk=pk))


@signed_in
def _hand_in(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    found = get_object_or_404(_visible(request), pk=pk)
    if request.POST.get("do") == "join" or entries.why_closed(found, entries.student_of(found, account)):
        with telling(request):
            entries.join(found, account)
        return redirect(found)
    if (form := HandInForm(found, account, request.POST, request.FILES)).is_valid():
        form.save()
    return _page(request, found, hand_in=form) if form.errors else redirect(found)


@for_trainers
def _manage(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    found = _managed(request, pk)
    with telling(request):
        match request.POST.get("do"):
            case "run":
                lifecycle.start_final(found)
            case "extend":
                if (form := ExtensionForm(found, list(found.students.all()), request.POST)).is_valid():
                    form.save()
                if form.errors:
                    return _page(request, found, extension=form)
                messages.success(request, "The deadline is extended. Once they have handed in, run the final again.")
            case "delete":
                lifecycle.delete(found)
                messages.success(request, f"Deleted {found}.")
                return redirect("contests")
    return redirect(found)


@require_safe
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    return progress_response(request, _final_step(get_object_or_404(_visible(request), pk=pk)))


@require_safe
@for_trainers
def grades(request: HttpRequest, account: Account, pk: int) -> HttpResponseBase:
    found = _managed(request, pk)
    return csv_download(f"{found} grades.csv", standings.gradebook(found))


@require_safe
@signed_in
def entry(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    found = _own_entry(request, account, pk)
    return render(request, "contests/entry_page.html", {"contest": found.contest} | _entry_context(request, found))


@require_safe
@signed_in
def entry_progress(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    return progress_response(request, _practice_step(_own_entry(request, account, pk)))


@require_safe
@signed_in
def code(request: HttpRequest, account: Account, pk: int) -> HttpResponseBase:
    found = _own_entry(request, account, pk, Entry.objects.exclude(agent_version=None))
    assert found.agent_version is not None
    return download(f"{found.name}-{found.number}.zip", "application/zip", [versions.files_of(found.agent_version)])


@require_safe
@signed_in
def match(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    from games.position import Position  # these load the engine, which the other pages do without
    from players.policies.moves import unpack
    from tournaments.record import story

    found = get_object_or_404(ContestMatch.objects.select_related("entry__contest__game", "opponent"), pk=pk)
    contest = found.entry.contest
    if not (_is_theirs(request, account, found.entry) or _is_theirs(request, account, found.opponent)):
        raise PermissionDenied("Only its students, the contest's owner and Admins can see a contest's match.")
    engine, made = contest.game.engine, unpack(found.moves)
    moves = made["move"].tolist()
    at = number_in(request.GET.get("at", ""))
    place = story.Bookmark.near(story.episodes(engine, moves, made["seat"].tolist()), len(moves) if at is None else at)
    state = Position.start(engine).after(moves[: place.at]).state
    sides = (found.seat, found.entry, found.outcome), (found.opponent_seat, found.opponent, found.opponent_outcome)
    context = {
        "contest": contest,
        "match": found,
        "place": place,
        "board": engine.board(state, moves[place.at - 1] if place.at else None, {}, ""),
        "board_template": engine.board_template,
        "recent": moves[place.back : place.at],
        "chairs": [
            {
                "seat": engine.seat_name(seat),
                "name": _shown_name(request, contest, each),
                "outcome": OUTCOME_NAMES[outcome],
            }
            | {"forfeited": seat == found.forfeit_seat}
            for seat, each, outcome in sorted(sides)
        ],
    }
    return render(request, "contests/match.html", context)


def _is_theirs(request: HttpRequest, account: Account, entry: Entry) -> bool:
    return may_manage(request, entry.contest.owner_id) or bool(entry.student and entry.student.email == account.email)


def _own_entry(request: HttpRequest, account: Account, pk: int, among: QuerySet[Entry] | None = None) -> Entry:
    """A reference bot's entry is not shown: its code and log are its own owner's."""
    rows = (Entry.objects.all() if among is None else among).exclude(student=None)
    found = get_object_or_404(rows.select_related("contest__game", "student"), pk=pk)
    if not _is_theirs(request, account, found):
        raise PermissionDenied("Only its student, the contest's owner and Admins can see a hand-in.")
    return found


def _shown_name(request: HttpRequest, contest: Contest, entry: Entry) -> str:
    account = account_of(request)
    hidden = contest.hide_names and entry.student_id and not (account and _is_theirs(request, account, entry))
    return "Another student" if hidden else entry.name


def _final_step(contest: Contest) -> Step | None:
    if contest.state == Contest.State.OPEN and contest.deadline <= timezone.now():
        return Step("Waiting for a worker to start the final")
    return lifecycle.final_step(contest) if contest.state == Contest.State.RUNNING else None


def _practice_step(entry: Entry) -> Step | None:
    if entry.practice is None or _trouble(entry):
        return None
    if entry.loads is None:
        return Step("Waiting for a worker to load it")
    planned = standings.practice_matches(entry.contest) * len(entry.contest.references())
    return Step("It loads, and is practising", entry.matches.filter(final=False).count(), planned, "matches")


def _trouble(entry: Entry) -> str:
    return jobs.failure(jobs.Work(PRACTICE, entry.pk))


def _entry_context(request: HttpRequest, entry: Entry) -> Context:
    lost = ContestMatch.objects.filter(Q(entry=entry, outcome=LOSE) | Q(opponent=entry, opponent_outcome=LOSE))
    lost = lost.select_related("entry__student", "opponent__student").defer("moves").order_by("-final", "pk")
    losses = []
    for each in lost[:LOSSES_SHOWN]:
        other = each.opponent if each.entry == entry else each.entry
        other.contest = entry.contest
        losses.append((each, _shown_name(request, entry.contest, other)))
    return {
        "entry": entry,
        "entry_step": _practice_step(entry),
        "trouble": _trouble(entry),
        "practice": standings.practice_table(entry),
        "losses": losses,
        "more_losses": lost.count() - len(losses),
        "log": versions.log_of(entry.agent_version) if entry.agent_version else "",
        "earlier": Entry.objects.filter(student=entry.student_id).exclude(pk=entry.pk).order_by("-pk"),
    }


def _page(request: HttpRequest, contest: Contest, **refused: Any) -> HttpResponse:
    """`refused` holds a form that was sent and refused, to be shown in place of a blank one."""
    account, manages = account_of(request), may_manage(request, contest.owner_id)
    student = entries.student_of(contest, account)
    rows = [row | {"own": bool(student and row["student"] == student.pk)} for row in contest.standings]
    context = {
        "contest": contest,
        "references": contest.references(),
        "student": student,
        "closed": entries.why_closed(contest, student),
        "hand_in": account and HandInForm(contest, account),
        "uploads_off": contest.takes != Contest.Takes.AIS and not versions.uploads_are_on(),
        "step": _final_step(contest),
        "manages": manages,
        "standings": [row if manages or row["own"] else _as_others_see(contest, row) for row in rows],
        "exact_label": standings.exact_label(contest),
    }
    if student and (last := student.entries.last()):
        last.contest = contest
        context |= _entry_context(request, last)
    if manages:
        students, latest = list(contest.students.all()), {each.student_id: each for each in contest.entries.all()}
        context |= {
            "class": [(each, latest.get(each.pk)) for each in students],
            "extension": ExtensionForm(contest, students),
        }
    return render(request, "contests/contest.html", context | refused)


def _as_others_see(contest: Contest, row: Context) -> Context:
    """Why it did not load may quote its code."""
    return row | {"name": "" if contest.hide_names else row["name"], "problem": row["problem"] and "It did not load."}
