"""Verifying a bot from its Stats tab, and the replay of a way to beat it."""

from collections.abc import Iterable

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from common import jobs
from common.progress import Step
from common.web import named_or_404, number_in, progress_response, telling
from curriculum import verdicts
from curriculum.models import Verdict
from games.models import RuleSet
from players import roster, weights
from players.access import for_trainers
from players.models import Account, Player, Weights


def why_outdated(verdict: Verdict, player: Player, studied: Iterable[Weights]) -> str:
    """Why a verdict does not speak of how the bot will next play; empty if it does."""
    if not verdicts.is_current(verdict, studied):
        return "It has learned more since."
    return "It has lessons pending, which may change how it plays." if player.pending else ""


@require_POST
@for_trainers
def verify(request: HttpRequest, account: Account, name: str) -> HttpResponse:
    player = named_or_404(Player, name)
    with telling(request):
        roster.check_ready(player)
        verdicts.request(player, RuleSet.named(request.POST.get("game", "")))
    return redirect("stats", player.name)


@require_safe
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    verdict = Verdict.objects.filter(pk=pk).first()
    job = jobs.find(verdict.work) if verdict else None
    return progress_response(request, Step("Verifying") if job and not job.failure else None)


@require_safe
def losing_line(request: HttpRequest, name: str, game: str) -> HttpResponse:
    from games.position import Position  # loads the engine, which most pages do without

    verdict = get_object_or_404(Verdict, player=named_or_404(Player, name), game=named_or_404(RuleSet, game))
    if not (line := verdict.losing_line):
        raise Http404(f"No way to beat {verdict.player} at {verdict.game} is known.")
    engine, at = verdict.game.engine, min(number_in(request.GET.get("at", "")) or 0, len(line))
    context = {
        "verdict": verdict,
        "circumstances": verdicts.circumstances(verdict),
        "outdated": why_outdated(verdict, verdict.player, weights.studied(verdict.player_id)),
        "at": at,
        "texts": [engine.move_text(move) for move in line],
        "last": engine.move_text(line[at - 1]) if at else "",
        "board": engine.board(Position.start(engine).after(line[:at]).state, line[at - 1] if at else None, {}, ""),
        "board_template": engine.board_template,
    }
    return render(request, "curriculum/losing_line.html", context)
