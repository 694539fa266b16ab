"""What other apps' pages show of this one: addresses of curves, the Study box, and proofs."""

from typing import Any

from django import template

from common.models import Job
from curriculum.evaluation import proofs
from curriculum.evaluation.curves import Curve, curves_address
from curriculum.models import VERIFY
from curriculum.views.proofs import why_outdated
from curriculum.views.study_box import StudyForm
from games.models import RuleSet
from players import weights
from players.accounts.access import account_of
from players.models import Player
from tournaments.models import Tournament

register = template.Library()


@register.simple_tag
def curve_address(player: Player, game: RuleSet, *scores: str) -> str:
    return curves_address(Curve(player, game, score) for score in scores)


@register.inclusion_tag("curriculum/study_box.html", takes_context=True)
def study_box(context: template.Context, source: Player | Tournament) -> dict[str, Any]:
    account = account_of(context["request"])
    form = StudyForm(account, source) if account and account.is_trainer else None
    return {"study_form": form}


@register.inclusion_tag("curriculum/proofs.html", takes_context=True)
def proof_list(context: template.Context, player: Player) -> dict[str, Any]:
    """A row for each small game that a bot has played, studied or been verified at."""
    known = {proof.game: proof for proof in player.proofs.select_related("game")}
    games = set() if player.is_human else {*known, *RuleSet.objects.filter(standing__player=player)}
    studied = weights.studied(player.pk)
    failures = Job.objects.filter(kind=VERIFY, subject__in=[each.pk for each in known.values()]).exclude(failure="")
    causes = dict(failures.values_list("subject", "failure"))
    rows = [
        {
            "game": game,
            "proof": proof,
            "outdated": why_outdated(proof, player, studied) if proof else "",
            "failure": causes.get(proof.pk) if proof else None,
        }
        for game in sorted(games, key=lambda each: each.key)
        if (proof := known.get(game)) or not proofs.why_not(player, game)
    ]
    account = account_of(context["request"])
    return {"player": player, "rows": rows, "may_verify": account and account.is_trainer and not player.pending}
