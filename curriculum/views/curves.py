"""The page of curves. Its address holds the selection."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from common.charts import COLOURS, LineChart, Series
from common.errors import Refusal
from common.web import Form, csv_response, telling
from curriculum.curves import SCORES, Curve
from curriculum.links import curves_address
from curriculum.models import Strength
from games.models import RuleSet
from players.models import Player

MAX_CURVES = 24
_CHARTS = (  # the scores that share a chart; its title, axes and number format
    (("strength",), "Strength", "Moves studied", "Score against Random", ".1%"),
    (("accuracy", "f1", "long_game"), "Predictions", "Moves studied", "Score over 100 predictions", ".2f"),
    (("rating",), "Rating", "Rated matches", "Rating, μ − 3σ", ".1f"),
)


class CurveForm(Form):
    player = forms.CharField(widget=forms.TextInput({"list": "players"}))
    game = forms.CharField(widget=forms.TextInput({"list": "games"}))
    score = forms.ChoiceField(choices=SCORES.items())

    def clean(self) -> None:
        for field, model in (("player", Player), ("game", RuleSet)):
            if field in self.cleaned_data:
                with self.blaming(field):
                    model.named(self.cleaned_data[field])


@require_safe
def curves(request: HttpRequest) -> HttpResponse:
    chosen = _chosen(request)
    last = {"player": chosen[-1].player.name, "game": chosen[-1].game.name, "score": chosen[-1].score} if chosen else {}
    form = CurveForm(request.GET if "score" in request.GET else None, initial=last)
    if form.is_valid():
        return redirect(curves_address([*chosen, Curve.named(**form.cleaned_data)]))
    drawn = _series(chosen)
    charts = [
        LineChart(title, x_label, y_label, y_spec, series)
        for scores, title, x_label, y_label, y_spec in _CHARTS
        if (series := [each for curve in chosen if curve.score in scores for each in drawn[curve]])
    ]
    measuring = Strength.objects.filter(
        ai__in=[curve.player for curve in chosen if curve.score == "strength"], matches=0
    )
    context = {
        "form": form,
        "charts": charts,
        "chips": [
            {
                "curve": curve,
                "empty": not drawn[curve],
                "without": curves_address(each for each in chosen if each != curve),
            }
            for curve in chosen
        ],
        "measuring": measuring.exists(),
        "csv": curves_address(chosen, "curves-csv"),
        "players": Player.objects.order_by("key").values_list("name", flat=True),
        "games": RuleSet.objects.order_by("pk").values_list("name", flat=True),
    }
    return render(request, "curriculum/curves.html", context)


@require_safe
def curves_csv(request: HttpRequest) -> HttpResponse:
    rows = [
        (curve.player.name, curve.game.name, curve.score, series.label, *point)
        for curve, drawn in _series(_chosen(request)).items()
        for series in drawn
        for point in series.points
    ]
    return csv_response("curves.csv", ("player", "game", "score", "series", "x", "value", "low", "high"), rows)


def _chosen(request: HttpRequest) -> list[Curve]:
    chosen: dict[Curve, None] = {}
    for place, text in enumerate(request.GET.getlist("curve")[: MAX_CURVES + 1]):
        with telling(request):
            if place == MAX_CURVES:
                raise Refusal(f"A page shows at most {MAX_CURVES} curves.")
            chosen[Curve.read(text)] = None
    return list(chosen)


def _series(chosen: list[Curve]) -> dict[Curve, list[Series]]:
    """Colours are dealt chart by chart, so that players who are compared keep theirs from one to the next."""
    return {
        curve: curve.series(place % COLOURS)
        for scores, *_ in _CHARTS
        for place, curve in enumerate(each for each in chosen if each.score in scores)
    }
