"""Template tags for what many pages show of games and matches."""

from typing import Any
from urllib.parse import urlencode

from django import template
from django.urls import reverse

from games.models import RuleSet
from players.models import Account, Player
from players.policies import forfeits
from tournaments.models import Match, Seat
from tournaments.record import history
from tournaments.report.models import Report

LATEST_SHOWN = 5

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


@register.filter
def as_shown(text: object, board: Any) -> str:
    """Moves, seats or rules in the words that suit a board: one that draws black as X has a `reword` that says so."""
    return board.reword(str(text)) if hasattr(board, "reword") else str(text)


@register.filter
def others(match: Match, seat: Seat) -> list[Seat]:
    return [each for each in match.seats.all() if each != seat]


@register.inclusion_tag("tournaments/latest_matches.html")
def latest_matches(player: Player) -> dict[str, Any]:
    return {"player": player, "seats": history.latest(player, LATEST_SHOWN)}


@register.inclusion_tag("tournaments/unsaved_games.html")
def unsaved_games(account: Account) -> dict[str, Any]:
    """The drafts that an account has asked for a report on, and has not saved."""
    drafts = Report.objects.filter(owner=account.pk).exclude(digest__in=RuleSet.objects.values("digest"))
    return {"reports": drafts.defer("measured", "record").order_by("-pk")}
