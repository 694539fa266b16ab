"""One's own account: names, personas and API tokens."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from common.names import checked_title
from common.web import Form, number_in
from players import accounts, directory
from players.accounts.access import signed_in
from players.accounts.views import new_secrets
from players.models import Account, Token


class NameForm(Form):
    name = forms.CharField()


def _form(request: HttpRequest, action: str, label: str, initial: str = "") -> NameForm:
    """The page has several forms, and only the one that was sent is checked."""
    form = NameForm(
        request.POST if request.POST.get("do") == action else None, prefix=action, initial={"name": initial}
    )
    form.fields["name"].label = label
    return form


@never_cache
@signed_in
def page(request: HttpRequest, account: Account) -> HttpResponse:
    renames = [
        (
            player,
            _form(request, f"rename{player.pk}", "Name" if player.pk == account.player_id else "Persona", player.name),
        )
        for player in account.humans()
    ]
    persona, token = _form(request, "persona", "New persona"), _form(request, "token", "What a new token is for")
    tokens = account.tokens.filter(purpose=Token.Purpose.API).order_by("pk")
    for player, form in renames:
        if form.is_valid():
            with form.blaming("name"):
                directory.rename(player, form.cleaned_data["name"])
                messages.success(request, "Saved.")
                return redirect("account")
            player.refresh_from_db()
    if persona.is_valid():
        with persona.blaming("name"):
            directory.create_persona(persona.cleaned_data["name"], account)
            return redirect("account")
    if token.is_valid():
        with token.blaming("name"):
            secret = accounts.issue_token(account, label=checked_title(token.cleaned_data["name"], 40))
            return new_secrets.redirect_to_show(request, secret)
    if revoked := number_in(request.POST.get("revoke", "")):
        tokens.filter(pk=revoked).delete()
        return redirect("account")
    context = {"renames": renames, "persona": persona, "token": token, "tokens": tokens}
    context["secret"] = new_secrets.to_show(request)
    return new_secrets.forget(request, render(request, "players/account.html", context))
