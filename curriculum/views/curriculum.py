"""An AI's Curriculum tab. It is one form, and every button saves it before doing its own work."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from common import charts, jobs
from common.errors import Refusal
from common.names import MAX_NAME, checked_name
from common.web import named_or_404, number_in, progress_response, telling
from curriculum import lessons
from curriculum.overview import Overview
from curriculum.progress import study_step
from players import roster
from players.access import check_manages, for_trainers, may_manage
from players.forms import AiForm
from players.models import Account, Player
from tournaments import planning, standings
from tournaments.models import Tournament

SUGGESTED_GAME = "3on5sq"


class CurriculumForm(AiForm):
    tournament = forms.CharField(
        label="Add a tournament to study",
        required=False,
        widget=forms.TextInput({"list": "tournaments", "autocomplete": "off"}),
    )


@require_safe
def curriculum(request: HttpRequest, name: str) -> HttpResponse:
    ai = _ai(name)
    return _page(
        request, ai, CurriculumForm(ai=ai, fixed=lessons.has_begun(ai) or not may_manage(request, ai.owner_id))
    )


@require_safe
def progress(request: HttpRequest, name: str) -> HttpResponse:
    ai = _ai(name)
    job = jobs.find(roster.study_work(ai))
    return progress_response(request, study_step(ai) if job and not job.failure else None)


@require_POST
@for_trainers
def act(request: HttpRequest, account: Account, name: str) -> HttpResponse:
    ai = _ai(name)
    action, _, argument = request.POST.get("do", "save").partition(":")
    if action not in ("fork", "benchmark"):  # any Trainer may do those two
        check_manages(request, ai.owner_id, ai)
    if may_manage(request, ai.owner_id):
        form = CurriculumForm(request.POST, ai, fixed=lessons.has_begun(ai))
        if not _save(request, form, ai):
            return _page(request, Player.objects.get(pk=ai.pk), form)
    with telling(request):
        if action == "fork":
            name = Player.free_name(ai.name, "-", MAX_NAME)
            child = lessons.fork(ai, name, number_in(argument), account)
            messages.success(request, f"Forked {ai}. You can change this fork's name and settings before it studies.")
            return redirect("curriculum", child.name)
        if action == "benchmark":
            return redirect(_benchmark_address(ai))
        if action == "study":
            lessons.study(ai)
        elif action == "suggested":
            lessons.add(ai, [Tournament.named(planning.stock_name(SUGGESTED_GAME))])
        elif action == "remove":
            for lesson in ai.lessons.filter(pk=number_in(argument) or 0):
                lessons.remove(lesson)
        elif action == "save":
            messages.success(request, "Saved.")
    return redirect("curriculum", ai.name)


def _ai(name: str) -> Player:
    player = named_or_404(Player, name)
    if not player.is_ai:
        raise Http404(f"{player} is not an AI, and has no curriculum.")
    return player


@transaction.atomic
def _save(request: HttpRequest, form: CurriculumForm, ai: Player) -> bool:
    if not form.is_valid():
        return False
    typed = form.cleaned_data["tournament"]
    with form.blaming("name"):
        ai.name = checked_name(form.cleaned_data["name"])
        ai.save(update_fields=["name", "key"])
    with form.blaming("algorithm"):
        if form.settings != ai.settings:
            lessons.change_settings(ai, form.settings)
    with form.blaming("tournament"):
        if typed and not lessons.add(ai, [Tournament.named(typed)]):
            messages.info(request, "That tournament is pending already.")
        if not typed and request.POST.get("do") == "add":
            raise Refusal("Choose a tournament to add.")
    transaction.set_rollback(bool(form.errors))
    return not form.errors


def _benchmark_address(ai: Player) -> str:
    game = Overview(ai).main_game()
    if game is None:
        raise Refusal(f"Give {ai} something to study first; its curriculum decides the game to benchmark it at.")
    checked = {ai, standings.most_favored_by(ai, game), *planning.benchmark_core(game)}
    return f"{game.get_absolute_url()}?{urlencode(sorted(('check', each.name) for each in checked if each))}"


def _page(request: HttpRequest, ai: Player, form: CurriculumForm) -> HttpResponse:
    overview, job = Overview(ai), jobs.find(roster.study_work(ai))
    items: list[Any] = list(ai.lessons.select_related("tournament"))
    for lesson in items:
        lesson.matches = overview.matches[lesson.pk].most_common()
    learned = [lesson for lesson in items if not lesson.pending]
    at = number_in(request.GET.get("at", ""))
    point = len(learned) if at is None else min(at, len(learned))
    pie_game = request.GET.get("game") if request.GET.get("game") in overview.moves else None
    by_game = request.GET.get("by") == "game"
    pie = overview.pie(pie_game, by_game)
    context = {
        "player": ai,
        "form": form,
        "editable": may_manage(request, ai.owner_id),
        "learned": learned,
        "pending": [lesson for lesson in items if lesson.pending],
        "relearned": any(lesson.relearned for lesson in items),
        "point": point,
        "lesson": learned[point - 1] if point else None,
        "studied_games": sorted(overview.moves),
        "pie_game": pie_game,
        "by_game": by_game,
        "pie": charts.pie(pie),
        "pie_total": sum(moves for _, moves in pie),
        "step": study_step(ai) if job and not job.failure else None,
        "failure": job.failure if job else "",
        "game": overview.main_game(),
        "suggested": planning.stock_name(SUGGESTED_GAME),
        "tournaments": Tournament.objects.order_by("-pk").values_list("name", flat=True)[:500],
    }
    return render(request, "curriculum/curriculum.html", context)
