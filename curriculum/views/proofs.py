"""Verifying a bot from its Stats tab, and the replay of a way to beat it."""

from collections.abc import Iterable

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from common import jobs
from common.progress import Step
from common.web import named_or_404, number_in, progress_response, telling
from curriculum.evaluation import proofs
from curriculum.models import Proof
from games.models import RuleSet
from players import directory, weights
from players.accounts.access import for_trainers
from players.models import Account, Player, Weights


def why_outdated(proof: Proof, player: Player, studied: Iterable[Weights]) -> str:
    """Why a proof does not speak of how the bot will next play; empty if it does."""
    if not proofs.is_current(proof, studied):
        return "It has learned more since."
    return "It has lessons pending, which may change how it plays." if player.pending else ""


@require_POST
@for_trainers
def verify(request: HttpRequest, account: Account, name: str) -> HttpResponse:
    player = named_or_404(Player, name)
    with telling(request):
        directory.check_ready_for(player, game := RuleSet.named(request.POST.get("game", "")))
        proofs.request(player, game)
    return redirect("stats", player.name)


@require_safe
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    proof = Proof.objects.filter(pk=pk).first()
    return progress_response(request, Step("Verifying") if proof and jobs.is_going(proof.work) else None)


@require_safe
def losing_line(request: HttpRequest, name: str, game: str) -> HttpResponse:
    from games.position import Position  # loads the engine, which most pages do without

    proof = get_object_or_404(Proof, player=named_or_404(Player, name), game=named_or_404(RuleSet, game))
    if not (line := proof.losing_line):
        raise Http404(f"No way to beat {proof.player} at {proof.game} is known.")
    engine = proof.game.engine
    at = min(number_in(request.GET.get("at", "")) or 0, len(line))
    context = {
        "proof": proof,
        "circumstances": proofs.circumstances(proof),
        "seat": engine.seat_name(proof.seat),
        "outdated": why_outdated(proof, proof.player, weights.studied(proof.player_id)),
        "at": at,
        "texts": [engine.move_text(move) for move in line],
        "last": engine.move_text(line[at - 1]) if at else "",
        "board": engine.board(Position.start(engine).after(line[:at]).state, line[at - 1] if at else None, {}, ""),
        "board_template": engine.board_template,
    }
    return render(request, "curriculum/losing_line.html", context)
