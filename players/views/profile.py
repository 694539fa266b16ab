"""An AI's Profile tab, and the page that compares several: a bar for each setting."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from common.files.sheets import Sheet
from common.names import name_key
from common.web import Form, Suggesting, csv_download, named_or_404, page_of
from common.web.charts import COLOURS
from players import directory
from players.ai.algorithms import all_sliders
from players.ai.settings import PLAY
from players.models import Player
from players.profile import profile

MAX_AIS = 16


class AddForm(Form):
    add = forms.CharField(label="Add an AI", widget=Suggesting("ais"))

    def clean(self) -> None:
        with self.blaming("add"):
            if "add" in self.cleaned_data:
                directory.ai_named(self.cleaned_data["add"])


@require_safe
def tab(request: HttpRequest, name: str) -> HttpResponse:
    ai = named_or_404(Player, name)
    if not ai.is_ai:
        raise Http404(f"{ai} is not an AI, and has no profile.")
    groups, reach = _groups([ai])
    forks = page_of(request, ai.forks.order_by("key"), MAX_AIS - 2)
    context = {
        "player": ai,
        "personality": [groups[key] for key in PLAY],
        "parameters": [group for key, group in groups.items() if key not in PLAY],
        "reach": reach,
        "page": forks,
        "query": _query([ai]),
        "family": _query(filter(None, [ai.forked_from, ai, *forks])),
    }
    return render(request, "players/profile_tab.html", context)


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    form = AddForm(request.GET if "add" in request.GET else None)
    ais = _chosen(request)
    if form.is_valid() and name_key(form.cleaned_data["add"]) not in {ai.key for ai in ais}:
        form.add_error("add", f"The page compares at most {MAX_AIS} AIs. Remove one first.")
    groups, reach = _groups(ais)
    context = {
        "form": form if form.errors else AddForm(),
        "chips": [(ai, _query(other for other in ais if other != ai)) for ai in ais],
        "query": _query(ais),
        "groups": list(groups.values()),
        "reach": reach,
        "ais": directory.bots().filter(type=Player.Type.AI).values_list("name", flat=True),
    }
    return render(request, "players/profile.html", context)


def _query(ais: Iterable[Player]) -> str:
    return urlencode([("check", ai.name) for ai in ais])


def _groups(ais: list[Player]) -> tuple[dict[str, dict[str, Any]], int]:
    """The bars of each setting, and how many standard deviations fit on either side of the average."""
    found = profile(ais)
    reach = max([2, *(int(abs(bar.deviations)) + 1 for _, bars in found.values() for bar in bars)])
    groups = {
        key: {
            "label": all_sliders()[key].label,
            "mean": mean,
            "bars": [
                bar._asdict()
                | {"colour": ais.index(bar.ai) % COLOURS, "length": f"{abs(bar.deviations) / reach * 50:.2f}"}
                | {"start": f"{50 + min(bar.deviations, 0) / reach * 50:.2f}"}
                for bar in bars
            ],
        }
        for key, (mean, bars) in found.items()
    }
    return groups, reach


@require_safe
def csv(request: HttpRequest) -> HttpResponseBase:
    found = profile(_chosen(request))
    rows = [(bar.ai.name, key, bar.value, mean, bar.deviations) for key, (mean, bars) in found.items() for bar in bars]
    return csv_download("profile.csv", Sheet(("ai", "setting", "value", "average", "deviations"), rows))


def _chosen(request: HttpRequest) -> list[Player]:
    """Players that are not AIs have no settings, and are passed over."""
    keys = [name_key(name) for name in [*request.GET.getlist("check"), *request.GET.getlist("add")]]
    return sorted(Player.objects.filter(type=Player.Type.AI, key__in=keys), key=lambda ai: keys.index(ai.key))[:MAX_AIS]
