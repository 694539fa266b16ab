"""The Profile page: a bar for each setting of the chosen AIs."""

from urllib.parse import urlencode

from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from common.charts import COLOURS
from common.names import name_key
from common.sheets import Sheet
from common.web import Form, Suggesting, csv_download
from players import roster
from players.ai.settings import SLIDERS
from players.models import Player
from players.profile import profile

MAX_AIS = 16


class AddForm(Form):
    add = forms.CharField(label="Add an AI", widget=Suggesting("ais"))

    def clean(self) -> None:
        with self.blaming("add"):
            if "add" in self.cleaned_data:
                roster.ai_named(self.cleaned_data["add"])


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    form, ais = AddForm(request.GET if "add" in request.GET else None), _chosen(request)
    found = profile(ais)
    reach = max([2, *(int(abs(bar.deviations)) + 1 for _, bars in found.values() for bar in bars)])
    groups = [
        {
            "label": SLIDERS[key].label,
            "mean": mean,
            "bars": [
                bar._asdict()
                | {"colour": ais.index(bar.ai) % COLOURS, "length": f"{abs(bar.deviations) / reach * 50:.2f}"}
                | {"start": f"{50 + min(bar.deviations, 0) / reach * 50:.2f}"}
                for bar in bars
            ],
        }
        for key, (mean, bars) in found.items()
    ]
    context = {
        "form": form if form.errors else AddForm(),
        "chips": [(ai, urlencode([("check", other.name) for other in ais if other != ai])) for ai in ais],
        "query": urlencode([("check", ai.name) for ai in ais]),
        "groups": groups,
        "reach": reach,
        "ais": roster.bots().filter(type=Player.Type.AI).values_list("name", flat=True),
    }
    return render(request, "players/profile.html", context)


@require_safe
def csv(request: HttpRequest) -> HttpResponseBase:
    found = profile(_chosen(request))
    rows = [(bar.ai.name, key, bar.value, mean, bar.deviations) for key, (mean, bars) in found.items() for bar in bars]
    return csv_download("profile.csv", Sheet(("ai", "setting", "value", "average", "deviations"), rows))


def _chosen(request: HttpRequest) -> list[Player]:
    """Players that are not AIs have no settings, and are passed over."""
    keys = [name_key(name) for name in [*request.GET.getlist("check"), *request.GET.getlist("add")]]
    return sorted(Player.objects.filter(type=Player.Type.AI, key__in=keys), key=lambda ai: keys.index(ai.key))[:MAX_AIS]
