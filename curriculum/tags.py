"""What other apps' pages show of this one: addresses of curves, the Study box, proofs, exams and comparisons."""

import re
from typing import Any

from django import template
from django.db.models import Q

from common import jobs
from curriculum.evaluation import comparisons, exams, proofs
from curriculum.evaluation.curves import Curve, curves_address
from curriculum.models import EXAM, VERIFY
from curriculum.views import teaching
from curriculum.views.comparisons import listed
from curriculum.views.proofs import why_outdated
from curriculum.views.study_box import StudyForm
from games.models import RuleSet
from players import weights
from players.accounts.access import account_of
from players.models import Player
from tournaments.models import Tournament

register = template.Library()
LATEST = 8  # exams, and comparisons, on a Stats tab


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
    causes = jobs.failures(VERIFY, [each.pk for each in known.values()])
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


@register.inclusion_tag("curriculum/measurements.html", takes_context=True)
def measurements(context: template.Context, player: Player) -> dict[str, Any]:
    """A bot's latest exams and comparisons, and the ways to begin more."""
    if player.is_human:
        return {}
    account = account_of(context["request"])
    taken = [*player.exams.select_related("game").defer("questions", "marks").order_by("-pk")[:LATEST]]
    failures = jobs.failures(EXAM, [each.pk for each in taken])
    may_measure = bool(account and account.is_trainer)
    own = Q(creator=None) | Q(pk__in=player.standings.values("game")) | Q(pk__in=player.weights.values("game"))
    games = RuleSet.objects.filter(own).order_by("pk") if may_measure else ()
    return {
        "player": player,
        "may_measure": may_measure,
        "exams": [(each, failures.get(each.pk)) for each in taken],
        "solved": [game for game in games if exams.is_solved(game) and not player.kind.unfit(game)],
        "latest_game": _latest_game(player),
        "comparisons": listed([*comparisons.newest_first().filter(Q(a=player) | Q(b=player))[:LATEST]]),
    }


@register.simple_tag(takes_context=True)
def game_to_compare_at(context: template.Context, fork: Player) -> RuleSet | None:
    """Where a fork can be compared with its parent in one click, if the visitor may do that now."""
    account = account_of(context["request"])
    parent = fork.forked_from
    if not (parent and account and account.is_trainer) or fork.pending or parent.pending:
        return None
    return _latest_game(fork)


@register.filter(is_safe=True)
def without_ids(html: str) -> str:
    """For a board that is one of several on a page."""
    return re.sub(r' id="[^"]*"', "", html)


def _latest_game(player: Player) -> RuleSet | None:
    """The one that it studied last; for a fork that has studied nothing, its parent's."""
    studied = weights.studied(player.pk) or (player.forked_from_id and weights.studied(player.forked_from_id))
    return max(studied, key=lambda each: each.pk).game if studied else None


@register.inclusion_tag("curriculum/taught.html")
def taught(match: int) -> dict[str, Any]:
    return teaching.context(match)
