"""The editor of games that are written in Python. The draft lives in the page, so each request sends all of it."""

from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event

from common.errors import Refusal
from common.web import download, named_or_404, uploaded_text
from games import registry
from games.authored.language.mistakes import Mistake, Mistaken
from games.authored.rules import SOURCE, AuthoredRules, read_rules
from games.faults import Fault
from games.interface import Rules
from games.models import RuleSet, with_rules
from players.accounts.access import signed_in
from players.models import Account
from redscience.pages.factory import starts, tryout, turns
from redscience.pages.factory.naming import NameForm, report_address, why_no_more_games

FAMILY = AuthoredRules.family
MISTAKES_SHOWN = 5


@signed_in
def page(request: HttpRequest, account: Account) -> HttpResponse:
    """Opening it checks nothing: the page then sends its text, as it does after each change."""
    if request.method == "POST":
        return _answer(request, account)
    start = starts.asked_for(request) or starts.stock_games(FAMILY)[0]
    if start.family != FAMILY:
        return redirect(f"{reverse('game-new')}?{request.GET.urlencode()}")
    naming = NameForm(initial={"name": request.GET.get("name", "")})
    origin = start.name if isinstance(start, RuleSet) else ""
    return _shown(request, account, {"text": start.rules.file_text(), "naming": naming, "origin": origin})


def _answer(request: HttpRequest, account: Account) -> HttpResponse:
    given = request.POST
    action, name = given.get("do"), given.get("name", "")
    naming = NameForm(given if action == "create" else None, initial={"name": name})
    draft: dict[str, Any] = {"text": given.get("text", ""), "naming": naming, "origin": given.get("origin", "")}
    try:
        with turns.turn(account):
            if action == "upload":
                draft["text"] = draft["uploaded"] = _text_of(request.FILES.get("file"))
            rules = read_rules({SOURCE: draft["text"]})
            rules.try_out()
            draft |= {"rules": rules, "twin": with_rules(FAMILY, rules)}
            if action == "report":
                return _leading_to(request, report_address(rules, account, name))
            if game := naming.save(request, rules, account):
                return trigger_client_event(_leading_to(request, game.get_absolute_url()), "saved")
            draft |= _tried(rules, given)
    except turns.NotNow as waiting:
        if request.headers.get("HX-Request"):
            return trigger_client_event(
                HttpResponse(status=204), "wait", {"why": str(waiting), "seconds": waiting.seconds}
            )
        return _shown(request, account, draft | {"problem": f"{waiting} Try again in {waiting.seconds} s."}, 429)
    except Mistaken as refusal:
        draft["mistakes"] = [*map(_marked_up, refusal.mistakes[:MISTAKES_SHOWN])]
    except Fault as fault:
        draft["fault"] = str(fault)
    except Refusal as refusal:
        draft["problem"] = str(refusal)
    return _shown(request, account, draft)


def _marked_up(mistake: Mistake) -> dict[str, Any]:
    """Every second piece of its words is code."""
    return mistake._asdict() | {"pieces": mistake.words.split("`")}


def _text_of(file: UploadedFile | None) -> str:
    """A file as it stands, mistakes and all; or the one inside a game's export."""
    if file is None:
        raise Refusal("Choose a file to upload.")
    text = uploaded_text(file)
    if not text.strip():
        raise Refusal("The file is empty.")
    if not text.lstrip().startswith("{"):
        return text
    family, record = registry.family_and_record(registry.parsed(text))
    if family != FAMILY or not isinstance(record.get(SOURCE), str):
        raise Refusal("That rule set is not written in Python, so it cannot be edited here.")
    return record[SOURCE]


def _tried(rules: Rules, given: QueryDict) -> dict[str, Any]:
    """A try goes on until the text changes, or the designer starts again."""
    goes_on = given.get("do") not in ("check", "upload")
    earlier = str(given.get("moves", "")).splitlines() if goes_on else []
    played = tryout.play(tryout.engine(rules), earlier, str(given.get("pick", "")), "all_sides" in given)
    return {"tryout": played, "board": played.board("", played.made[-1] if played.made else None)}


def _leading_to(request: HttpRequest, address: str) -> HttpResponse:
    return HttpResponseClientRedirect(address) if request.headers.get("HX-Request") else redirect(address)


def _shown(request: HttpRequest, account: Account, draft: dict[str, Any], status: int = 200) -> HttpResponse:
    stock = starts.stock_games(FAMILY).values_list("name", flat=True)
    context = draft | {"stock": stock, "limit": why_no_more_games(account), "all_sides": "all_sides" in request.POST}
    return render(request, "games/editor.html", context, status=status)


@require_safe
def file(request: HttpRequest, name: str) -> HttpResponseBase:
    game = named_or_404(RuleSet, name)
    if not (text := game.rules.file_text()):
        raise Http404(f"{game} is not written in Python.")
    return download(f"{game}.py", "text/x-python; charset=utf-8", [text.encode()])
