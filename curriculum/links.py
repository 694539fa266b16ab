"""Addresses of curves. The address holds the selection."""

from collections.abc import Iterable
from urllib.parse import urlencode

from django import template
from django.urls import reverse

from curriculum.curves import Curve
from games.models import RuleSet
from players.models import Player

register = template.Library()


def curves_address(chosen: Iterable[Curve], route: str = "curves") -> str:
    return f"{reverse(route)}?{urlencode([('curve', str(curve)) for curve in dict.fromkeys(chosen)], safe='*')}"


@register.simple_tag
def curve_address(player: Player, game: RuleSet, *scores: str) -> str:
    return curves_address(Curve(player, game, score) for score in scores)
