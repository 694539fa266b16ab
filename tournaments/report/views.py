"""A report's page."""

import math
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from common import jobs
from common.web import csv_download, named_or_404, progress_response, telling
from common.web.charts import ChartLine, LineChart, Point
from games import registry
from games.models import RuleSet, with_rules
from games.outcomes import DRAW, WIN
from players.accounts.access import signed_in
from players.models import Account
from tournaments.report import remedies, reports, stock, words
from tournaments.report.findings import Findings, share
from tournaments.report.models import Report

OPENINGS_LISTED = 3  # at each end
NEW_LINES_LISTED = 12
_THINKING = "Thinking, in simulations a move"


@require_POST
@signed_in
def ask(request: HttpRequest, account: Account, name: str) -> HttpResponse:
    game = named_or_404(RuleSet, name)
    with telling(request):
        return redirect(reports.request(game.rules, account))
    return redirect(game)


@signed_in
def page(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    """A draft's report carries the name that was typed for it, to hand back to the factory."""
    report = get_object_or_404(Report, pk=pk)
    if request.method == "POST":
        if not report.finished:
            jobs.request(report.work)
        return redirect(request.get_full_path())
    draft = urlencode({"report": pk, "name": request.GET.get("name", "")})
    context = {
        "report": report,
        "game": with_rules(report.family, report.rules),
        "factory": registry.FAMILIES[report.family].designable and f"{reverse('game-new')}?{draft}",
        "step": reports.progress(pk),
        "job": jobs.find(report.work),
    }
    report.refresh_from_db()  # it may have been finished meanwhile
    return render(request, "tournaments/report.html", context | (_shown(report, account) if report.finished else {}))


@require_safe
@signed_in
def progress(request: HttpRequest, account: Account, pk: int) -> HttpResponse:
    return progress_response(request, reports.progress(pk))


@require_safe
@signed_in
def csv(request: HttpRequest, account: Account, pk: int) -> HttpResponseBase:
    return csv_download("report.csv", reports.sheet(get_object_or_404(Report, pk=pk, finished=True)))


def _shown(report: Report, viewer: Account) -> dict[str, Any]:
    found = reports.findings(report)
    engine = registry.load(report.rules)
    ranked = found.first_moves()
    last = reports.last_draft(report, viewer)
    listed = ranked if len(ranked) <= 2 * OPENINGS_LISTED else ranked[:OPENINGS_LISTED] + ranked[-OPENINGS_LISTED:]
    scores = {move: score.value for move, score in ranked}
    beside = [{"name": name, **row} for name, row in stock.others(found).items()]
    return {
        "found": found,
        "words": words.sentences(found, engine),
        "fairness": _fairness(found),
        "depth": _depth(found),
        "lengths": [(each, each.moves / each.matches, each.choices / each.turns) for each in found.fairness],
        "openers": found.openings and words.players(found.openings.skill),
        "after_each": found.openings and found.openings.matches // found.openings.round,
        "openings": [(engine.move_text(move), score) for move, score in listed],
        "board": engine.board(words.opening_position(found, engine).state, None, scores, ""),
        "board_template": engine.board_template,
        "beside": [found.row(), *beside],
        "to_try": remedies.things_to_try(found, engine),
        "last": last,
        "drafts": [found.row(), reports.findings(last).row()] if last else [],
        "changes": [each for each in report.rules.words() if each not in last.rules.words()] if last else [],
        "new_lines": _new_lines(report, last) if last else [],
    }


def _new_lines(report: Report, last: Report) -> list[str]:
    """In a game's file, whose words need not change when its rules do. Many would make it another game."""
    before = set(last.rules.file_text().split("\n"))
    new = [line.strip() for line in report.rules.file_text().split("\n") if line not in before]
    return new if len(new) <= NEW_LINES_LISTED else []


def _simulations(doublings: float) -> str:
    return f"{2**doublings:,.0f}"


def _fairness(found: Findings) -> LineChart | None:
    def line(label: str, seat: int, outcome: int, colour: int) -> ChartLine:
        shares = [(each.skill, share(each.outcomes[seat][outcome], each.matches)) for each in found.fairness]
        return ChartLine(label, [Point(math.log2(skill), *each) for skill, each in shares], colour, short_label=label)

    wins = [line(f"{words.SEATS[seat].capitalize()} wins", seat, WIN, seat) for seat in range(len(found.scores))]
    note = "How matches between equal players end, as both think harder. At 1 they play at random."
    lines = [*wins, line("Draws", 0, DRAW, len(wins))]
    return (
        LineChart("Fairness", _THINKING, "Share of matches", ".0%", lines, note=note, x_words=_simulations)
        if len(found.fairness) > 1
        else None
    )


def _depth(found: Findings) -> LineChart | None:
    if not found.ladder:
        return None
    points = [Point(math.log2(rung.skill), *gain) for rung, gain in zip(found.ladder, found.gains, strict=True)]
    gains = ChartLine("Lead over half as much thinking", points, 0, short_label="Lead over half as much thinking")
    note = "What a player gains by thinking twice as long. The gains add up to the game’s depth."
    return LineChart("Depth", _THINKING, "Elo", ",.0f", [gains], note=note, x_words=_simulations)
