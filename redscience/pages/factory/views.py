"""The game factory, and a rule set's export, import and name."""

import functools
from types import ModuleType
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from common.errors import Refusal
from common.names import quoted
from common.web import Form, download, named_or_404, number_in, telling, uploaded_text
from games import registry, rule_files
from games.interface import Game, Rules
from games.models import RuleSet, check_may_make, check_name_is_free, save_rule_set, with_rules
from players.accounts.access import for_admins, for_trainers, signed_in
from players.models import Account
from redscience.pages.factory import grid_form, line_form, tryout
from redscience.pages.factory.board_form import LOCKED, BoardForm
from tournaments.report import reports
from tournaments.report.models import Report
from tournaments.views import leaderboard

_FORMS: dict[str, ModuleType] = {"line": line_form, "grid": grid_form}  # by family


class NameForm(Form):
    name = forms.CharField(error_messages={"required": "Give the game a name."})

    def clean(self) -> None:
        with self.blaming("name"):
            if "name" in self.cleaned_data:
                check_name_is_free(self.cleaned_data["name"])


class ImportForm(NameForm):
    file = forms.FileField(allow_empty_file=True, help_text="A game written in Python, or a JSON file made by Export.")


@signed_in
def new_game(request: HttpRequest, account: Account) -> HttpResponse:
    """Show the factory. The draft lives in the form, so each change, click and move of a try sends all of it."""
    given, source = request.POST, None
    if request.method == "POST":
        form = _FORMS.get(given.get("family", ""), line_form).RulesForm(given)
    else:
        source = named_or_404(RuleSet, request.GET["copy"]) if request.GET.get("copy") else None
        if (rules := source.rules if source else _reported(request)).family not in _FORMS:
            messages.error(request, f"The factory makes line games and grid games, and {source or 'that'} is neither.")
            return redirect(source or "games")
        form = _FORMS[rules.family].RulesForm(_FORMS[rules.family].fields_of(rules))
    form.is_valid()
    name = given.get("name", request.GET.get("name", ""))
    naming = NameForm(given if given.get("do") == "save" else None, initial={"name": name})
    page = _draft(form, given)
    page |= {"form": form, "naming": naming, "source": source or given.get("source", ""), "stock": _stock_games()}
    if given.get("do") == "report" and "rules" in page:
        with telling(request):
            return redirect(f"{reports.request(page['rules'], account).get_absolute_url()}?{urlencode({'name': name})}")
    if naming.is_valid() and "rules" in page and not page["twin"]:
        with naming.blaming("name"):
            game = save_rule_set(naming.cleaned_data["name"], form.family, page["rules"].record(), account)
            messages.success(request, f"Saved {game}. It can now be played, benchmarked and studied.")
            return redirect(game)
    try:
        check_may_make(account)
    except Refusal as refusal:
        page["limit"] = str(refusal)
    return render(request, "tournaments/factory.html", page)


def _reported(request: HttpRequest) -> Rules:
    """The draft that the visitor has come back to from its report, or else Tic-Tac-Toe."""
    if "report" not in request.GET:
        return registry.read_rules(line_form.RulesForm.family, {})
    return get_object_or_404(Report, pk=number_in(request.GET["report"])).rules


def _stock_games() -> dict[str, list[str]]:
    """The names of the stock games that can be started from, by family."""
    games = list(RuleSet.objects.filter(creator=None, family__in=_FORMS).order_by("pk").values_list("family", "name"))
    return {key: [name for family, name in games if family == key] for key in _FORMS}


def _draft(form: BoardForm, given: QueryDict) -> dict[str, Any]:
    """The picture, with the rules or the reason why they cannot work; or a try of them."""
    pick = str(given.get("pick", ""))
    brush = str(given.get("brush")) if given.get("brush") in form.brushes else LOCKED
    draft: dict[str, Any] = {"brushes": form.brushes, "brush": brush}
    try:
        if "moves" not in given and (space := number_in(pick)) is not None:
            form.paint(space, brush)
        draft["board"] = form.sketch(None)
        draft["rules"] = rules = form.rules()
    except Refusal as refusal:
        return draft | {"problem": str(refusal)}
    draft |= {"twin": with_rules(form.family, rules), "board": form.sketch(rules)}
    # A try goes on only through its own board: any other request comes from a change to the rules.
    if given.get("do") == "try" or ("moves" in given and (pick or "look" in given)):
        earlier = "" if given.get("do") == "try" else str(given["moves"])
        played = tryout.play(_engine(rules), earlier.split(), pick)
        draft |= {"tryout": played, "board": played.board(str(given.get("look", ""))), "recent": played.replies}
    return draft


@functools.lru_cache(maxsize=8)
def _engine(rules: Rules) -> Game:
    """Build a draft's engine, in a cache of its own so that drafts do not push out the games being played."""
    return registry.build(rules)


@for_trainers
def import_game(request: HttpRequest, account: Account) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        with form.blaming("file"):
            text = uploaded_text(form.cleaned_data["file"])
            game = rule_files.import_rule_set(form.cleaned_data["name"], text, account)
            messages.success(request, f"Imported {game}.")
            return redirect(game)
    return render(request, "games/import.html", {"form": form})


@require_safe
def export(request: HttpRequest, name: str) -> HttpResponseBase:
    game = named_or_404(RuleSet, name)
    return download(f"{game}.json", "application/json", [rule_files.exported(game)])


@require_POST
@for_admins
def rename(request: HttpRequest, account: Account, name: str) -> HttpResponse:
    game, typed = named_or_404(RuleSet, name), request.POST.get("name", "")
    try:
        game.rename(typed)
    except Refusal as refusal:
        return leaderboard.page(request, RuleSet.objects.get(pk=game.pk), (), new_name=typed, name_error=str(refusal))
    messages.success(request, f"Renamed to {quoted(game.name)}.")
    return redirect(game)
