"""A built-in bot's options, and the form that makes a variant of it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from common.errors import Refusal
from common.names import MAX_NAME
from common.web import Form, named_or_404
from games.models import RuleSet
from players import variants
from players.accounts.access import account_of, check_manages, for_trainers
from players.models import Account, Player
from players.policies import catalogue


class VariantForm(Form):
    name = forms.CharField(label="Name of the variant", max_length=MAX_NAME, help_text="Without spaces.")

    def __init__(self, bot: Player, data: Any = None, editable: bool = True) -> None:
        super().__init__(data, initial={"name": Player.free_name(bot.name, "-")})
        self.declared = variants.options_of(bot)
        self.changes = dict[str, Any]()
        for key, value in variants.chosen_options(bot).items():
            option = self.declared[key]
            if option.choices:
                widget: forms.Widget = forms.Select(choices=[(each, each) for each in option.choices])
                hint = option.hint
            else:
                widget = forms.TextInput({"inputmode": "numeric" if isinstance(option.default, int) else "decimal"})
                hint = f"{option.hint} From {option.low:,} to {option.high:,}."
            self.fields[f"option_{key}"] = forms.CharField(
                label=option.label, help_text=hint, initial=value, widget=widget, disabled=not editable
            )

    def options(self) -> list[forms.BoundField]:
        return [self[f"option_{key}"] for key in self.declared]

    def clean(self) -> None:
        for key, option in self.declared.items():
            if text := self.cleaned_data.get(f"option_{key}"):
                with self.blaming(f"option_{key}"):
                    self.changes[key] = catalogue.checked_option(option, text)


def options(request: HttpRequest, name: str) -> HttpResponseBase:
    bot = _bot(name)
    account = account_of(request)
    if request.method == "POST":
        return _create(request, bot)
    return _page(request, bot, VariantForm(bot, editable=bool(account and account.is_trainer)))


@for_trainers
def _create(request: HttpRequest, account: Account, bot: Player) -> HttpResponse:
    form = VariantForm(bot, request.POST)
    if form.is_valid():
        with form.blaming("name"):
            variant = variants.create_variant(bot, form.cleaned_data["name"], form.changes, account)
            messages.success(request, f"{variant} is ready. Play it, or enter it in a tournament.")
            return redirect("bot-options", variant.name)
    return _page(request, bot, form)


@require_POST
@for_trainers
def shelve(request: HttpRequest, account: Account, name: str) -> HttpResponse:
    """Archive or restore a bot that somebody made: a variant, one from the lab, or an AI."""
    bot = named_or_404(Player, name)
    if bot.is_human:
        raise Http404(f"{bot} is a person, and cannot be archived.")
    check_manages(request, bot.owner_id, bot)
    Player.objects.filter(pk=bot.pk).update(archived=request.POST.get("do") == "archive")
    return redirect("bot-options", bot.name) if bot.bot_kind and bot.bot_kind.options else redirect(bot)


def _bot(name: str) -> Player:
    bot = named_or_404(Player, name)
    try:
        variants.options_of(bot)
    except Refusal as refusal:
        raise Http404(str(refusal)) from None
    return bot


def _page(request: HttpRequest, bot: Player, form: VariantForm) -> HttpResponse:
    page = {
        "player": bot,
        "form": form,
        "game": next((game for game in RuleSet.objects.order_by("pk") if not bot.kind.unfit(game)), None),
    }
    return render(request, "players/options.html", page)
