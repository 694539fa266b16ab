"""The page of curves. Its address holds the selection."""

from urllib.parse import urlencode

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from common.errors import Refusal
from common.files.sheets import Sheet
from common.web import Form, Suggesting, csv_download, number_in, telling
from curriculum.evaluation import plotting
from curriculum.evaluation.curves import SCORES, Curve, curves_address
from curriculum.models import Strength
from games.models import RuleSet
from players.models import Player
from tournaments.models import Tournament
from tournaments.record import winner
from tournaments.record.results import results
from tournaments.running.progress import tournament_step

MAX_CURVES = 32


class CurveForm(Form):
    player = forms.CharField(widget=Suggesting("players"))
    game = forms.CharField(widget=Suggesting("games"))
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
    drawn = plotting.series_of(chosen)
    measuring = Strength.objects.filter(
        ai__in=[curve.player for curve in chosen if curve.score in ("strength", "yardstick")], measured=False
    )
    tournament = Tournament.objects.filter(pk=number_in(request.GET.get("tournament", "")) or 0).first()
    context = {
        "form": form,
        "tournament": tournament,
        "verdict": winner.verdict(results(tournament)) if tournament and tournament.over else "",
        "step": tournament_step(tournament) if tournament and tournament.state == Tournament.State.RUNNING else None,
        "profile": urlencode(
            [("check", name) for name in dict.fromkeys(c.player.name for c in chosen if c.player.is_ai)]
        ),
        "charts": plotting.charts(drawn),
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
        "players": Player.shown().order_by("key").values_list("name", flat=True),
        "games": RuleSet.names(),
    }
    return render(request, "curriculum/curves.html", context)


@require_safe
def curves_csv(request: HttpRequest) -> HttpResponseBase:
    rows = [
        (curve.player.name, curve.game.name, curve.score, series.label, *point)
        for curve, drawn in plotting.series_of(_chosen(request)).items()
        for series in drawn
        for point in series.points
    ]
    return csv_download("curves.csv", Sheet(("player", "game", "score", "series", "x", "value", "low", "high"), rows))


def _chosen(request: HttpRequest) -> list[Curve]:
    chosen: dict[Curve, None] = {}
    for place, text in enumerate(request.GET.getlist("curve")[: MAX_CURVES + 1]):
        with telling(request):
            if place == MAX_CURVES:
                raise Refusal(f"A page shows at most {MAX_CURVES} curves.")
            chosen[Curve.read(text)] = None
    return list(chosen)
