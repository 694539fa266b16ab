"""Setting a player an exam from its Stats tab, and the page of its marks and mistakes."""

import time
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from common import jobs
from common.errors import Refusal
from common.intervals import wilson
from common.web import named_or_404, page_of, progress_response, telling, uploaded_text
from curriculum.evaluation import exams, marking
from curriculum.evaluation.exam_files import Question
from curriculum.models import EXAM, Exam
from games.interface import Game
from games.models import RuleSet
from players.accounts.access import check_manages, for_trainers, may_manage, may_see_seed
from players.models import Account, Player
from players.policies.interface import Policy, Viewpoint
from players.policies.reasons import Certainties, Reasons

BOARDS_A_PAGE = 6
_RESULTS = {1: "a win", 0: "a draw", -1: "a loss"}


@require_POST
@for_trainers
def begin(request: HttpRequest, account: Account, name: str) -> HttpResponse:
    player = named_or_404(Player, name)
    with telling(request):
        if "game" in request.POST:
            return redirect(exams.request_solved(player, RuleSet.named(request.POST["game"]), account))
        if not (file := request.FILES.get("file")):
            raise Refusal("Choose a file of positions first.")
        first, *others = exams.request(player, file.name or "", exams.read(uploaded_text(file)), owner=account)
        if not others:
            return redirect(first)
        messages.success(request, f"The file has positions of {len(others) + 1} games, and each makes an exam.")
    return redirect("stats", player.name)


@require_safe
def page(request: HttpRequest, pk: int) -> HttpResponse:
    exam = get_object_or_404(Exam.objects.defer("questions").select_related("player", "game"), pk=pk)
    context: dict[str, Any] = {"exam": exam, "may_delete": may_manage(request, exam.owner_id)}
    context["sees_seed"] = may_see_seed(request, exam.owner_id, exam.finished)
    if exam.finished:
        marks = exams.marks_of(exam)
        shown = page_of(request, marks.mistakes, BOARDS_A_PAGE)
        kind = exam.player.kind
        policy = kind.current_policy(exam.game) if exam.player.is_ai and kind.is_ready(exam.game) else None
        context |= {
            "found": marks.described(),
            "remarks": exams.remarks(marks),
            "interval": wilson(exam.wrong, exam.asked),
            "groups": [(*row, row[2] / row[1]) for row in marks.groups],
            "page": shown,
            "mistakes": [_mistake(exam.game.engine, policy, Question(*question), *rest) for question, *rest in shown],
        }
    else:
        context |= {"step": exams.progress(pk), "failure": jobs.failures(EXAM, [pk]).get(pk)}
    return render(request, "curriculum/exam.html", context)


@require_safe
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    return progress_response(request, None if jobs.failures(EXAM, [pk]) else exams.progress(pk))


@require_POST
@for_trainers
def delete(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    exam = get_object_or_404(Exam.objects.defer("questions", "marks"), pk=pk)
    check_manages(request, exam.owner_id, "this exam")
    exams.delete([exam])
    return redirect("stats", exam.player.name)


def _mistake(
    game: Game, policy: Policy | None, question: Question, made: str | None, forfeit: str | None
) -> dict[str, Any]:
    position, values = marking.posed(game, question)
    best = max(values.values())
    better = next(move for move in position.legal.tolist() if values[move] == best)
    certainties = Certainties(position, {move: (1 + value) / 2 for move, value in values.items()})
    seen = policy and Viewpoint(position, policy, 0, int(time.time()))
    saw = Reasons(seen, []).of(position.read(made), better) if seen and made else []
    return {
        "question": question,
        "seat": game.seat_name(position.mover or 0),
        "made": made,
        "got": _in_words(values[position.read(made)]) if made else forfeit,
        "best": [game.move_text(move) for move in position.legal.tolist() if values[move] == best],
        "missed": _in_words(best),
        "faults": certainties.of(position.read(made)) if made else [],
        "merits": certainties.of(better),
        "saw": [each.words for each in saw if each.shift > 0],
        "board": game.board(position.state, None, values, made or ""),
        "template": game.board_template,
    }


def _in_words(value: Any) -> str:
    return _RESULTS.get(value) or f"worth {value:+.4f}".replace("-", "−")
