"""The form that compares two players, and the page on which the evidence grows."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from common.web import Form, Suggesting, page_of, telling
from curriculum.evaluation import comparisons
from curriculum.models import Comparison
from games.models import RuleSet
from players import directory
from players.accounts.access import check_manages, for_trainers, may_manage, may_see_seed
from players.models import Account, Player
from tournaments.arithmetic import evidence


class CompareForm(Form):
    a = forms.CharField(label="Player", widget=Suggesting("players"))
    b = forms.CharField(label="Against", widget=Suggesting("players"))
    game = forms.CharField(widget=Suggesting("games"))
    margin = forms.FloatField(
        label="Margin, in Elo",
        required=False,
        initial=evidence.DEFAULT_MARGIN,
        help_text="The smallest difference that matters to you: 20 Elo is scoring 53%. A smaller one takes longer.",
    )

    def clean(self) -> None:
        given = self.cleaned_data
        game = None
        if "game" in given:
            with self.blaming("game"):
                given["game"] = game = RuleSet.named(given["game"])
        for side in ("a", "b"):
            if side in given:
                with self.blaming(side):
                    directory.check_bot(player := Player.named(given[side]))
                    given[side] = player
                    if game:
                        directory.check_ready_for(player, game, by_worker=True)
        with self.blaming("margin"):
            margin = given.get("margin")
            given["margin"] = evidence.DEFAULT_MARGIN if margin is None else evidence.checked_margin(margin)


def listed(rows: list[Comparison]) -> list[dict[str, Any]]:
    """For `curriculum/comparison_rows.html`."""
    return [
        {"row": row, "found": found, "headline": comparisons.headline(found)}
        for row, found in zip(rows, comparisons.each_described(rows), strict=True)
    ]


@for_trainers
def compare(request: HttpRequest, account: Account) -> HttpResponse:
    initial = {key: request.GET[key] for key in ("a", "b", "game") if key in request.GET}
    form = CompareForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with form.blaming("a"):
            return redirect(comparisons.request(**form.cleaned_data, owner=account))
    page = page_of(request, comparisons.newest_first())
    context = {
        "form": form,
        "page": page,
        "comparisons": listed([*page]),
        "players": directory.bots().values_list("name", flat=True),
        "games": RuleSet.names(),
    }
    return render(request, "curriculum/compare.html", context)


@require_safe
def page(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "curriculum/comparison.html", _shown(request, pk))


@require_safe
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    """The evidence so far. Once the comparison has ended, the page reloads."""
    context = _shown(request, pk)
    running = context["found"]["state"] == comparisons.RUNNING
    return render(request, "curriculum/evidence.html", context) if running else HttpResponseClientRefresh()


def _shown(request: HttpRequest, pk: int) -> dict[str, Any]:
    [shown] = listed([row := get_object_or_404(comparisons.newest_first(), pk=pk)])
    return shown | {
        "remarks": comparisons.remarks(shown["found"]),
        "chart": comparisons.chart(row),
        "confidence": evidence.CONFIDENCE,
        "paused": comparisons.pause(row),
        "sees_seed": may_see_seed(request, row.owner_id, row.ended),
        "may_stop": not row.ended and may_manage(request, row.owner_id),
    }


@require_POST
@for_trainers
def stop(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    comparison = get_object_or_404(Comparison, pk=pk)
    check_manages(request, comparison.owner_id, "this comparison")
    with telling(request):
        comparisons.stop(comparison)
    return redirect(comparison)
