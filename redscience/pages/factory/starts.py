"""What a new game can start from: a saved game, or a draft that has had a report."""

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from common.web import named_or_404, number_in
from games.models import RuleSet
from tournaments.report.models import Report


def asked_for(request: HttpRequest) -> RuleSet | Report | None:
    if request.GET.get("copy"):
        return named_or_404(RuleSet, request.GET["copy"])
    if "report" in request.GET:
        return get_object_or_404(Report, pk=number_in(request.GET["report"]))
    return None


def stock_games(*families: str) -> QuerySet[RuleSet]:
    return RuleSet.objects.filter(creator=None, family__in=families).order_by("pk")
