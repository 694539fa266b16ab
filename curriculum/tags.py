"""What other apps' pages show of this one: addresses of curves, and the Study box."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode

from django import template
from django.urls import reverse

from curriculum.curves import Curve
from curriculum.views.study_box import StudyForm
from games.models import RuleSet
from players.access import account_of
from players.models import Player
from tournaments.models import Tournament

register = template.Library()


def curves_address(chosen: Iterable[Curve], route: str = "curves") -> str:
    return f"{reverse(route)}?{urlencode([('curve', str(curve)) for curve in dict.fromkeys(chosen)], safe='*')}"


@register.simple_tag
def curve_address(player: Player, game: RuleSet, *scores: str) -> str:
    return curves_address(Curve(player, game, score) for score in scores)


@register.inclusion_tag("curriculum/study_box.html", takes_context=True)
def study_box(context: template.Context, source: Player | Tournament) -> dict[str, Any]:
    account = account_of(context["request"])
    form = StudyForm(account, source) if account and account.is_trainer else None
    return {"study_form": form}
