"""The home page: a board to move on, the form for any match, and some games; for a trainer, the steps to a first AI."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games import registry
from games.line import board
from games.line.rules import LineRules
from games.models import RuleSet, with_rules
from players.access import account_of
from players.models import Player
from tournaments.views.match_forms import MatchForm
from tournaments.views.new_match import unfinished

ON_THE_BOARD = "Tic-Tac-Toe"
PICTURED = ("Connect4", "5on15sq", "Qubic-4", "Achi", "FowlPlay", "Azul")


@require_safe
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    game = _stock(ON_THE_BOARD)
    assert isinstance(game.rules, LineRules), "only a line game's board can be drawn without its engine"
    context: dict[str, object] = {
        "game": game,
        "board": board.blank(game.rules.grid),
        "pictured": [_stock(name) for name in PICTURED],
        "form": MatchForm(account_of(request)),
        "unfinished": unfinished(request)[:5],
    }
    if account := account_of(request):
        own = Player.objects.filter(type=Player.Type.AI, owner=account, archived=False).order_by("-pk")
        context |= {
            "ais": list(own[:6]),
            "has_studied": own.filter(lessons__pending=False).exists(),
            "has_played": own.filter(standings__rated__gt=0).exists(),
        }
    return render(request, "home.html", context)


def _stock(name: str) -> RuleSet:
    """A stock game, which an Admin may have renamed."""
    family, record = registry.stock_records()[name]
    game = with_rules(family, registry.read_rules(family, record))
    assert game is not None, "stock games are never deleted"
    return game
