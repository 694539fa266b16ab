"""Addresses that many pages link to, as template tags."""

from urllib.parse import urlencode

from django import template
from django.urls import reverse

from games.models import RuleSet
from players.models import Player
from players.policies import forfeits

register = template.Library()
register.filter("forfeits", forfeits.in_words)


@register.simple_tag
def play_address(game: RuleSet | str, opponent: Player | None = None) -> str:
    """The form for a new match. An AI is offered as the reviewer too, so that its scores show on the board."""
    choices = {"game": game, "opponent": opponent, "adviser": opponent if opponent and opponent.is_ai else None}
    return f"{reverse('play')}?{urlencode({key: value for key, value in choices.items() if value})}"


@register.filter
def can_play(player: Player, game: RuleSet) -> bool:
    """Whether a visitor can take on this player now."""
    return not (player.is_human or player.archived) and player.kind.is_ready(game)
