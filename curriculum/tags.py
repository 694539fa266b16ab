"""What other apps' pages show of this one: addresses of curves, the Study box, and verdicts."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode

from django import template
from django.urls import reverse

from common.models import Job
from curriculum import verdicts
from curriculum.curves import Curve
from curriculum.models import VERIFY
from curriculum.views.study_box import StudyForm
from curriculum.views.verdicts import why_outdated
from games.models import RuleSet
from players import weights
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


@register.inclusion_tag("curriculum/verdicts.html", takes_context=True)
def verdict_list(context: template.Context, player: Player) -> dict[str, Any]:
    """A row for each small game that a bot has played, studied or been verified at."""
    known = {verdict.game: verdict for verdict in player.verdicts.select_related("game")}
    games = set() if player.is_human else {*known, *RuleSet.objects.filter(standing__player=player)}
    studied = weights.studied(player.pk)
    failures = Job.objects.filter(kind=VERIFY, subject__in=[each.pk for each in known.values()]).exclude(failure="")
    causes = dict(failures.values_list("subject", "failure"))
    rows = [
        {
            "game": game,
            "verdict": verdict,
            "outdated": why_outdated(verdict, player, studied) if verdict else "",
            "failure": causes.get(verdict.pk) if verdict else None,
        }
        for game in sorted(games, key=lambda each: each.key)
        if (verdict := known.get(game)) or not verdicts.why_not(player, game)
    ]
    account = account_of(context["request"])
    return {"player": player, "rows": rows, "may_verify": account and account.is_trainer and not player.pending}
