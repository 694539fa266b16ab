"""The lab's pages."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from common import jobs
from common.files.sheets import Sheet
from common.seeds import chosen_seed
from common.web import PAGE_SIZE, csv_download, download, named_or_404, page_of, telling
from curriculum.lab import charts, experiments, results
from curriculum.lab.forms import CompactForm, DeckForm, SoftmaxForm
from curriculum.lab.models import Experiment
from games import fowl
from games.fowl.compact.stock import MAX_SCORE_STRENGTH
from games.fowl.compact_design import checked_design
from games.fowl.rules import STANDARD
from games.models import with_rules
from players.accounts.access import account_of, check_manages, for_trainers, may_manage
from players.models import Account, Player


def lab(request: HttpRequest) -> HttpResponseBase:
    return _start(request) if request.method == "POST" else _lab_page(request, CompactForm(), SoftmaxForm())


@for_trainers
def _start(request: HttpRequest, account: Account) -> HttpResponse:
    softmax = request.POST.get("do") == "softmax"
    form = SoftmaxForm(request.POST) if softmax else CompactForm(request.POST)
    if form.is_valid():
        given = form.cleaned_data
        with form.blaming("name"):
            experiments.check_name(given["name"])
        if not form.errors:
            with form.blaming("temperature" if softmax else "size"):
                if softmax:
                    return redirect(experiments.start_softmax(given["name"], given["temperature"], account))
                design = checked_design(
                    given["technique"], given["function"], given["size"], chosen_seed(given["seed"])
                )
                return redirect(experiments.start_compact(given["name"], design, account))
    return _lab_page(request, CompactForm() if softmax else form, form if softmax else SoftmaxForm())


def _lab_page(request: HttpRequest, compact_form: Any, softmax_form: Any) -> HttpResponse:
    page = page_of(request, results.finished().filter(player__archived=False))
    account = account_of(request)
    context = {
        "game": with_rules(fowl.FAMILY.key, STANDARD),
        "chart": charts.size_chart(),
        "page": page,
        "results": [*map(results.unpacked, page), *([] if page.has_next() else results.stock())],
        "unfinished": Experiment.objects.filter(player=None).only("name", "player").order_by("-pk")[:PAGE_SIZE],
        "trainer": account and account.is_trainer,
        "compact_form": compact_form,
        "softmax_form": softmax_form,
    }
    return render(request, "lab/lab.html", context)


def strengths_csv(request: HttpRequest) -> HttpResponseBase:
    rows = [(*method, *point) for method, points in results.best_by_size().items() for point in points]
    return csv_download("fowl-play-strengths.csv", Sheet(("technique", "function", "bytes", "strength"), rows))


def experiment(request: HttpRequest, pk: int) -> HttpResponse:
    """Show an experiment's progress. The page polls, and is sent again only when something has changed."""
    polled = "rounds" in request.GET
    found = Experiment.objects.filter(pk=pk).first()
    if found is None and not polled:
        raise Http404("There is no such training. It may have been stopped.")
    if found is None or found.player:
        address = found.get_absolute_url() if found else redirect("lab").url
        return HttpResponseClientRedirect(address) if polled else redirect(address)
    failure = jobs.failure(found.work)
    if request.GET.get("rounds") == str(len(found.strengths)) and not failure:
        return HttpResponse(status=204)
    design = found.design
    context = {
        "experiment": found,
        "method": results.method_name(design.technique, design.function) if design else "Softmax",
        "step": experiments.progress(found),
        "failure": failure,
        "chart": design and charts.round_chart(found.name, found.strengths, design.rounds),
        "may_stop": may_manage(request, found.owner_id),
    }
    return render(request, "lab/experiment.html", context)


@require_POST
@for_trainers
def stop(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    found = get_object_or_404(Experiment, pk=pk)
    check_manages(request, found.owner_id, found.name)
    with telling(request):
        experiments.stop(found)
        messages.success(request, f"Stopped {found.name}.")
    return redirect("lab")


def player(request: HttpRequest, name: str) -> HttpResponse:
    result = _result(name)
    deck = _deck(request)
    design = result.design
    context = {
        "result": result,
        "player": result.player,
        "game": with_rules(fowl.FAMILY.key, STANDARD),
        "max_score": MAX_SCORE_STRENGTH,
        "deck": deck,
        "goal": STANDARD.goal,
        "ticks": [(score, STANDARD.goal - score) for score in range(0, STANDARD.goal, 10)],
    }
    if design:
        context["size_chart"] = charts.size_chart(result)
        context["round_chart"] = result.strengths and charts.round_chart(name, result.strengths, design.rounds)
        if deck.is_valid():
            own, best = _draws(result.player, deck)
            context["picture"] = charts.picture((own - best).tolist())
    return render(request, "lab/player.html", context)


def source(request: HttpRequest, name: str) -> HttpResponseBase:
    from games.fowl.compact.c_source import c_source

    found = _result(name, compact=True).player
    return download(f"{found}.c", "text/x-c", [c_source(found.name, experiments.compact_of(found)).encode()])


def differences_csv(request: HttpRequest, name: str) -> HttpResponseBase:
    found = _result(name, compact=True).player
    deck = _deck(request)
    if not deck.is_valid():
        raise Http404("There is no such deck.")
    (own, best) = _draws(found, deck)
    scores = range(STANDARD.goal)
    rows = [(i, j, *_drawn(deck), own[i, j], best[i, j]) for i in scores for j in scores]
    return csv_download(f"{found}-differences.csv", Sheet(("i", "j", "w", "c", "draws", "optimal_draws"), rows))


def rounds_csv(request: HttpRequest, name: str) -> HttpResponseBase:
    result = _result(name)
    return csv_download(f"{result.player}-rounds.csv", Sheet(("round", "strength"), enumerate(result.strengths, 1)))


def _result(name: str, compact: bool = False) -> results.LabPlayer:
    found = named_or_404(Player, name)
    result = results.of_player(found)
    if result is None or (compact and not result.design):
        raise Http404(f"{found} is not one of the lab’s {'compact ' if compact else ''}players.")
    return result


def _deck(request: HttpRequest) -> DeckForm:
    return DeckForm({"wolves": STANDARD.wolves, "chickens": STANDARD.chickens} | request.GET.dict())


def _drawn(deck: DeckForm) -> tuple[int, int]:
    return STANDARD.wolves - deck.cleaned_data["wolves"], STANDARD.chickens - deck.cleaned_data["chickens"]


def _draws(found: Player, deck: DeckForm) -> tuple[Any, Any]:
    from games.fowl.compact.differences import draws_beside_optimal  # loads Numba, which the other pages do not need

    return draws_beside_optimal(experiments.compact_of(found), *_drawn(deck))
