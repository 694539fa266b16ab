"""An AI's Curriculum tab. It is one form, and every button saves it before doing its own work."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from common import jobs
from common.names import MAX_NAME
from common.web import charts, number_in, progress_response, telling
from curriculum.study import coaching, lessons, tuning
from curriculum.study.overview import Overview
from curriculum.study.progress import study_step
from curriculum.tuning.report import report, why_waiting
from curriculum.views.forms import CurriculumForm, item_forms
from games.models import RuleSet
from players import directory
from players.accounts.access import ai_or_404, check_manages, for_trainers, may_manage, own_ai
from players.models import LEARN_FROM_PLAY, Account, Player
from tournaments.models import Tournament
from tournaments.record import standings
from tournaments.running import planning, round_robins

SUGGESTED_GAME = "3on5sq"
OPEN_TO_TRAINERS = ("fork", "benchmark", "show", "profile")  # the other buttons are the owner's
EXPORTING = "exporting"  # in the session: the AI to download once its saved page is back


@require_safe
def curriculum(request: HttpRequest, name: str) -> HttpResponse:
    ai = ai_or_404(name)
    response = _page(request, CurriculumForm(None, ai, may_manage(request, ai.owner_id)))
    if request.session.pop(EXPORTING, None) == ai.pk:
        response["Refresh"] = f"0; url={reverse('export', args=[ai.name])}"
    return response


@require_safe
@for_trainers
def counts(request: HttpRequest, account: Account, name: str, pk: int) -> HttpResponse:
    """A pending item's counts, under filters that have not been saved yet."""
    ai = own_ai(request, name)
    items = item_forms(request.GET.copy(), list(ai.lessons.filter(pk=pk, selected=False)))
    return render(request, "curriculum/counts.html", {"choices": items.get(pk)})


@require_safe
def progress(request: HttpRequest, name: str) -> HttpResponse:
    ai = ai_or_404(name)
    return progress_response(request, study_step(ai) if jobs.is_going(directory.study_work(ai)) else None)


@require_POST
@for_trainers
def act(request: HttpRequest, account: Account, name: str) -> HttpResponse:
    by_id = Player.objects.filter(pk=number_in(request.POST.get("ai", "")) or 0, type=Player.Type.AI)
    # Another tab may have renamed it.
    ai = by_id.first() or ai_or_404(name)
    button = request.POST.get("do", "save")
    action, _, argument = button.partition(":")
    if action not in OPEN_TO_TRAINERS:
        check_manages(request, ai.owner_id, ai)
    if may_manage(request, ai.owner_id) and "name" in request.POST:
        form = CurriculumForm(request.POST, ai, editable=True)
        if not form.save(button, account):
            return _page(request, form)
        ai.refresh_from_db()
    with telling(request):
        if address := _leave(request, account, ai, action, number_in(argument)):
            return redirect(address)
        _change(request, account, ai, action, number_in(argument))
    return redirect("curriculum", ai.name)


def _leave(request: HttpRequest, account: Account, ai: Player, action: str, number: int | None) -> str | None:
    """Handle a button that leads to another page, and return that page's address."""
    match action:
        case "fork":
            point = number_in(request.POST.get("at", ""))
            child = lessons.fork(ai, Player.free_name(ai.name, "-", MAX_NAME), point, account)
            messages.success(request, f"Forked {ai}. You can change this fork's name and settings before it studies.")
            return reverse("curriculum", args=[child.name])
        case "benchmark":
            return _benchmark_address(ai)
        case "show":
            return get_object_or_404(Tournament, pk=number).get_absolute_url()
        case "avatar":
            return reverse("avatars", args=[ai.name])
        case "profile":
            return reverse("profile-tab", args=[ai.name])
        case "delete":
            return reverse("ai-delete", args=[ai.name])
    return None


def _change(request: HttpRequest, account: Account, ai: Player, action: str, number: int | None) -> None:
    match action:
        case "study":
            lessons.study(ai)
        case "stop":
            coaching.stop(ai)
        case "stop-tuning":
            lessons.stop_tuning(ai)
        case "suggested":
            lessons.add(ai, [Tournament.named(planning.stock_name(SUGGESTED_GAME))], by=account)
        case "remove":
            for lesson in ai.lessons.filter(pk=number or 0):
                lessons.remove(lesson)
        case "archive" | "restore":
            Player.objects.filter(pk=ai.pk).update(archived=action == "archive")
        case "export":
            request.session[EXPORTING] = ai.pk
            messages.success(request, "Saved your changes, and exported them too.")
        case "save":
            messages.success(request, "Saved.")


def _first_game() -> RuleSet:
    """The game for an AI that has none yet. An Admin may have renamed the suggested one."""
    return RuleSet.find(SUGGESTED_GAME) or RuleSet.objects.earliest("pk")


def _benchmark_address(ai: Player) -> str:
    game = Overview(ai).main_game() or _first_game()
    checked = {ai, standings.most_favored_by(ai, game), *round_robins.benchmark_core(game), directory.standard(game)}
    return f"{game.get_absolute_url()}?{urlencode(sorted(('check', each.name) for each in checked if each))}"


def _page(request: HttpRequest, form: CurriculumForm) -> HttpResponse:
    ai = form.ai
    overview = Overview(ai)
    job = jobs.find(directory.study_work(ai))
    items: list[Any] = list(ai.lessons.select_related("tournament"))
    for lesson in items:
        lesson.form = form.items.get(lesson.pk)
    learned = [each for each in items if not each.pending]
    pending = [each for each in items if each.pending]
    at = number_in(request.POST.get("at", request.GET.get("at", "")))
    added = number_in(request.GET.get("added", ""))
    point = len(learned) if at is None else min(at, len(learned))
    pie_game = request.GET.get("game") if request.GET.get("game") in overview.moves else None
    by_game = request.GET.get("by") == "game"
    pie = overview.pie(pie_game, by_game)
    game = overview.main_game()
    form.initial["coach_game"] = game.name if game else "Connect4"
    context = {
        "player": ai,
        "form": form,
        "editable": may_manage(request, ai.owner_id),
        "learned": learned,
        "pending": pending,
        "added": next((lesson for lesson in pending if lesson.pk == added), None),
        "relearned": any(lesson.relearned for lesson in items),
        "tunings": [*map(report, ai.tunings.select_related("game"))],
        "tuning_ahead": tuning.is_ahead(ai),
        "tuning_waits": why_waiting(ai),
        "coaching_first": ai.kind.is_slow and not (overview.moves or ai.pending),
        "teaching": jobs.find(jobs.Work(LEARN_FROM_PLAY, ai.pk)),
        "point": point,
        "lesson": learned[point - 1] if point else None,
        "contents": overview.contents(learned[point - 1]) if point else [],
        "studied_games": sorted(overview.moves),
        "pie_game": pie_game,
        "by_game": by_game,
        "pie": charts.pie(pie),
        "pie_total": sum(moves for _, moves in pie),
        "step": study_step(ai) if job and not job.failure else None,
        "failure": job.failure if job else "",
        "game": game or _first_game(),
        "ended": overview.coaching_end(learned[-1] if learned else None),
        "coached": coaching.under_way(ai),
        "games": RuleSet.names(),
        "suggested": planning.stock_name(SUGGESTED_GAME),
        "tournaments": Tournament.objects.filter(archived=False).order_by("-pk").values_list("name", flat=True),
        "players": Player.shown().filter(archived=False).order_by("key").values_list("name", flat=True),
    }
    return render(request, "curriculum/curriculum.html", context)
