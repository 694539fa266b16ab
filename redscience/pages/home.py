"""The home page: a board to move on, the form for any match, and some games; for a trainer, the steps to a first AI."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from curriculum.study.ready_made import stock_rule_set
from games.geometry import board
from games.line.picture import look_of
from games.line.rules import LineRules
from games.models import RuleSet
from players.accounts.access import account_of
from players.models import Player
from tournaments.playground.views.forms import MatchForm
from tournaments.playground.views.new_match import unfinished, visitor_of

ON_THE_BOARD = "Tic-Tac-Toe"
PICTURED, MATCHES_SHOWN = 6, 5


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    game = stock_rule_set(ON_THE_BOARD)
    assert isinstance(game.rules, LineRules), "only a line game's board can be drawn without its engine"
    context: dict[str, object] = {
        "game": game,
        "board": board.blank(game.rules.grid, look_of(game.rules)),
        "pictured": RuleSet.best_known_first().exclude(pk=game.pk)[:PICTURED],
        "form": MatchForm(account_of(request)),
        "unfinished": unfinished(request)[:MATCHES_SHOWN],
        "finished": visitor_of(request).finished(MATCHES_SHOWN),
    }
    if account := account_of(request):
        own = Player.objects.filter(type=Player.Type.AI, owner=account, archived=False).order_by("-pk")
        context |= {
            "faulty_games": RuleSet.objects.filter(creator=account).exclude(fault="").only("name")[:MATCHES_SHOWN],
            "ais": list(own[:6]),
            "has_studied": own.filter(lessons__pending=False).exists(),
            "has_played": own.filter(standings__rated__gt=0).exists(),
        }
    return render(request, "home.html", context)
