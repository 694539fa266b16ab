"""The game factory, and a rule set's export, import and name."""

from types import ModuleType
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from common.errors import Refusal
from common.names import quoted
from common.web import download, named_or_404, number_in, telling, uploaded_text
from games import rule_files
from games.models import RuleSet, with_rules
from players.accounts.access import for_admins, for_trainers, signed_in
from players.models import Account
from redscience.pages.factory import editor, grid_form, line_form, starts, tryout
from redscience.pages.factory.board_form import LOCKED, BoardForm
from redscience.pages.factory.naming import NameForm, report_address, why_no_more_games
from tournaments.views import leaderboard

_FORMS: dict[str, ModuleType] = {"line": line_form, "grid": grid_form}  # by family


class ImportForm(NameForm):
    file = forms.FileField(allow_empty_file=True, help_text="A game written in Python, or a JSON file made by Export.")


@signed_in
def new_game(request: HttpRequest, account: Account) -> HttpResponse:
    """Ask which kind of game to make, or lead to the page that makes games like the one to start from."""
    if request.method == "POST":
        return _factory(request, account, _FORMS.get(request.POST.get("family", ""), line_form).RulesForm(request.POST))
    if not (start := starts.asked_for(request)):
        stock = RuleSet.best_known_first().filter(creator=None)
        kinds = {key: [game for game in stock if game.family == key] for key in (*_FORMS, editor.FAMILY)}
        return render(request, "games/new.html", {"kinds": kinds})
    if start.family == editor.FAMILY:
        return redirect(f"{reverse('game-editor')}?{request.GET.urlencode()}")
    source = start if isinstance(start, RuleSet) else None
    if start.family not in _FORMS:
        messages.error(request, f"The factory makes line games and grid games, and {source or 'that'} is neither.")
        return redirect(source or "games")
    forms_module = _FORMS[start.family]
    return _factory(request, account, forms_module.RulesForm(forms_module.fields_of(start.rules)), source)


def _factory(request: HttpRequest, account: Account, form: BoardForm, source: RuleSet | None = None) -> HttpResponse:
    """The draft lives in the form, so each change, click and move of a try sends all of it."""
    given = request.POST
    form.is_valid()
    name = given.get("name", request.GET.get("name", ""))
    naming = NameForm(given if given.get("do") == "save" else None, initial={"name": name})
    page = _draft(form, given)
    page |= {"form": form, "naming": naming, "source": source or given.get("source", ""), "stock": _stock_games()}
    if given.get("do") == "report" and "rules" in page:
        with telling(request):
            return redirect(report_address(page["rules"], account, name))
    if "rules" in page and not page["twin"] and (game := naming.save(request, page["rules"], account)):
        return redirect(game)
    return render(request, "tournaments/factory.html", page | {"limit": why_no_more_games(account)})


def _stock_games() -> dict[str, list[str]]:
    """The names of the stock games that can be started from, by family."""
    games = list(starts.stock_games(*_FORMS).values_list("family", "name"))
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
        played = tryout.play(tryout.engine(rules), earlier.split(), pick)
        draft |= {"tryout": played, "board": played.board(str(given.get("look", ""))), "recent": played.replies}
    return draft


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
    game = named_or_404(RuleSet, name)
    typed = request.POST.get("name", "")
    try:
        game.rename(typed)
    except Refusal as refusal:
        return leaderboard.page(request, RuleSet.objects.get(pk=game.pk), (), new_name=typed, name_error=str(refusal))
    messages.success(request, f"Renamed to {quoted(game.name)}.")
    return redirect(game)
