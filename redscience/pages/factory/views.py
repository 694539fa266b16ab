"""The game factory, and a rule set's export, import and name."""

import functools
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from common.errors import Refusal
from common.names import quoted
from common.web import Form, download, named_or_404, number_in, uploaded_text
from games import registry, rule_files
from games.geometry import board
from games.interface import Game
from games.line import layout
from games.line.reading import read_rules
from games.line.rules import LineRules
from games.models import RuleSet, check_may_make, check_name_is_free, save_rule_set, with_rules
from players.accounts.access import for_admins, for_trainers, signed_in
from players.models import Account
from redscience.pages.factory import line_form, tryout
from tournaments.views import leaderboard


class NameForm(Form):
    name = forms.CharField(error_messages={"required": "Give the game a name."})

    def clean(self) -> None:
        with self.blaming("name"):
            if "name" in self.cleaned_data:
                check_name_is_free(self.cleaned_data["name"])


class ImportForm(NameForm):
    file = forms.FileField(allow_empty_file=True, help_text="A JSON file made by Export, on this site or another.")


@signed_in
def new_game(request: HttpRequest, account: Account) -> HttpResponse:
    """Show the factory. The draft lives in the form, so each change, click and move of a try sends all of it."""
    given, source = request.POST, None
    if request.method != "POST":
        source = named_or_404(RuleSet, request.GET["copy"]) if request.GET.get("copy") else None
        if source and not isinstance(source.rules, LineRules):
            messages.error(request, f"{source} is not a line game, so the factory cannot change it.")
            return redirect(source)
    form = line_form.RulesForm(given if request.method == "POST" else line_form.fields_of(_copied(source)))
    form.is_valid()
    naming = NameForm(given if given.get("do") == "save" else None, initial={"name": given.get("name", "")})
    page = _draft(form, given)
    page |= {"form": form, "naming": naming, "source": source or given.get("source", "")}
    if naming.is_valid() and "rules" in page and not page["twin"]:
        with naming.blaming("name"):
            game = save_rule_set(naming.cleaned_data["name"], line_form.FAMILY, page["rules"].record(), account)
            messages.success(request, f"Saved {game}. It can now be played, benchmarked and studied.")
            return redirect(game)
    try:
        check_may_make(account)
    except Refusal as refusal:
        page["limit"] = str(refusal)
    return render(request, "tournaments/factory.html", page)


def _copied(source: RuleSet | None) -> LineRules:
    return source.rules if source and isinstance(source.rules, LineRules) else read_rules({})


def _draft(form: line_form.RulesForm, given: QueryDict) -> dict[str, Any]:
    """The picture, with the rules or the reason why they cannot work; or a try of them."""
    pick = str(given.get("pick", ""))
    brushes = (line_form.LOCKED, *layout.COLOUR_NAMES)
    brush = str(given.get("brush")) if given.get("brush") in brushes else line_form.LOCKED
    draft: dict[str, Any] = {"brushes": brushes, "brush": brush}
    try:
        grid = form.grid()
        if "moves" not in given and (space := number_in(pick)) is not None:
            form.paint(space, brush)
        draft["board"] = board.sketch(grid, form.start_of(grid))
        draft["rules"] = rules = form.rules()
    except Refusal as refusal:
        return draft | {"problem": str(refusal)}
    draft["twin"] = with_rules(line_form.FAMILY, rules)
    # A try goes on only through its own board: any other request comes from a change to the rules.
    if given.get("do") == "try" or ("moves" in given and (pick or "look" in given)):
        earlier = "" if given.get("do") == "try" else str(given["moves"])
        played = tryout.play(_engine(rules), earlier.split(), pick)
        draft |= {"tryout": played, "board": played.board(str(given.get("look", ""))), "recent": played.replies}
    return draft


@functools.lru_cache(maxsize=8)
def _engine(rules: LineRules) -> Game:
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
